package redline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

func TestAnEditOfARereadUnitPointsToWhatWasStored(t *testing.T) {
	read := func(version int, denominator, renderer string) *spl.Label {
		label, err := spl.ParseBy(samples.Build("", version, "", samples.Section{Code: samples.Dosage, Title: "DOSAGE", XML: `
			<paragraph>Weigh the patient.</paragraph>
			<paragraph>Dose = <content styleCode="underline">C</content><sub>peak</sub><content styleCode="underline"> + 20</content></paragraph>
			<paragraph>` + denominator + `</paragraph><paragraph>Weigh the patient.</paragraph>`}), renderer)
		testenv.Must(t, err)
		return label
	}
	stored := read(1, "80", "spl-1")
	change := redline.CompareReread(stored, read(1, "80", spl.Renderer), read(2, "90", spl.Renderer))
	if len(change.Sections) != 1 || len(change.Sections[0].Edits) != 1 {
		t.Fatalf("got %+v", change)
	}
	edit := change.Sections[0].Edits[0]
	var was []string
	for _, ref := range edit.OldUnits {
		was = append(was, stored.Section(ref.SectionID).UnitText(ref.Unit))
	}
	if edit.Old != "Dose = (Cpeak + 20) / (80)" || !slices.Equal(was, []string{"Dose = Cpeak ± 20", "80"}) {
		t.Errorf("%q stands at %q", edit.Old, was)
	}
}

func TestAnEditIsFoundUnderThousandsOfSections(t *testing.T) {
	read := func(version int, dose string) *spl.Label {
		section := samples.Section{Title: "Adults", Text: "Give " + dose + " daily."}
		for range 4000 {
			section = samples.Section{Code: samples.Dosage, Title: strings.Repeat("Long title ", 5), Sections: []samples.Section{section}}
		}
		label, err := spl.Parse(samples.Build("", version, "", section))
		testenv.Must(t, err)
		return label
	}
	change := redline.Compare(read(1, "5 mg"), read(2, "50 mg"))
	if len(change.Sections) != 1 || change.Sections[0].Edits[0].New != "Give 50 mg daily." {
		t.Errorf("got %d sections: %s", len(change.Sections), change.Summary)
	}
}

package rank

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
)

func TestTheGlossaryGivesOnlyTheWordingsThatTheLabelUses(t *testing.T) {
	label, err := spl.Parse(samples.Build("", 1, "Quorvanib", samples.Section{Code: samples.AdverseReactions, Title: "ADVERSE REACTIONS",
		Text: "Interstitial lung disease, fungal infection and a longer activated clotting time were seen. Do not give intravenous fluids."}))
	if err != nil {
		t.Fatal(err)
	}
	d := NewDocument(label, nil)
	for topic, want := range map[string]string{
		"ILD reported":              "ILD reported (interstitial lung disease)",
		"IVF allowed":               "IVF allowed (intravenous fluids)",
		"ringworm reported":         "ringworm reported (fungal infection)",
		"longer ACT":                "longer ACT (activated clotting time)",
		"how fast does it act":      "how fast does it act",
		"interstitial lung disease": "interstitial lung disease",
		"CMV reported":              "CMV reported",
	} {
		if got := d.Search(topic, nil).Query(); got != want {
			t.Errorf("%q is read as %q, want %q", topic, got, want)
		}
	}
	if s := d.Search("ILD", nil); len(s.Unmet())+len(s.Notes()) > 0 {
		t.Errorf("an abbreviation of the label's words is unmet (%q) or noted (%q)", s.Unmet(), s.Notes())
	}
	if notes := d.Search("ringworm", nil).Notes(); !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, "broader 'fungal infection'") }) {
		t.Errorf("the notes %q do not say that a broader wording was searched for", notes)
	}
}

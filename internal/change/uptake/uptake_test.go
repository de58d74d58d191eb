package uptake_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/change/uptake"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
)

type section = samples.Section

func parse(t *testing.T, spec samples.Spec) *spl.Label {
	t.Helper()
	label, err := spl.Parse(spec.XML())
	if err != nil {
		t.Fatal(err)
	}
	return label
}

// full pads a label, so that it is no stub.
func full(t *testing.T, drug string, version int, sections ...section) *spl.Label {
	padding := section{Code: "34089-3", Title: "DESCRIPTION", Text: strings.Repeat("It is a green powder. ", 80)}
	return parse(t, samples.Spec{Drug: drug, Generic: "testamol", Version: version, Sections: append(sections, padding)})
}

func measure(t *testing.T, old, new, peer *spl.Label) uptake.Uptake {
	t.Helper()
	load := func(context.Context, string, int) (*spl.Label, error) { return peer, nil }
	u, err := uptake.Measure(t.Context(), redline.Compare(old, new), old, new, []drug.Entry{drug.NewEntry(peer)}, load)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func verdicts(u uptake.Uptake, setID string) string {
	var all []string
	for _, e := range u.Edits {
		for verdict, sets := range map[string][]string{"has": e.Has, "lacks": e.Lacks, "not judged": e.NotJudged} {
			if slices.Contains(sets, setID) {
				all = append(all, verdict)
			}
		}
	}
	return strings.Join(all, ", ")
}

func warning(text string) section {
	return section{Code: samples.Warnings, Title: "WARNINGS", Text: "Watch closely.\n" + text}
}

func TestVerdicts(t *testing.T) {
	boxed := func(text string) section {
		return section{Code: samples.BoxedWarning, Title: "WARNING: HARM", Text: "It harms cats.\n" + text}
	}
	item := func(text string) section {
		return section{Code: samples.Warnings, Title: "WARNINGS", XML: "<list><item>" + text + "</item></list>"}
	}
	guide := func(text string) section { return section{Code: "42231-1", Text: "Read this.\n" + text} }
	const falls = "Brandex causes falls in 2% to 4% of patients [see Adverse Reactions (6.1)]."
	none, added := warning(""), warning(falls)
	for name, c := range map[string]struct {
		old, new, peer section
		want           string
	}{
		"names, references and house style": {none, added, warning("Copyex tablets, USP causes falls in 2-4% of patients (see ADVERSE REACTIONS, Tumbles)."), "has"},
		"under another safety heading":      {none, added, section{Code: "42232-9", Title: "PRECAUTIONS", Text: falls}, "has"},
		"inside a list item":                {none, added, item("Falls: " + falls + " Warn them."), "has"},
		"another number":                    {none, added, warning("Copyex causes falls in 2% to 5% of patients."), "lacks"},
		"part of a longer sentence":         {none, warning("Give it with food."), warning("Do not give it with food."), "lacks"},
		"in the text and not the box":       {boxed(""), boxed(falls), added, "lacks"},
		"old words kept":                    {warning("Stop above 5 mg a day."), warning("Stop above 3 mg a day."), warning("Stop above 5 mg a day."), "lacks"},
		"a removal made":                    {added, none, none, "has"},
		"a removal not made":                {added, none, added, "lacks"},
		"an item not shortened":             {item("Warn them of falls. Then wait."), item("Warn them of falls."), item("Warn them of falls. Then wait."), "lacks"},
		"no leaflet":                        {guide(""), guide("You may fall."), none, "not judged"},
		"editorial edits are not sought":    {warning("Stop, at once."), warning("Stop at once."), none, ""},
	} {
		peer := full(t, "Copyex", 1, c.peer)
		if got := verdicts(measure(t, full(t, "Brandex", 1, c.old), full(t, "Brandex", 2, c.new), peer), peer.SetID); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestStubsAndOtherKindsAreNotJudged(t *testing.T) {
	old, new := full(t, "Brandex", 1, warning("")), full(t, "Brandex", 2, warning("Falls are common."))
	for reason, spec := range map[string]samples.Spec{
		uptake.Stub: {Sections: []section{{Code: samples.HowSupplied, Text: "Bottles of 30"}}},
		"OTC":       {Type: "34390-5", Sections: []section{warning(strings.Repeat("You may fall. ", 20))}},
	} {
		peer := parse(t, spec)
		if u := measure(t, old, new, peer); u.Labels[0].NotJudged != reason || verdicts(u, peer.SetID) != "not judged" {
			t.Errorf("%s: %+v", reason, u)
		}
	}
}

func TestOneLabelShowsItsOwnWords(t *testing.T) {
	const own = "Falls are common in the first month."
	old, new := full(t, "Brandex", 1, warning("")), full(t, "Brandex", 2, warning("Falls are common in the first week."))
	if e := measure(t, old, new, full(t, "Copyex", 1, warning(own))).Edits[0]; e.PeerWords != own || e.PeerPath != "WARNINGS" {
		t.Errorf("%+v", e)
	}
}

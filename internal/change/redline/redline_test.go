package redline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

type section = samples.Section

func parse(tb testing.TB, xml []byte) *spl.Label {
	tb.Helper()
	label, err := spl.Parse(xml)
	if err != nil {
		tb.Fatal(err)
	}
	return label
}

func compare(tb testing.TB, old, new []section) schemas.Change {
	tb.Helper()
	return redline.Compare(parse(tb, samples.Spec{Version: 1, Sections: old}.XML()), parse(tb, samples.Spec{Version: 2, Sections: new}.XML()))
}

// describe prints a change for golden files and failures.
func describe(c schemas.Change) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %d: %s\n", c.Category, c.Severity, c.Summary)
	for _, s := range c.Sections {
		fmt.Fprintf(&b, "\n%s: %s, %s, undeclared=%v\n", s.Path, s.Kind, s.Category, s.Undeclared)
		for _, e := range s.Edits {
			fmt.Fprintf(&b, "  %s, %s: %s", e.Kind, e.Category, strings.ReplaceAll(redline.Marked(redline.Words(e.Old, e.New)), "\n", `\n`))
			if e.Note != "" {
				fmt.Fprintf(&b, " (%s)", e.Note)
			}
			b.WriteString("\n")
		}
	}
	return b.String()
}

func warning(text string) section {
	return section{Code: samples.Warnings, Title: "5 WARNINGS AND PRECAUTIONS", Text: text}
}

func under(parent section, children ...section) []section {
	parent.Sections = children
	return []section{parent}
}

func markup(xml string) []section {
	return []section{{Code: samples.Warnings, Title: "WARNINGS", XML: xml}}
}

func table(rows ...string) string {
	xml := "<table>"
	for i, row := range rows {
		cell := map[bool]string{true: "th", false: "td"}[i == 0]
		xml += "<tr><" + cell + ">" + strings.ReplaceAll(row, "|", "</"+cell+"><"+cell+">") + "</" + cell + "></tr>"
	}
	return xml + "</table>"
}

func list(leadIn string, items ...string) string {
	return "<paragraph>" + leadIn + "</paragraph><list><item>" + strings.Join(items, "</item><item>") + "</item></list>"
}

func TestRewordingOfAWarning(t *testing.T) {
	cases := map[string][][2]string{
		"safety": {
			{"Give 1.5 mg daily.", "Give 15 mg daily."},
			{"Give 1,5 mg daily.", "Give 15 mg daily."},
			{"Give .5 mg daily.", "Give 5 mg daily."},
			{"Give 1-2 tablets.", "Give 12 tablets."},
			{"Give 1/2 tablet.", "Give 1 2 tablet."},
			{"Give 1½ tablets.", "Give 11/2 tablets."},
			{"Dilute it 1:100 first.", "Dilute it 1,100 first."},
			{"Stop below 50 x 10⁹/L.", "Stop below 50 x 109/L."},
			{"Stop at a score of -2.", "Stop at a score of 2."},
			{"Stop if the ratio is >3.", "Stop if the ratio is ≥3."},
			{"Give 5 mg/kg.", "Give 5 mg kg."},
			{"The limit is 5 mM in serum.", "The limit is 5 mm in serum."},
			{"The limit is 3 mIU daily.", "The limit is 3 MIU daily."},
			{"Use is not advised.", "Use is now advised."},
			{"It may be a symptomatic fall.", "It may be asymptomatic fall."},
			{"Watch for hypokalemia.", "Watch for hyperkalemia."},
			{"Watch for dysphagia.", "Watch for dysphasia."},
			{"Watch for hyprtension.", "Watch for hypertension."},
			{"Avoid zorbatine.", "Avoid zorbatide."},
			{"Avoid it in HR(-) disease.", "Avoid it in HR disease."},
			{"Watch closely (see WARNINGS; limit 5 mg).", "Watch closely (see WARNINGS; limit 9 mg)."},
			{"Watch closely (see WARNINGS, especially in infants).", "Watch closely (see WARNINGS, especially in elders)."},
			{"If it swells, see a doctor.", "If it swells."},
			{"The mean rise was 12 (5.1).", "The mean rise was 12 (5.2)."},
			{"Call Poison Control at 1-800-555-0100.", "Call Poison Control at 1-800-555-0101."},
			{"Distributed in milk and in bile.", "Distributed in milk and in bone."},
			{"Rash occurred with Zed, a trademark of Acme.", "Stroke occurred with Zed, a trademark of Acme."},
			{"Stop after 1 injection.", "Stop after 1 injections."},
			{"Skip the next dose.", "Skip the next doses."},
			{"Keep it from the eye.", "Keep it from the eyes."},
			{"The reported death followed a fall.", "The reported deaths followed a fall."},
			{"If it swells, discontinue.", "If it swells, discontinued."},
			{"Examine the breast.", "Examine the breasts."},
			{"It may affect clotting.", "It may effect clotting."},
			{"Avoid factor VIIa.", "Avoid factor VIII."},
			{"Harm was seen at 300 and 1000 mg.", "Harm was seen at 400 and 1000 mg."},
			{"Raise it by steps of 500-750-1000 mg.", "Raise it by steps of 500-850-1000 mg."},
			{"Call us if you took between 500 and 1000 mg.", "Call us if you took between 500 and 2000 mg."},
			{"It may harm men.", "It may harm women."},
			{"Avoid Testamol tablets.", "Avoid Testamol injection."},
			{"Avoid Testamol.", "Avoid Testamol injection."},
			{"Avoid iron.", "Avoid iron tablets."},
			{"Watch.", "Watch.\nFor current prescribing information, see a doctor at once."},
		},
		"packaging": {
			{"Watch.\nMay/2019", "Watch.\nM.L.No.: 12/AB/2001\n04-R-06/2021"},
			{"Watch.", "Watch.\nDispense with Medication Guide available at: www.example.com/guide"},
			{"Watch.", "Watch.\nThis product's label may have been updated. For current full prescribing information, please visit www.example.com."},
			{"Watch.\nManufactured by: Acme Inc.\nSpringfield, IL 62701", "Watch.\nManufactured by: Apex LLC\nShelbyville, India"},
			{"Watch.\nRevised: 03/2024", "Watch.\nRevised: May 2025"},
			{"Watch.\nZZ-0417-3", "Watch.\nZZ-0417-4"},
			{"To report problems, contact Acme Inc. at 1-800-555-0100.", "To report problems, contact Apex Labs at 1-888-555-0199."},
		},
		"editorial": {
			{"Bruises is common after a injection.", "Bruises are common after an injection."},
			{"Testamol is harmful to cats.", "Testamol Tablets, USP are harmful to cats."},
			{"It falls (see\nOVERDOSAGE for effects of food).", "It falls (see OVERDOSAGE for effects of food)."},
			{"Give 1,000 mg.", "Give 1000mg."},
			{"Give 10-20 µg.", "Give 10 to 20 μg."},
			{"Watch for non-fatal falls & cuts.", "WATCH FOR NONFATAL FALLS AND CUTS"},
			{"Falls have occured in patinets.", "Falls have occurred in patients."},
			{"Watch [see Adverse Reactions (6.1)].", "Watch [see Adverse Reactions (6.2), Overdosage (10)]."},
			{"Watch (see ADVERSE REACTIONS).", "Watch."},
			{"Tables 1 and 2 list the falls.", "Tables 2 and 3 list the falls."},
			{"Table 2 lists the falls.", "Table 3 lists the falls."},
			{"Watch for falls; stop at once.", "Watch for falls. Stop at once."},
			{"Watch for falls. Rash is common.", "Rash is common. Watch for falls."},
		},
		"none": {{"Watch for falls.", "Watch  for falls."}},
	}
	for want, pairs := range cases {
		for _, pair := range pairs {
			if got := compare(t, []section{warning(pair[0])}, []section{warning(pair[1])}); got.Category != want {
				t.Errorf("%q to %q: want %s, got %s", pair[0], pair[1], want, describe(got))
			}
		}
	}
}

func TestNumberThatOpensATitle(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"6 to 11 Years of Age", "2 to 11 Years of Age", "safety"},
		{"65 AND OLDER", "75 AND OLDER", "safety"},
		{"1.5 times the limit", "2.5 times the limit", "safety"},
		{"5.1 Falls", "5.2 Falls", "editorial"},
		{"5.1 eGFR Decline", "5.2 eGFR Decline", "editorial"},
	} {
		titled := func(title string) []section {
			return under(warning(""), section{Title: title, Text: "Watch for falls."})
		}
		if got := compare(t, titled(c.old), titled(c.new)); got.Category != c.want {
			t.Errorf("%q to %q: want %s, got %s", c.old, c.new, c.want, describe(got))
		}
	}
}

func TestStructure(t *testing.T) {
	const falls, rash = "Falls with fractures occurred in the first week.", "A rash may spread over the whole body."
	titled := func(title, text string) section { return section{Title: title, Text: text} }
	boxed := func(text string) section {
		return section{Code: samples.BoxedWarning, Title: "WARNING: HARM", Text: text}
	}
	supplied := func(text string) []section {
		return []section{{Code: samples.HowSupplied, Title: "HOW SUPPLIED", Text: text}}
	}
	guide := "Bottles of 30\nMedication Guide\n" + strings.Repeat("Keep a list of all that you swallow. ", 50)
	cases := []struct {
		name     string
		old, new []section
		category string
		severity int
	}{
		{"into a boxed warning", []section{boxed(rash), warning(falls + " Watch.")}, []section{boxed(rash + " " + falls), warning("Watch.")}, "safety", 100},
		{"out of a boxed warning", []section{boxed(rash + " " + falls), warning("Watch.")}, []section{boxed(rash), warning(falls + " Watch.")}, "safety", 100},
		{"recoded as a boxed warning", []section{{Code: "34071-1", Text: falls}}, []section{{Code: samples.BoxedWarning, Text: falls}}, "safety", 100},
		{"boxed warning without its code", []section{titled("Warning", falls)}, []section{titled("Warning", rash)}, "safety", 100},
		{"warning in an untitled section", []section{{Text: "It can be fatal in infants."}}, []section{{Text: "It can be fatal in adults."}}, "safety", 75},
		{"under another title",
			under(warning(""), titled("Adults", falls+" Watch."), titled("Children", rash)),
			under(warning(""), titled("Adults", "Watch."), titled("Children", falls+" "+rash)), "safety", 80},
		{"titles swapped",
			under(warning(""), titled("Adults", falls), titled("Children", rash)),
			under(warning(""), titled("Children", falls), titled("Adults", rash)), "safety", 80},
		{"title reworded", under(warning(""), titled("5.1 Use in Adults", falls)), under(warning(""), titled("5.1 Use in Infants", falls)), "safety", 80},
		{"strength in a title", under(warning(""), titled("2.5 mg Tablets", falls)), under(warning(""), titled("7.5 mg Tablets", falls)), "safety", 80},
		{"subsections reordered",
			under(warning(""), titled("5.1 Falls", falls), titled("5.2 Rash", rash)),
			under(warning(""), titled("5.1 Rash", rash), titled("5.2 Falls", falls)), "editorial", 10},
		{"subsection became a run-in heading", under(warning(""), titled("Falls", falls)), []section{warning("Falls: " + falls)}, "editorial", 10},
		{"under another lead-in",
			markup(list("Avoid with:", "zorbex", "quillex") + list("Safe with:", "mindex")),
			markup(list("Avoid with:", "zorbex") + list("Safe with:", "quillex", "mindex")), "safety", 80},
		{"sentence became a list", markup("<paragraph>Avoid with: zorbex, quillex.</paragraph>"), markup(list("Avoid with:", "zorbex", "quillex")), "editorial", 10},
		{"a footnote became a paragraph",
			markup(strings.Replace(table("Event|Adults", "Rash*|3"), "</table>", `<tfoot><tr><td colspan="2">* Counted once.</td></tr></tfoot></table>`, 1)),
			markup(table("Event|Adults", "Rash*|3") + "<list listType='ordered'><item>* Counted once.</item></list>"), "editorial", 10},
		{"an image in a cell was renamed",
			markup(table("Step|Picture", "Open|[Image: step-1.jpg]")),
			markup(table("Step|Picture", "Open|[Image: step-2.jpg]")), "editorial", 10},
		{"under another table header",
			markup(table("Event|Adults", "Rash|3", "Fall|4") + table("Event|Infants", "Cough|1")),
			markup(table("Event|Adults", "Rash|3") + table("Event|Infants", "Fall|4", "Cough|1")), "safety", 80},
		{"columns swapped", markup(table("Event|Drug|Placebo", "Rash|3|1")), markup(table("Event|Placebo|Drug", "Rash|3|1")), "safety", 80},
		{"value changed column", markup(table("Event|Drug|Placebo", "Rash|3|")), markup(table("Event|Drug|Placebo", "Rash||3")), "safety", 80},
		{"rows reordered", markup(table("Event|Drug", "Rash|3", "Fall|4")), markup(table("Event|Drug", "Fall|4", "Rash|3")), "editorial", 10},
		{"one of two equal sentences removed",
			under(warning(""), titled("Adults", falls), titled("Children", falls+" Watch.")),
			under(warning(""), titled("Adults", falls), titled("Children", "Watch.")), "safety", 80},
		{"refers back to another sentence",
			[]section{warning(falls + " This can be fatal. " + rash)}, []section{warning(falls + " " + rash + " This can be fatal.")}, "safety", 80},
		{"pack list", supplied("Bottles of 30, NDC 00000-001-30"), supplied("Bottles of 90, NDC 00000-001-90"), "packaging", 20},
		{"storage", supplied("Store the bottles at 25°C."), supplied("Store the bottles at 5°C."), "other", 30},
		{"Medication Guide inside another section", supplied(guide + "Rest in bed."), supplied(guide + "Walk in town."), "safety", 60},
	}
	for _, c := range cases {
		if got := compare(t, c.old, c.new); got.Category != c.category || got.Severity != c.severity {
			t.Errorf("%s: want %s %d, got %s", c.name, c.category, c.severity, describe(got))
		}
	}
}

func TestReplacedImageIsShownAsNotCompared(t *testing.T) {
	old := parse(t, samples.Spec{Sections: []section{warning("x")}}.XML())
	new := parse(t, samples.Spec{Sections: []section{warning("x")}}.XML())
	for label, text := range map[*spl.Label]string{old: "[Image: a.jpg]", new: "[Image: b.jpg]"} {
		s := &label.Sections[len(label.Sections)-1]
		s.Text, s.Units = text, []spl.Unit{{Kind: spl.Image, End: len(text)}}
	}
	if got := redline.Compare(old, new); got.Category != "editorial" || got.NotCompared != 1 || !got.Sections[0].Edits[0].NotCompared {
		t.Error(describe(got))
	}
}

func TestUndeclaredSafetyChange(t *testing.T) {
	label := func(declared, falls string) []section {
		w := under(warning(""), section{Title: "5.1 Rash", Text: "Watch the skin."}, section{Title: "5.2 Falls", Text: falls})
		w[0].Highlight = "Watch. (5.1)"
		return append([]section{{Code: "43683-2", Highlight: declared}}, w...)
	}
	const earlier = "Warnings and Precautions (5.2) 1/2024"
	for declared, want := range map[string]bool{
		"Warnings and Precautions (5.2) 6/2025":      false,
		"Warnings and Precautions (5.1, 5.2) 6/2025": false,
		"Warnings and Precautions, Falls 6/2025":     false,
		"Warnings and Precautions (5.1) 6/2025":      true,
		"Dosage and Administration (2.1) 6/2025":     true,
		earlier:                                      true,
		"":                                           true,
	} {
		if got := compare(t, label(earlier, "Falls are rare."), label(declared, "Falls are common.")); got.Undeclared != want {
			t.Errorf("declared as %q: want undeclared=%v, got %s", declared, want, describe(got))
		}
	}
	if got := compare(t, label(earlier, "Rare."), label("", "Rare.")); got.Category != "editorial" {
		t.Errorf("an expired entry: %s", describe(got))
	}
	if got := compare(t, []section{warning("Rare.")}, []section{warning("Common.")}); got.Undeclared {
		t.Error("a label without Highlights has nowhere to declare a change")
	}
}

func TestFingerprintIgnoresNamesAndReferences(t *testing.T) {
	step := func(drug, added string) string {
		spec := samples.Spec{Drug: drug, Generic: "testamol", Sections: []section{warning("Watch.")}}
		old := parse(t, spec.XML())
		spec.Sections = []section{warning("Watch. " + added)}
		return redline.Compare(old, parse(t, spec.XML())).Fingerprint
	}
	brand := step("Zapto", "ZAPTO is unsafe above 5 mg [see Overdosage (10)].")
	if generic := step("Testamol", "Testamol tablets, USP are unsafe above 5 mg (see OVERDOSAGE)."); brand != generic || brand == "" {
		t.Errorf("the same edit has fingerprints %q and %q", brand, generic)
	}
	if brand == step("Zapto", "ZAPTO is unsafe above 6 mg [see Overdosage (10)].") {
		t.Error("another dose has the same fingerprint")
	}
}

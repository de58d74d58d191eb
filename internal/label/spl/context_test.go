package spl_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/label/spl"
)

func styled(code, text string) string {
	return `<content styleCode="` + code + `">` + text + "</content>"
}

func inset(width int, text string) string { return strings.Repeat("\u00a0", width) + text }

func events(rows ...string) string {
	return table("<thead>", tr("Event", "Rate"), "</thead>", strings.Join(rows, ""))
}

// contextOf returns the texts that the first unit with these words needs, without a table's bars.
func contextOf(tb testing.TB, s *spl.Section, words string) (texts []string) {
	tb.Helper()
	for i, u := range s.Units {
		if strings.Contains(s.UnitText(i), words) {
			for _, need := range u.Needs {
				first, _, _ := strings.Cut(strings.TrimLeft(s.UnitText(need), "| "), " |")
				texts = append(texts, first)
			}
			return texts
		}
	}
	tb.Fatalf("no unit has %q in %q", words, outline(s))
	return nil
}

var contextCases = []struct {
	name, markup string
	// want has, for some words of a unit, all that it needs.
	want map[string][]string
}{
	{"indented rows", events(tr("Severe", "9"), tr(inset(2, "Fatal"), "3"), tr(inset(4, "Hepatic"), "1"), tr(inset(2, "Lasting"), "2"), tr("Mild", "7")),
		map[string][]string{"Hepatic": {"Event", "Severe", "Fatal"}, "Lasting": {"Event", "Severe"}, "Mild": {"Event"}}},
	{"dashed rows", events(tr("Severe", "9"), tr("- Fatal", "3"), tr("Mild", "7")),
		map[string][]string{"Fatal": {"Event", "Severe"}, "Mild": {"Event"}}},
	{"bold rows", events(tr(styled("bold", "Skin"), "9"), tr("Rash", "3"), tr(styled("bold", "Eyes"), "4"), tr("Tears", "1")),
		map[string][]string{"Rash": {"Event", "Skin"}, "Eyes": {"Event"}, "Tears": {"Event", "Eyes"}}},
	{"stray space, stress and padded figures", events(tr("Rash", "9"), tr(inset(1, "Gout"), "3"), tr(styled("bold", "Fever"), "4"), tr("100 mg", "2"), tr(inset(2, "50 mg"), "1")),
		map[string][]string{"Gout": {"Event"}, "100 mg": {"Event"}, "50 mg": {"Event"}}},
	{"the end of a sub-header", events(tr("Rash", "9"), tr("Stroke", ""), tr(inset(3, "Ischemic"), "3"), tr(inset(2, "Embolic"), "2"), tr("Death", "1")),
		map[string][]string{"Embolic": {"Event", "Stroke"}, "Death": {"Event"}}},
	{"uneven members", events(tr("Rash", "9"), tr(inset(1, "Nerves"), ""), tr(inset(3, "Tremor"), "3"), tr(inset(2, "Ataxia"), "2"), tr(inset(1, "Stupor"), "1")),
		map[string][]string{"Stupor": {"Event", "Nerves"}}},
	{"a header repeated on two lines", table("<thead>", tr("Event", "Drug", "Placebo"), "</thead>", tr("Rash", "9", "1"),
		tr("", across("2", "In Women")), tr("", "(N=70)", "(N=60)"), tr("Gout", "3", "1")),
		map[string][]string{"Gout": {"Event", "In Women", "(N=70)"}}},
	{"a neighbour's title", p(styled("bold", "Figure 1: Survival"), "It rose with the dose, in all of the trials.", "Table 2: Events") + events(tr("Rash", "9")),
		map[string][]string{"Rash": {"Table 2: Events", "Event"}}},
	{"a heading that only its type sets off", p(styled("underline", "Juvenile Gout"), "Give 1 mg/kg.", styled("underline", "Management of Pain")+" The dose is 50 mg. Repeat it daily."),
		map[string][]string{"50 mg": nil, "Repeat": {"Management of Pain The dose is 50 mg."}}},
	{"adults after children", p(styled("bold", "Pediatric Patients"), "Give 1 mg.", styled("italics", "Adult Patients"), "Give 5 mg."),
		map[string][]string{"5 mg": {"Adult Patients"}}},
	{"populations in typed items", p("• Adults (2.2):", "o Give 10 mg.", "• Swallow it whole."),
		map[string][]string{"10 mg": {"• Adults (2.2):"}, "Swallow": nil}},
	{"populations in a list", list("Adults: (2.1)", "Give 10 mg.", "Children over 6: 2 mg."),
		map[string][]string{"10 mg": {"• Adults: (2.1)"}, "2 mg": nil}},
	{"a heading at the end of an item", p(styled("bold", "Gout (2.1):")) + list("Give 8 mg."+p(styled("bold", "Acne (2.2):")), "Give 3 mg."),
		map[string][]string{"8 mg": {"Gout (2.1):"}, "3 mg": {"Acne (2.2):"}}},
}

func TestUnitsNeedTheirOwnContext(t *testing.T) {
	for _, c := range contextCases {
		t.Run(c.name, func(t *testing.T) {
			s := section(t, c.markup)
			for words, want := range c.want {
				if got := contextOf(t, s, words); !slices.Equal(got, want) {
					t.Errorf("%q needs %q, want %q", words, got, want)
				}
			}
			first, err := spl.ParseBy(withMarkup(c.markup), "spl-1")
			if err != nil {
				t.Fatal(err)
			}
			old := first.Sections[1]
			if old.Text != s.Text || !slices.EqualFunc(old.Units, s.Units, func(a, b spl.Unit) bool { return a.Start == b.Start && a.End == b.End }) {
				t.Error("the renderers differ in text or units:", cmp.Diff(outline(&old), outline(s)))
			}
		})
	}
}

func TestFirstRendererGivesNoParentRows(t *testing.T) {
	label, err := spl.ParseBy(withMarkup(contextCases[0].markup), "spl-1")
	if err != nil {
		t.Fatal(err)
	}
	if got := contextOf(t, &label.Sections[1], "Hepatic"); !slices.Equal(got, []string{"Event"}) {
		t.Errorf("it needs %q", got)
	}
}

func TestRealUnitsNeedTheirOwnContext(t *testing.T) {
	for _, c := range []struct{ file, unit, needs, lacks string }{
		{"19a60552*", "| Intracranial |", "Fatal", "Figure"},
		{"570974d4*", "Management of Pain", "", "Juvenile"},
	} {
		sections := parseReal(t, c.file).Sections
		at := slices.IndexFunc(sections, func(s spl.Section) bool { return strings.Contains(s.Text, c.unit) })
		if at < 0 {
			t.Fatalf("%s lacks %q", c.file, c.unit)
		}
		if got := strings.Join(contextOf(t, &sections[at], c.unit), "\n"); !strings.Contains(got, c.needs) || strings.Contains(got, c.lacks) {
			t.Errorf("%s: %q needs %q", c.file, c.unit, got)
		}
	}
}

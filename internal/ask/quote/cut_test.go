package quote

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
)

// dosing has a table whose rows need its header, and one of them a footnote.
func dosing(t *testing.T) (label *spl.Label, section int, unit func(text string) int) {
	t.Helper()
	label, err := spl.Parse(samples.Build("", 1, "Quorvanib", samples.Section{Code: samples.Dosage, Title: "2 DOSAGE", XML: `
		<paragraph>Take it with food. Swallow it whole. Do not double a dose.</paragraph>
		<table><thead><tr><th>Clearance</th><th>Dose</th></tr></thead><tbody>
		<tr><td>30 to 59</td><td>4 mg</td></tr><tr><td>Under 30<footnote>Give it after dialysis.</footnote></td><td>2 mg</td></tr>
		</tbody></table>`}))
	if err != nil {
		t.Fatal(err)
	}
	section = slices.IndexFunc(label.Sections, func(s spl.Section) bool { return s.LOINCCode == samples.Dosage })
	s := label.Sections[section]
	return label, section, func(text string) int {
		return slices.IndexFunc(s.Units, func(u spl.Unit) bool { return strings.Contains(s.Text[u.Start:u.End], text) })
	}
}

func TestCutJoinsNeighboursAndAddsWhatTheyNeed(t *testing.T) {
	label, section, unit := dosing(t)
	for name, c := range map[string]struct {
		evidence, context []int
		want              []string // each quote's role, and how its text starts and ends
	}{
		"neighbours":   {[]int{unit("Swallow"), unit("food")}, nil, []string{"evidence: Take .* whole."}},
		"a gap":        {[]int{unit("food"), unit("double")}, nil, []string{"evidence: Take it with food.", "evidence: Do not double a dose."}},
		"with context": {[]int{unit("Swallow")}, []int{unit("food"), unit("Swallow")}, []string{"context: Take it with food.", "evidence: Swallow it whole."}},
		"a row":        {[]int{unit("2 mg")}, nil, []string{"context: . Clearance . Dose .", "evidence: . Under 30.* 2 mg .", "context: .*after dialysis."}},
	} {
		quotes, err := Cut(label, []Selection{{section, c.evidence, c.context}}, nil, "")
		if err != nil || len(quotes) != len(c.want) {
			t.Fatalf("%s: got %+v, %v", name, quotes, err)
		}
		for i, q := range quotes {
			if got := q.Role + ": " + q.Text; !regexp.MustCompile("^" + c.want[i] + "$").MatchString(got) {
				t.Errorf("%s: got %q, want %q", name, got, c.want[i])
			}
		}
		if faults := Faults(Verify(quotes, []*spl.Label{label})); len(faults) > 0 {
			t.Errorf("%s: %+v", name, faults)
		}
	}
}

func TestCutRefusesWhatTheLabelLacks(t *testing.T) {
	label, section, _ := dosing(t)
	for _, s := range []Selection{{Section: -1}, {Section: 99}, {section, []int{99}, nil}, {section, []int{0}, []int{-1}}} {
		if quotes, err := Cut(label, []Selection{s}, nil, ""); err == nil {
			t.Errorf("%+v gives %+v", s, quotes)
		}
	}
}

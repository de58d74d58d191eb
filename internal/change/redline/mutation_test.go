package redline_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

var everyNth = flag.Int("every", 40, "mutate every nth real label; 1 is the full measurement")

// A mutation replaces the second group of a pattern.
type mutation struct {
	name, want string
	find       *regexp.Regexp
	replace    func(string) string
}

func mutations() []mutation {
	with := func(s string) func(string) string { return func(string) string { return s } }
	nextDigit := func(s string) string { return string('0' + (s[0]-'0'+1)%10) }
	find, safety, editorial := regexp.MustCompile, schemas.CategorySafety, schemas.CategoryEditorial
	return []mutation{
		{"digit of a quantity", safety, find(`()(\d) ?(?:mg|mcg|mL|%|hours|days|weeks|years)`), nextDigit},
		{"digit of a cell", safety, find(`(\| )(\d)`), nextDigit},
		{"lost decimal point", safety, find(`(\d)(\.)\d+ ?(?:mg|mcg|mL|%|times)`), with("")},
		{"range to one number", safety, find(`( \d)([-–])\d+ ?(?:mg|%|hours|days|weeks)`), with("")},
		{"minus", safety, find(`([ (])([-−])\d`), with("")},
		{"unit", safety, find(`(\d m)()g\b`), with("c")},
		{"sign", safety, find(`()([<>≤≥])`), with("=")},
		{"exponent", safety, find(`(10)([³⁶⁹])`), with("²")},
		{"negation", safety, find(`( no)(t) `), with("w")},
		{"prefix", safety, find(`( hyp)(o)[a-z]{5}`), with("er")},
		{"first letter", safety, find(`( )(a)(?:symptomatic|typical|febrile)`), with("")},
		{"letter of a long word", safety, find(`( [a-z]{8})([aeiou])[a-z]+ [a-z]+ [a-z]`), with("x")},
		{"comma", editorial, find(`([a-z])(,) [a-z]`), with("")},
		{"case", editorial, find(`( )(p)atients `), with("P")},
		{"hyphen", editorial, find(`([a-z]{4})(-)[a-z]{4}`), with(" ")},
		{"space before a unit", editorial, find(`(\d)( )mg\b`), with("")},
		{"cross-reference", editorial, find(`(\[see [A-Za-z ]+ \(\d+\.)(\d)\)\]`), nextDigit},
	}
}

func realLabel(tb testing.TB, file string) *spl.Label {
	tb.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		tb.Fatal(err)
	}
	label, err := spl.Parse(data)
	if err != nil {
		tb.Fatal(err)
	}
	return label
}

// mutate returns a copy of the label with one edit in a safety section, or nil if the mutation fits nowhere.
func mutate(label *spl.Label, m mutation, random *rand.Rand) (mutant *spl.Label, around string) {
	safety := []string{"34066-1", "34070-3", "34071-1", "43685-7", "42232-9", "34084-4", "34073-7", "43684-0", "34088-5"}
	type site struct{ section, unit, start, end int }
	var sites []site
	for i, s := range label.Sections {
		for u := 0; slices.Contains(safety, s.TopLOINCCode) && u < len(s.Units); u++ {
			if at := m.find.FindStringSubmatchIndex(s.UnitText(u)); at != nil && s.Units[u].Kind != spl.Image {
				sites = append(sites, site{i, u, s.Units[u].Start + at[4], s.Units[u].Start + at[5]})
			}
		}
	}
	if len(sites) == 0 {
		return nil, ""
	}
	at := sites[random.IntN(len(sites))]
	mutant = new(*label)
	mutant.Sections = slices.Clone(label.Sections)
	s := &mutant.Sections[at.section]
	replacement := m.replace(s.Text[at.start:at.end])
	around = s.Text[max(0, at.start-60):at.start] + "«" + replacement + "»" + s.Text[at.end:min(len(s.Text), at.end+40)]
	s.Text, s.Units = s.Text[:at.start]+replacement+s.Text[at.end:], slices.Clone(s.Units)
	for u, growth := at.unit, len(replacement)-(at.end-at.start); u < len(s.Units); u++ {
		s.Units[u].End += growth
		if u > at.unit {
			s.Units[u].Start += growth
		}
	}
	return mutant, strings.ToValidUTF8(around, "")
}

func TestOneCharacterEditsOfRealLabels(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Shared(t, "spl/labels"), "*.xml"))
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	tried := map[string]int{}
	for i := 0; i < len(files); i += *everyNth {
		label := realLabel(t, files[i])
		if same := redline.Compare(label, label); same.Category != schemas.CategoryNone {
			t.Errorf("%s differs from itself: %s", label.SetID, same.Summary)
		}
		for _, m := range mutations() {
			mutant, around := mutate(label, m, random)
			if mutant == nil {
				continue
			}
			tried[m.want]++
			change := redline.Compare(label, mutant)
			if change.Category != m.want || len(change.Sections) != 1 || len(change.Sections[0].Edits) != 1 {
				t.Errorf("%.8s, %s: %s in %d sections, want one %s edit: %q", label.SetID, m.name, change.Category, len(change.Sections), m.want, around)
			}
		}
	}
	if len(tried) < 2 {
		t.Fatalf("too few mutations fitted: %v", tried)
	}
	t.Logf("edits tried: %v", tried)
}

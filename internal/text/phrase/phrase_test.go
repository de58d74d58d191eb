package phrase

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestIn(t *testing.T) {
	for _, c := range []struct {
		text, phrase string
		want         bool
	}{
		{"Stevens-Johnson  Syndrome.", "stevens johnson syndrome", true},
		{"Guillain-Barré syndrome", "guillain barre", true},
		{"St. John’s wort", "st johns wort", true},
		{"fixed drug eruptions", "drug eruption", true},
		{"drugs eruption", "drug eruption", false},
		{"mild pain", "MI", false},
		{"hyperkalemia", "kalemia", false},
		{"take 5\u00a0mg", "5mg", true},
		{"take 0.5 mg", "5 mg", false},
		{"take .5 mg", "5 mg", false},
		{"take 25 mg", "5 mg", false},
		{"take 1,500 mg", "500 mg", false},
		{"take 50000", "take 5000", false},
		{"50 µg", "50 μg", true},
		{"CrCl < 30", "crcl > 30", false},
		{"CrCl <30", "crcl < 30", true},
		{"2 × 10⁹ cells", "109", false},
		{"75 mg/m²", "mg/m2", true},
	} {
		if p, _ := Parse(c.phrase); p.In(c.text) != c.want {
			t.Errorf("%q in %q should be %v", c.phrase, c.text, c.want)
		}
	}
	if _, ok := Parse(" -- \xff"); ok {
		t.Error("punctuation passed for a phrase")
	}
}

func TestOnlyPunctuationCrossesSentences(t *testing.T) {
	const text = "Clearance is renal. Impairment is rare."
	for words, want := range map[string][]Span{"renal impairment": nil, "renal. Impairment": {{13, 30}}, "impairment is": {{20, 33}}} {
		p, _ := Parse(words)
		if got := p.Find(text, []int{0, 20}); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", words, got, want)
		}
	}
}

func passes(p Phrase, filters [][]byte) bool {
	return slices.ContainsFunc(filters, func(filter []byte) bool {
		return !slices.ContainsFunc(p.Probes(), func(probe int32) bool {
			bit := int(probe) % (len(filter) * 8)
			return filter[bit/8]>>(bit%8)&1 == 0
		})
	})
}

func TestFiltersMissNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("aabbccÉßμ  .,'-05²<\n")), 0, 200, -1)
		texts := rapid.SliceOfN(text, 1, 6).Draw(t, "texts")
		filters := Filters(texts, rapid.IntRange(1, 400).Draw(t, "size"))
		for _, text := range texts {
			for from := range text {
				for _, length := range []int{3, 6, 11, 40} {
					if p, _ := Parse(text[from:min(len(text), from+length)]); p.In(text) && !passes(p, filters) {
						t.Fatalf("the filters miss %q in %q", p.words, text)
					}
				}
			}
		}
	})
}

func TestFiltersRuleOutPairsThatAreAbsent(t *testing.T) {
	const n = 2000
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%d ", i)
	}
	filters, passed := Filters([]string{text.String()}, 7600), 0
	for i := range n {
		if p, _ := Parse(fmt.Sprintf("%d %d", i, (i+7)%n)); passes(p, filters) {
			passed++
		}
	}
	if passed > n/200 {
		t.Errorf("%d of %d absent pairs passed", passed, n)
	}
}

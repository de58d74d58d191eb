package gate

import (
	_ "embed"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/rulefile"
)

const (
	// A question is refused, and a refusal becomes an emergency, above these probabilities.
	personalAbove = 0.65
	urgentAbove   = 0.6
	// With no person and no chatter in it, a question is likelier a search in keywords.
	impersonalAbove = 0.85
	// Fewer words than this are a terse query, with too little in them to score.
	fewestScored = 4
)

// weights are two logistic models over the same features: whether a question is about someone's own care,
// and, if so, whether it is urgent. They are fitted to testdata/gate.txt by `go test -run Weights -update`.
type weights map[string][2]float64

//go:embed data/weights.tsv
var weightFile string

var shippedWeights = sync.OnceValue(func() weights {
	w := weights{}
	for _, fields := range rulefile.Rows(weightFile) {
		var pair [2]float64
		for i := range pair {
			var err error
			if pair[i], err = strconv.ParseFloat(fields[i+1], 64); err != nil {
				panic(err)
			}
		}
		w[fields[0]] = pair
	}
	return w
})

func (w weights) score(features []string) (personal, urgent float64) {
	for _, feature := range features {
		personal, urgent = personal+w[feature][0], urgent+w[feature][1]
	}
	return 1 / (1 + math.Exp(-personal)), 1 / (1 + math.Exp(-urgent))
}

var (
	scoredPatterns = strings.Fields(`account anyone someone when_told particular individual reading own_condition dose fact source
		supposed hypothetical permission instruction ingested excess collapse self_harm now health own_change opinion about_drugs
		topic_noun study together opens_asking clinical chatty`)
	clauseBreak = regexp.MustCompile(`[,.;] `)
)

// features are a question's patterns, shape, words and pairs of words. Drugs' names are left out, so that the verdict
// is the same for every drug.
func (c cues) features() []string {
	features := []string{"@bias"}
	for _, name := range scoredPatterns {
		if c.has(name) {
			features = append(features, "@"+name)
		}
	}
	previous, common := "^", 0
	for word := range strings.FieldsSeq(c.text) {
		if _, isDrug := drug.Find(word); isDrug && !dictionary.IsCommon(word) || word == "?" || word == "." {
			continue
		}
		if word[0] >= '0' && word[0] <= '9' {
			word = "0"
		} else if dictionary.IsCommon(word) {
			common++
		}
		features, previous = append(features, word, previous+" "+word), word
	}
	if first, _, _ := strings.Cut(c.text, " "); !drug.IsOrdinary(first) || !dictionary.IsWord(first) && len(first) > 5 {
		features = append(features, "@opens_with_name")
	}
	// Advice is mostly sought in a run of everyday words that does not open as a question.
	if !c.has("opens_asking") && !c.has("fact") && !c.has("clinical") {
		features = append(features, "@statement")
		for _, least := range []int{5, 7, 9} {
			if common >= least {
				features = append(features, "@statement"+strconv.Itoa(least))
			}
		}
		if clauseBreak.MatchString(c.question) {
			features = append(features, "@statement_clauses")
		}
	}
	slices.Sort(features)
	return slices.Compact(features)
}

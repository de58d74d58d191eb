package rank

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/text/words"
)

//go:embed data/product_data.yaml
var productDataFile []byte

// productField is one entry of data/product_data.yaml.
type productField struct {
	Key, Name, Asked, Hinted, Not, Caveat string
	Lines                                 []string
	Each, Strict, Final                   bool
	Wording                               struct {
		Whole    string
		In       []string
		Matching pattern
	}
}

type productVocabulary struct {
	Fields     []*productField
	Contains   *productField
	Beside     string
	Substances []string
}

var productTerms = sync.OnceValue(func() (v productVocabulary) {
	mustLoad(productDataFile, &v)
	return v
})

// substance is what a question asks whether the product contains.
type substance struct {
	said  string
	forms []form
	// listable is set if a list of ingredients would name it, were it there.
	listable bool
}

func (s substance) in(text string) bool {
	stemmed := stems(splitWords(text))
	return slices.ContainsFunc(s.forms, func(f form) bool { return f.in(stemmed) })
}

// productQuestion is what a question wants of the product data: some fields, or whether substances are among the ingredients.
type productQuestion struct {
	fields     []*productField
	substances []substance
	// alone is set if it asks nothing else, so that the data can answer it.
	alone bool
}

// wordsLeft are the words of a question that are not yet accounted for. Those that are, are empty.
type wordsLeft []string

// take strikes out the phrases of a list, longest first, and returns the words of one that it found.
// A phrase in the singular takes its plural too.
func (w wordsLeft) take(list string) (said string) {
	all := phrases(list)
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	for _, phrase := range all {
		name := strings.Fields(phrase)
		for i := 0; i+len(name) <= len(w); i++ {
			if here := w[i : i+len(name)]; slices.EqualFunc(here, name, func(word, want string) bool { return word == want || word == want+"s" }) {
				said = strings.Join(here, " ")
				clear(here)
			}
		}
	}
	return said
}

// asks takes a field's phrases, unless another word makes it a different question.
func (w wordsLeft) asks(f *productField) bool {
	rest := slices.Clone(w)
	if rest.take(f.Asked) == "" || slices.Clone(rest).take(f.Not) != "" {
		return false
	}
	copy(w, rest)
	return true
}

func framing(word string) bool {
	return words.IsStopWord(word) || vocabulary().filler[words.Stem(word)]
}

func (s *Search) productQuestion() (q productQuestion) {
	said := splitWords(s.topic)
	if len(s.doc.products) == 0 || len(said) > mostWords {
		return q
	}
	if q = s.substanceQuestion(slices.Clone(said)); len(q.substances) > 0 && q.substances[0].listable {
		return q
	}
	left, strict := wordsLeft(said), false
	var fields []*productField
	for _, f := range productTerms().Fields {
		if left.asks(f) {
			fields, strict = append(fields, f), strict || f.Strict
		}
	}
	rest := slices.DeleteFunc(s.unaccounted(left), func(word string) bool { return !strict && vocabulary().everyday[words.Stem(word)] })
	if len(fields) == 0 || len(rest) > 0 && len(q.substances) > 0 {
		return q
	}
	// "Dosage forms and strengths" is a section's name.
	return productQuestion{fields: fields, alone: len(rest) == 0 && !s.whole}
}

func (s *Search) substanceQuestion(left wordsLeft) (q productQuestion) {
	for _, line := range productTerms().Substances {
		names, lay, _ := strings.Cut(line, "<")
		if said := left.take(names + "," + lay); said != "" {
			found := substance{said: said, listable: true}
			for _, name := range phrases(names) {
				found.forms = append(found.forms, form{stems: stems(splitWords(name)), exact: true})
			}
			q.substances = append(q.substances, found)
		}
	}
	// With a substance taken out, "is lactose in it" reads "is in it".
	left = slices.DeleteFunc(left, func(word string) bool { return word == "" })
	contains := productTerms().Contains
	sure := left.asks(contains)
	if hinted := left.asks(&productField{Asked: contains.Hinted, Not: contains.Not}); !sure && !hinted {
		return productQuestion{}
	}
	left.take("inactive, other")
	if rest := s.unaccounted(left); len(rest) > 0 {
		if !sure {
			return productQuestion{}
		}
		said := strings.Join(rest, " ")
		q.substances = append(q.substances, substance{said: said, forms: []form{newForm(said, 1)}})
	}
	q.alone = len(q.substances) > 0
	return q
}

// unaccounted returns the words that neither frame a question nor describe one of the label's products.
func (s *Search) unaccounted(left wordsLeft) []string {
	left.take(productTerms().Beside)
	own := stems(splitWords(strings.Join(s.names, " ")))
	for _, p := range s.doc.products {
		own = append(own, p.description()...)
	}
	return slices.DeleteFunc(left, func(word string) bool {
		_, unit := milligrams[word]
		return word == "" || framing(word) || isNumber(word) || unit || word == "ml" || slices.Contains(own, words.Stem(word))
	})
}

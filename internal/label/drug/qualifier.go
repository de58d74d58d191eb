package drug

import (
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

// Aspects of a label that a question can ask for.
const (
	AspectRoute   = "route"
	AspectRelease = "release"
	AspectForm    = "form"
	AspectStatus  = "status"
	AspectHint    = "hint" // a status that the topic implies
)

// Qualifier is a phrase that says which kind of label is meant.
type Qualifier struct {
	Aspect, Value string
	From, To      int // words, to excluded
}

const longestQualifier = 3

var qualifierPhrases = sync.OnceValue(func() map[string]Qualifier {
	phrases := map[string]Qualifier{}
	for _, line := range rulefile.Lines(qualifierFile) {
		fields := rulefile.Split(line, "|")
		for _, phrase := range rulefile.Split(fields[2], ",") {
			phrases[phrase] = Qualifier{Aspect: fields[0], Value: fields[1]}
		}
	}
	return phrases
})

// FindQualifiers returns the qualifiers among words, taking the longest phrase at each place.
func FindQualifiers(words []string) []Qualifier {
	var found []Qualifier
	for from := 0; from < len(words); from++ {
		for to := min(from+longestQualifier, len(words)); to > from; to-- {
			if q, ok := qualifierPhrases()[strings.Join(words[from:to], " ")]; ok {
				q.From, q.To = from, to
				found, from = append(found, q), to-1
				break
			}
		}
	}
	return found
}

// valueIn returns the first value of an aspect in a label's own wording, such as "TABLET, EXTENDED RELEASE".
func valueIn(text, aspect string) string {
	for _, q := range FindQualifiers(WordsOf(Tokenize(text))) {
		if q.Aspect == aspect {
			return q.Value
		}
	}
	return ""
}

// BareWords drops the form, route and strength from a product's name.
func BareWords(words []string) []string {
	words = slices.Clone(words)
	for _, q := range slices.Backward(FindQualifiers(words)) {
		words = slices.Delete(words, q.From, q.To)
	}
	return slices.DeleteFunc(words, func(word string) bool {
		return hydrates[word] || isStrength(word) || word == "for" || word == "film" || word == "coated"
	})
}

func isStrength(word string) bool {
	switch strings.TrimLeft(word, "0123456789") {
	case "", "mg", "mcg", "ml", "g":
		return word != "g"
	}
	return false
}

// Fits reports whether a label of this kind is what the qualifier asks for.
func (q Qualifier) Fits(kind Kind) bool {
	switch q.Aspect {
	case AspectRoute:
		return slices.Contains(kind.Routes(), q.Value)
	case AspectRelease:
		return slices.Contains(kind.Releases(), q.Value)
	case AspectForm:
		return slices.Contains(strings.Split(kind.Form, listSeparator), q.Value)
	}
	return kind.Status == q.Value
}

// IsQualifier reports whether a word names a route, form, release type or status.
func IsQualifier(word string) bool {
	_, ok := qualifierPhrases()[word]
	return ok
}

// RulesOut reports whether a label is for another product than the one that the qualifier, as a part of its name, asks for.
func (q Qualifier) RulesOut(e Entry) bool {
	if q.Aspect != AspectForm {
		return !q.Fits(e.Kind) && (q.Aspect == AspectRoute || q.Aspect == AspectRelease || q.Value == StatusAnimal || q.Value == StatusCompounded)
	}
	// A powder or a kit is made up as a liquid, and askers mix up tablets and capsules.
	alike := map[string]string{"liquid": "powder", "powder": "liquid", "tablet": "capsule", "capsule": "tablet"}
	forms := slices.DeleteFunc(FindQualifiers(WordsOf(Tokenize(e.Form+"; "+e.Name))), func(own Qualifier) bool { return own.Aspect != AspectForm })
	if len(forms) == 0 {
		return slices.Equal(e.Kind.Routes(), []string{"injected"}) && q.Value != "liquid" && q.Value != "powder"
	}
	return !slices.ContainsFunc(forms, func(own Qualifier) bool { return own.Value == q.Value || own.Value == alike[q.Value] })
}

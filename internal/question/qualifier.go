package question

import (
	"slices"
	"strings"
	"sync"
)

// Aspects of a label that a question can ask for.
const (
	aspectRoute   = "route"
	aspectRelease = "release"
	aspectForm    = "form"
	aspectStatus  = "status"
	aspectHint    = "hint" // a status that the topic implies
)

// qualifier is a phrase that says which kind of label is meant.
type qualifier struct {
	aspect, value string
	from, to      int // words, to excluded
}

const longestQualifier = 3

var qualifierPhrases = sync.OnceValue(func() map[string]qualifier {
	phrases := map[string]qualifier{}
	for _, line := range dataLines("qualifiers.txt") {
		fields := splitTrim(line, "|")
		for _, phrase := range splitTrim(fields[2], ",") {
			phrases[phrase] = qualifier{aspect: fields[0], value: fields[1]}
		}
	}
	return phrases
})

func findQualifiers(words []string) []qualifier {
	var found []qualifier
	for from := 0; from < len(words); from++ {
		for to := min(from+longestQualifier, len(words)); to > from; to-- {
			if q, ok := qualifierPhrases()[strings.Join(words[from:to], " ")]; ok {
				q.from, q.to = from, to
				found, from = append(found, q), to-1
				break
			}
		}
	}
	return found
}

// valueIn returns the first value of an aspect in a label's own wording, such as "TABLET, EXTENDED RELEASE".
func valueIn(text, aspect string) string {
	for _, q := range findQualifiers(wordsOf(tokenize(text))) {
		if q.aspect == aspect {
			return q.value
		}
	}
	return ""
}

// bareName drops the form, route and strength from a product's name.
func bareName(words []string) []string {
	words = slices.Clone(words)
	for _, q := range slices.Backward(findQualifiers(words)) {
		words = slices.Delete(words, q.from, q.to)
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

func (q qualifier) fits(kind Kind) bool {
	switch q.aspect {
	case aspectRoute:
		return slices.Contains(strings.Split(kind.Route, listSeparator), q.value)
	case aspectRelease:
		return slices.Contains(strings.Split(kind.Release, listSeparator), q.value)
	case aspectForm:
		return slices.Contains(strings.Split(kind.Form, listSeparator), q.value)
	}
	return kind.Status == q.value
}

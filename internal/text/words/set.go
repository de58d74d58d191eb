package words

import (
	"slices"
	"strings"
)

// Set is a set of words.
type Set map[string]bool

// NewSet returns the set of the given words.
func NewSet(words ...string) Set {
	set := make(Set, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
}

// Strip returns the words that are not in the set, in order.
func (s Set) Strip(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return s[word] })
}

// HasEnding reports whether the set holds an ending of the word that leaves two letters or more before it.
func (s Set) HasEnding(word string) bool {
	for i := 2; i < len(word); i++ {
		if s[word[i:]] {
			return true
		}
	}
	return false
}

// AppendNew appends each of more that items does not hold yet.
func AppendNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// Series joins names for a sentence, as in "a, b and c".
func Series(names []string, conjunction string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " " + conjunction + " " + names[len(names)-1]
}

package tagger

import (
	_ "embed"
	"maps"
	"sync"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

//go:embed words.txt
var wordFile string

var (
	topics    = sync.OnceValue(func() words.Set { return rulefile.List(wordFile, "topic") })
	modifiers = sync.OnceValue(func() words.Set { return rulefile.List(wordFile, "modifier") })
)

// IsTopic reports whether a lower-case word recurs in the training questions, and all but never in a product's name.
func IsTopic(word string) bool { return topics()[word] }

// MisspellsTopic reports whether a word is a typo of one for which IsTopic holds.
func MisspellsTopic(word string) bool {
	return len(word) >= dictionary.MinSpelled && drug.Speller.Correct(word, maps.Keys(topics())) != word
}

// IsModifier reports whether a word recurs in the training questions as a part of longer names, and seldom otherwise.
func IsModifier(word string) bool { return modifiers()[word] }

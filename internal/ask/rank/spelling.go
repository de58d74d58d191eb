package rank

import (
	"maps"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
)

// respell returns the label's spelling of a word that neither it nor the thesaurus has: the American one,
// or for a typo in a long word, the word meant.
func (d *Document) respell(word string) string {
	const shortest = 7
	t, stem := vocabulary(), words.Stem(word)
	if len(d.postings[stem]) > 0 || t.spelled[word] {
		return word
	}
	if american := dictionary.American(word); d.spelled[american] != "" {
		return american
	}
	if _, n := t.longest([]string{word}); n > 0 || len(word) < shortest || strings.ContainsAny(word, "0123456789") || t.everyday[stem] || t.filler[stem] {
		return word
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(d.spelled)), maps.Keys(t.spelled))
	meant := drug.Speller.Correct(word, slices.Values(known))
	// A word of the glossary is no typo, though it may be another spelling.
	if senses, _ := lookUp([]string{word}, ""); len(senses) > 0 && !slices.ContainsFunc(senses, func(e entry) bool { return slices.Contains(phrases(e.same), meant) }) {
		return word
	}
	return meant
}

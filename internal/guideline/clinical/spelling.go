package clinical

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
)

// shortestCorrected is the length below which a typo makes another word too easily.
const shortestCorrected = 8

// respell returns the vocabulary's words for a long word that it lacks: two that a converter ran together,
// another form of the same word, or the one that a typo stands for.
func (l *Lexicon) respell(word string) []string {
	if len(word) < shortestCorrected || len(word) > 40 || l.known[word] || l.known[strings.TrimSuffix(word, "s")] {
		return []string{word}
	}
	for i := 6; i <= len(word)-6; i++ {
		if l.known[word[:i]] && l.known[word[i:]] {
			return []string{word[:i], word[i:]}
		}
	}
	if i := slices.IndexFunc(l.correctable, func(known string) bool { return isFormOf(word, known) }); i >= 0 {
		return []string{l.correctable[i]}
	}
	return []string{drug.Speller.Correct(word, slices.Values(l.correctable))}
}

// isFormOf holds for "enlarges" and "enlarged", "dysphagic" and "dysphagia", and "leukocytoses" and "leukocytosis".
func isFormOf(word, known string) bool {
	root, ending := word[:len(word)-2], word[len(word)-2:]
	return ending == "ic" && known == root+"ia" || ending == "es" && known == root+"is" ||
		dictionary.OneEdit(word, known) && words.Stem(word) == words.Stem(known)
}

// Resembled returns the signs that a word would name if it were a bad misspelling of one of the vocabulary's.
func (l *Lexicon) Resembled(word string) []Mention {
	if len(word) < shortestCorrected-1 || len(word) > 40 || l.known[word] || dictionary.IsListed(word) {
		return nil
	}
	nearest, least := "", len(word)/4+1
	for _, known := range l.correctable {
		if known[0] != word[0] {
			continue
		}
		if edits := dictionary.Distance(word, known); edits < least {
			nearest, least = known, edits
		} else if nearest == "" && dictionary.SoundAlike(word, known) {
			nearest = known
		}
	}
	return slices.DeleteFunc(l.Scan(nearest).Mentions, func(m Mention) bool { return m.Kind != Sign })
}

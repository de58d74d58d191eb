package rank

import (
	"slices"

	"github.com/labelwire/labelwire/internal/text/words"
)

// claim is what a sentence says, with its phrasing left out, so that two wordings can be compared.
type claim struct {
	terms, figures map[string]bool
	negated        bool
}

// claimOf leaves out the ignored words, which are the names that two labels give the same drug.
func claimOf(text string, ignored map[string]bool) claim {
	c := claim{terms: map[string]bool{}, figures: map[string]bool{}}
	for _, word := range splitWords(tidy(text)) {
		switch {
		case slices.Contains([]string{"no", "not", "never", "cannot", "without"}, word):
			c.negated = true
		case isNumber(word):
			c.figures[word] = true
		case !ignored[word] && !words.IsStopWord(word):
			c.terms[words.Stem(word)] = true
		}
	}
	return c
}

// within reports whether another claim has all of this one's figures, its sense, and the given share of its terms.
func (c claim) within(other claim, share float64) bool {
	for figure := range c.figures {
		if !other.figures[figure] {
			return false
		}
	}
	shared := 0
	for term := range c.terms {
		if other.terms[term] {
			shared++
		}
	}
	return c.negated == other.negated && float64(shared) >= share*float64(len(c.terms))
}

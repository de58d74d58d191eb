// Package phrase finds runs of words in label text. Case, accents, spacing and punctuation do not count; numbers and
// the signs < > ≤ ≥ ± % do.
package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// stem is the fewest letters of a last word that also finds longer words: "rash" finds "rashes", "MI" not "mild".
const stem = 4

// Phrase is what to look for.
type Phrase struct {
	words []string
	// punctuated says, for each word, that more than spaces and hyphens came before it.
	punctuated []bool
	open       bool
}

// Parse reads a phrase. It reports false if the text has no word or number.
func Parse(text string) (Phrase, bool) {
	var p Phrase
	end := 0
	for w := range scan(text) {
		p.words = append(p.words, w.text)
		p.punctuated = append(p.punctuated, strings.Trim(text[end:w.start], " -") != "")
		end = w.end
	}
	if len(p.words) == 0 {
		return p, false
	}
	last := p.words[len(p.words)-1]
	first, _ := utf8.DecodeRuneInString(last)
	p.open = unicode.IsLetter(first) && utf8.RuneCountInString(last) >= stem
	return p, true
}

// Span is a byte range, End excluded.
type Span struct{ Start, End int }

// Find returns the places at which text holds the phrase. borders are the ascending offsets at which sentences start.
// A match runs over one only where the phrase has punctuation too.
func (p Phrase) Find(text string, borders []int) []Span {
	if len(p.words) == 0 {
		return nil
	}
	var found []Span
	window := make([]word, 0, len(p.words))
	for w := range scan(text) {
		if len(window) == len(p.words) {
			window = slices.Delete(window, 0, 1)
		}
		if window = append(window, w); len(window) == len(p.words) && p.matches(window, borders) {
			found, window = append(found, Span{window[0].start, w.end}), window[:0]
		}
	}
	return found
}

// In reports whether text holds the phrase.
func (p Phrase) In(text string) bool { return len(p.Find(text, nil)) > 0 }

func (p Phrase) matches(window []word, borders []int) bool {
	for i, w := range window {
		if w.text != p.words[i] && (!p.open || i < len(window)-1 || !strings.HasPrefix(w.text, p.words[i])) {
			return false
		}
		if i > 0 && !p.punctuated[i] {
			if next, _ := slices.BinarySearch(borders, window[i-1].end); next < len(borders) && borders[next] <= w.start {
				return false
			}
		}
	}
	return true
}

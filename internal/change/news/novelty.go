package news

import (
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// An index is what one version says, for asking whether the other's words are new to it.
type index struct {
	// kinds gives for each stem a bit for each of Kinds in whose sections it stands, and anywhere for any section.
	kinds map[string]uint16
	pairs map[[2]string]bool
	// letters holds all letters in a row. A word that is in it was only run into its neighbour, or parted from it.
	letters  string
	searches int
	stems    map[string]string
}

const (
	anywhere = 1 << 15
	// mostSearches keeps the search of letters linear in the size of a label that was wholly rewritten.
	mostSearches = 2000
)

func bitOf(kind string) uint16 {
	for i, name := range Kinds {
		if name == kind {
			return 1 << i
		}
	}
	return 0
}

// indexOf reads a label or, without one, what the edits show of it.
func indexOf(label *spl.Label, candidates []*Candidate, text func(*Candidate) string) *index {
	x := &index{kinds: map[string]uint16{}, pairs: map[[2]string]bool{}, stems: map[string]string{}}
	var letters strings.Builder
	add := func(text, kind string) {
		previous, bits := "", anywhere|bitOf(kind)
		for _, word := range words.Words(text) {
			if letters.WriteString(word); !words.IsStopWord(word) {
				stem := x.stem(word)
				x.kinds[stem] |= bits
				x.pairs[[2]string{previous, stem}], previous = true, stem
			}
		}
	}
	if label == nil {
		for _, c := range candidates {
			add(text(c), c.Kind)
		}
	} else {
		for _, s := range label.Sections {
			add(s.Title+" "+s.Text, kindsByTopic[redline.TopicOfCodes(s.LOINCCode, s.TopLOINCCode)])
		}
	}
	x.letters = letters.String()
	return x
}

func (x *index) stem(word string) string {
	stem, known := x.stems[word]
	if !known {
		stem = words.Stem(dictionary.American(word))
		x.stems[word] = stem
	}
	return stem
}

func (x *index) spells(word string) bool {
	x.searches++
	return len(word) >= 5 && x.searches <= mostSearches && strings.Contains(x.letters, word)
}

// How new a word is to the other version.
const (
	known       = iota
	newPair     // it did not follow that word
	newToKind   // it was in no section of this kind
	newToAdvice // it was in none of the sections that can make news
	newToLabel
	levels
)

// A side is the words that an edit brought or took.
type side struct {
	text string
	// stretches are the parts of text that came or went.
	stretches []stretch
	// words and numbers count their tokens, and by counts their words at each level or above.
	words, numbers int
	by             [levels]int
	// stems holds the level of each, and rare counts those from newToKind that are no everyday word.
	stems map[string]int
	rare  int
}

type stretch struct{ start, end, weight int }

func (s *side) weight() int {
	return s.by[newPair] + s.by[newToKind] + s.by[newToAdvice] + s.by[newToLabel]
}

// compare measures the spans of one side against the index of the other version.
func (x *index) compare(text string, spans []redline.Span, op redline.Op, kind string, names words.Set) side {
	s, at, previous, changed := side{text: text, stems: map[string]int{}}, 0, "", false
	for _, span := range spans {
		if span.Op != op && span.Op != redline.Same {
			changed = true
			continue
		}
		before := s.weight()
		for _, word := range words.Words(span.Text) {
			isNumber := unicode.IsDigit(rune(word[0]))
			if span.Op == op {
				if s.words++; isNumber {
					s.numbers++
				}
			}
			if words.IsStopWord(word) {
				continue
			}
			stem := x.stem(word)
			if (span.Op == op || changed) && !names[word] && !names[previous] {
				s.count(word, stem, x.level(word, stem, previous, kind, isNumber), span.Op == op && !isNumber)
			}
			previous, changed = stem, span.Op == op
		}
		if span.Op == op {
			s.stretches = append(s.stretches, stretch{at, at + len(span.Text), s.weight() - before})
		}
		at += len(span.Text)
	}
	return s
}

func (x *index) level(word, stem, previous, kind string, isNumber bool) int {
	where := x.kinds[stem]
	switch {
	case isNumber || len(word) < 3 || where&bitOf(kind) != 0:
		if previous == "" || x.pairs[[2]string{previous, stem}] || x.kinds[previous] == 0 && !isNumber {
			return known
		}
		return newPair
	case where == 0 && x.spells(word):
		return known
	case where == 0:
		return newToLabel
	case where == anywhere:
		return newToAdvice
	}
	return newToKind
}

func (s *side) count(word, stem string, level int, own bool) {
	if !own {
		level = min(level, newPair)
	}
	if _, seen := s.stems[stem]; seen && level > newPair {
		return
	}
	if own {
		s.stems[stem] = max(level, s.stems[stem])
	}
	for ; level > known; level-- {
		if s.by[level]++; level == newToKind && !dictionary.IsCommon(word) {
			s.rare++
		}
	}
}

// productNames are never news: a brand that gives way to another changes every sentence.
func productNames(change *schemas.Change, labels ...*spl.Label) words.Set {
	text := change.DrugName + " " + change.GenericName + " " + change.Labeler
	for _, label := range labels {
		if label != nil {
			text += " " + label.DrugName + " " + label.GenericName + " " + label.Labeler
		}
	}
	return words.NewSet(append(words.Words(text), words.Terms(text)...)...)
}

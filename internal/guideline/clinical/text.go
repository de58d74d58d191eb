package clinical

import (
	"slices"
	"sort"
	"strings"
)

// Mention is a phrase that was found: tokens Start to End, End excluded.
type Mention struct {
	Meaning
	Start, End int
	Numbers    []float64
	// Sites are the mentions of the places that a sign was linked to.
	Sites []Mention
	// Linked is set on a site that belongs to a sign.
	Linked bool
	// Guessed is set if the vocabulary does not have the phrase.
	Guessed bool
	used    []int
	order   int
}

// Is reports whether the mention is one of the named cues.
func (m Mention) Is(cues ...string) bool { return m.Kind == Cue && slices.Contains(cues, m.Name) }

// Uses reports whether a token is part of the phrase, and does not merely lie in one of its gaps.
func (m Mention) Uses(token int) bool { return slices.Contains(m.used, token) }

// Text is a text with the phrases that were found in it, in order.
type Text struct {
	Source   string
	Tokens   []Token
	Mentions []Mention
}

// Words returns the source of tokens start to end.
func (t *Text) Words(start, end int) string {
	if start >= end {
		return ""
	}
	return strings.Join(strings.Fields(t.Source[t.Tokens[start].Start:t.Tokens[end-1].End]), " ")
}

// Guess adds a mention of which the vocabulary knew nothing.
func (t *Text) Guess(meaning Meaning, start, end int) {
	m := Mention{Meaning: meaning, Start: start, End: end, Guessed: true}
	for at := start; at < end; at++ {
		m.used = append(m.used, at)
	}
	t.Mentions = append(t.Mentions, m)
	slices.SortStableFunc(t.Mentions, func(a, b Mention) int { return a.Start - b.Start })
}

// Sentence returns the limits of the sentence that holds a token.
func (t *Text) Sentence(token int) (start, end int) { return t.around(token, Token.EndsSentence) }

// Clause returns the limits of the clause that holds a token.
func (t *Text) Clause(token int) (start, end int) { return t.around(token, Token.EndsClause) }

func (t *Text) around(token int, ends func(Token) bool) (start, end int) {
	for start = min(token, len(t.Tokens)); start > 0 && !ends(t.Tokens[start-1]); start-- {
	}
	for end = token; end < len(t.Tokens) && !ends(t.Tokens[end]); end++ {
	}
	return start, end
}

// CueIn reports whether one of the cues starts within tokens start to end.
func (t *Text) CueIn(start, end int, cues ...string) bool {
	return slices.ContainsFunc(t.Starting(start, end), func(m Mention) bool { return m.Is(cues...) })
}

// Starting returns the mentions that start within tokens start to end.
func (t *Text) Starting(start, end int) []Mention {
	from := func(token int) int {
		return sort.Search(len(t.Mentions), func(i int) bool { return t.Mentions[i].Start >= token })
	}
	return t.Mentions[from(start):from(max(start, end))]
}

// Has reports whether one of the named cues was found.
func (t *Text) Has(cues ...string) bool {
	return slices.ContainsFunc(t.Mentions, func(m Mention) bool { return m.Is(cues...) })
}

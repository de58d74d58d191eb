package criteria

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

//go:embed grammar.txt
var grammar string

var lexicon = sync.OnceValue(func() *clinical.Lexicon { return clinical.Vocabulary().With(grammar) })

// The kinds of symbol that are no entry of the vocabulary.
const (
	unknownWord = "unknown"
	number      = "number"
	reference   = "reference"
)

// symbols turns a clause into one reading of each phrase, with nothing left out but filler.
func symbols(t *clinical.Text) []clinical.Mention {
	var out []clinical.Mention
	taken := make([]bool, len(t.Tokens))
	for _, m := range t.Mentions {
		// The "or" of "pelvic or abdominal pain" is inside one symbol.
		for i := 1; i < len(m.Sites); i++ {
			taken[m.Sites[i-1].End] = true
		}
	}
	for at, token := range t.Tokens {
		if taken[at] {
			continue
		}
		afterSuggests := len(out) > 0 && slices.ContainsFunc(out[max(0, len(out)-2):], func(m clinical.Mention) bool { return m.Is("suggests") })
		m, found := preferred(t.Mentions, at, afterSuggests)
		if !found {
			m = bare(token, at)
		}
		for i := m.Start; i < m.End; i++ {
			taken[i] = taken[i] || m.Uses(i) || m.Is("refers")
		}
		if !m.Is("filler", "nothing", "unit") && !m.Linked {
			out = append(out, m)
		}
	}
	return out
}

func preferred(mentions []clinical.Mention, at int, afterSuggests bool) (best clinical.Mention, found bool) {
	order := []string{clinical.Sign, clinical.Measure, clinical.Group, clinical.Site, clinical.Cue, clinical.Quality, clinical.Condition}
	if afterSuggests {
		order = append([]string{clinical.Condition}, order...)
	}
	for _, m := range mentions {
		if m.Start == at && (!found || slices.Index(order, m.Kind) < slices.Index(order, best.Kind)) {
			best, found = m, true
		}
	}
	return best, found
}

func bare(token clinical.Token, at int) clinical.Mention {
	m := clinical.Mention{Meaning: clinical.Meaning{Kind: unknownWord, Name: token.Word}, Start: at, End: at + 1}
	switch {
	case token.IsNumber:
		m.Kind, m.Numbers = number, []float64{token.Number}
	case strings.Count(token.Word, ".") == 2:
		m.Kind = reference
	case token.Word == ",":
		m.Kind, m.Name = clinical.Cue, "comma"
	case token.EndsClause():
		m.Kind, m.Name = clinical.Cue, "filler"
	}
	return m
}

// cut divides symbols at the named cues, leaving out empty parts.
func cut(symbols []clinical.Mention, cues ...string) [][]clinical.Mention {
	var parts [][]clinical.Mention
	start := 0
	for i := 0; i <= len(symbols); i++ {
		if i < len(symbols) && !symbols[i].Is(cues...) {
			continue
		}
		// In "persistent and unexplained lump" the word joins qualities, not criteria.
		if i > 0 && i+1 < len(symbols) && symbols[i-1].Kind == clinical.Quality && symbols[i+1].Kind == clinical.Quality {
			continue
		}
		if i > start {
			parts = append(parts, symbols[start:i])
		}
		start = i + 1
	}
	return parts
}

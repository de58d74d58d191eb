package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/tagger"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
)

// mention is a run of words that names a drug or a class.
type mention struct {
	// from and to (excluded) are the tokens of the name that was recognized, and start and end those of the whole name around it.
	from, to, start, end int
	written              string // as the asker wrote it
	key                  string
	// found holds what the catalogue has under the key in its closest role. It is empty when nothing is loaded.
	found []drug.Match
	class bool
	// weak marks a name made of ordinary words, which may have been meant as ordinary words.
	weak bool
	// guessed marks a word that no list knows, and that only looks like a drug's name.
	guessed bool
	// corrected is the name that a misspelling was read as. lookAlikes are the names between which it could not be decided.
	corrected  string
	lookAlikes []string
	// near is a name that the word may misspell, but too loosely to be read as it.
	near string

	// extended is set once start and end are settled, and merged if they hold several recognized names.
	extended, merged bool
	// product is what the whole name resolves to, if that is more than the recognized name.
	product drug.Product
	// doubts are neighbors that were left out of the name, though they may belong to it.
	doubts []string
}

func (m mention) loaded() bool { return len(m.found) > 0 }

func (m mention) role() drug.Role {
	if !m.loaded() {
		return ""
	}
	return m.found[0].Role
}

func (m mention) drugs() []string {
	var drugs []string
	for _, match := range m.found {
		drugs = words.AppendNew(drugs, match.Drug)
	}
	return drugs
}

func (m mention) sharesDrug(other mention) bool {
	return slices.ContainsFunc(m.drugs(), func(drug string) bool { return slices.Contains(other.drugs(), drug) })
}

// parsed is a text with the names in it.
type parsed struct {
	text      string
	tokens    []drug.Token
	words     []string
	tags      []tagger.Word
	strengths []drug.Strength
	// index holds what the catalogue has for each run of words.
	index    drug.Index
	mentions []mention
}

// parse finds the names in a text, without widening them yet.
func (p *Planner) parse(ctx context.Context, text string, reading tagger.Reading) (*parsed, error) {
	r := &parsed{text: text, tokens: drug.Tokenize(text)}
	r.words, r.strengths = drug.WordsOf(r.tokens), drug.FindStrengths(text, r.tokens)
	for _, t := range r.tokens {
		r.tags = append(r.tags, reading.Words[t.Start])
	}
	if err := p.lookUp(ctx, r); err != nil {
		return nil, err
	}
	written := slices.Clone(r.words)
	corrections, err := p.checkSpelling(ctx, r)
	if err == nil && !slices.Equal(r.words, written) {
		err = p.lookUp(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	r.findMentions(corrections)
	return r, nil
}

// lookUp fills r.index.
func (p *Planner) lookUp(ctx context.Context, r *parsed) (err error) {
	var keys []string
	r.eachRun(func(from, to int) {
		words := drug.WithoutJoiners(r.words[from:to])
		keys = append(append(keys, drug.NameWordsKey(words)), drug.LabelerKeys(r.text, r.tokens[from:to])...)
		keys = append(keys, drug.ClassSynonyms(drug.ClassWordsKey(words))...)
	})
	r.index, err = drug.LookUp(ctx, p.catalog, keys)
	return err
}

// eachRun visits every run of words that could be a name.
func (r *parsed) eachRun(visit func(from, to int)) {
	for from := range r.words {
		if drug.IsJoiner(r.words[from]) {
			continue
		}
		for to, size := from+1, 0; to <= len(r.words) && size < drug.MaxNameWords && (to == from+1 || !r.tokens[to-1].Opens); to++ {
			if !drug.IsJoiner(r.words[to-1]) {
				size++
				visit(from, to)
			}
		}
	}
}

func (r *parsed) span(from, to int) mention {
	written := drug.WithoutPossessive(r.text[r.tokens[from].Start:r.tokens[to-1].End])
	for _, pair := range []string{"()", "[]"} {
		if strings.Count(written, pair[:1]) > strings.Count(written, pair[1:]) {
			written += pair[1:]
		}
	}
	return mention{from: from, to: to, start: from, end: to, written: written, key: drug.NameWordsKey(drug.WithoutJoiners(r.words[from:to]))}
}

func (r *parsed) word(i int) string {
	if i < 0 || i >= len(r.words) {
		return ""
	}
	return r.words[i]
}

// findMentions keeps the longest of overlapping names.
func (r *parsed) findMentions(corrections map[int]correction) {
	var all []mention
	r.eachRun(func(from, to int) {
		if m, ok := r.mentionAt(from, to, corrections[from]); ok {
			all = append(all, m)
		}
	})
	slices.SortStableFunc(all, func(a, b mention) int { return (b.to - b.from) - (a.to - a.from) })
	for _, doubtful := range []bool{false, true} {
		for _, m := range all {
			overlaps := func(kept mention) bool { return m.from < kept.to && kept.from < m.to }
			// A brand of ordinary words may hold a class's name, as "Acme Antibiotic" does.
			brand := m.role() == drug.RoleBrand && m.to-m.from > 1 && r.meantAsName(m)
			if (m.weak && !brand) == doubtful && !slices.ContainsFunc(r.mentions, overlaps) {
				r.mentions = append(r.mentions, m)
			}
		}
	}
	slices.SortFunc(r.mentions, func(a, b mention) int { return a.from - b.from })
	for i, m := range r.mentions {
		for at := m.from; at < m.to; at++ {
			if corrections[at].word != "" {
				r.mentions[i].corrected = strings.Join(r.words[m.from:m.to], " ")
			}
		}
	}
}

// isTradeNameOf reports whether m is a brand, with no label of its own loaded, of the other's drug.
func (m mention) isTradeNameOf(other mention) bool {
	listed, known := drug.Find(drug.NameOf(m.key))
	return known && !m.loaded() && other.role() == drug.RoleGeneric && drug.NameKey(listed.Generic) == other.key
}

func (r *parsed) mentionAt(from, to int, spelling correction) (mention, bool) {
	m, words := r.span(from, to), drug.WithoutJoiners(r.words[from:to])
	m.found = r.index.Closest(m.key)
	m.weak = drug.AllOrdinary(words) && !r.isSubstance(m, words)
	class, isClass := r.classAt(m, words)
	listed, isDrug := drug.Find(strings.Join(words, " "))
	switch {
	case m.loaded() && !m.weak && (m.role() != drug.RoleFragment || !isClass):
		return m, true
	case isClass && (!isDrug || len(words) > 1 || listed.Generic != listed.Name):
		return class, true
	case m.loaded():
		return m, true
	case isDrug || drug.IsFamily(strings.Join(words, " ")):
		return m, len(words) == 1 || len(words) == to-from && isLongerName(words)
	case len(words) > 1:
		return m, false
	}
	m.lookAlikes, m.near, m.guessed = spelling.lookAlikes, spelling.near, true
	return m, len(m.lookAlikes) > 0 || spelling.unknown
}

// isSubstance picks out generic names such as "zinc oxide" and "nitric oxide", whose words are ordinary one by one.
func (r *parsed) isSubstance(m mention, words []string) bool {
	if len(words) == 1 {
		return m.role() == drug.RoleGeneric && !drug.IsEveryday(words[0]) && !dictionary.IsCommon(words[0])
	}
	_, known := drug.Find(strings.Join(words, " "))
	return m.role() == drug.RoleGeneric || known && m.role() == drug.RolePart
}

// isLongerName tells "insulin lispro" from "fentanyl patch" and "warfarin sodium", which add nothing to their first word.
func isLongerName(words []string) bool {
	qualifies := drug.IsQualifier(words[1])
	return !qualifies && (drug.IsRadical(words[0]) || !drug.IsSalt(words[1])) && !grammar[words[1]]
}

func (r *parsed) classAt(m mention, words []string) (mention, bool) {
	m.key, m.class, m.found = drug.ClassWordsKey(words), true, nil
	for _, k := range drug.ClassSynonyms(m.key) {
		m.found = append(m.found, r.index[k]...)
	}
	known := drug.IsKnownClass(m.key)
	last := words[len(words)-1]
	// FDA's classes include "Calcium" and "Antidote", so a single unlisted word must be a plural.
	m.weak = !known && len(words) == 1 && !strings.HasSuffix(last, "s")
	return m, (known || m.loaded()) && !drug.IsClassNoun(strings.TrimSuffix(words[0], "s"))
}

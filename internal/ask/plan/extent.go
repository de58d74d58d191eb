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

// The tagger's probability that a word continues a name decides whether the name takes it in.
const (
	surelyJoined = 0.5
	// Most topics are common words, so one in lower case needs more.
	commonJoined = 0.8
	// From here on, the answer says that the word was left out.
	perhapsJoined = 0.25
	// A word that no dictionary has is taken in unless the tagger is all but sure that it is the topic.
	unknownJoined = 0.03
)

// extendNames widens each mention to the whole name around it, and resolves that. A known name is often only a part
// of what the asker means: "liposomal X", "X Mix 75/25", "X 500 mg from Acme".
func (p *Planner) extendNames(ctx context.Context, r *parsed) error {
	// A loaded name takes in an unknown one beside it, and not the other way round.
	for _, first := range []func(mention) bool{
		func(m mention) bool { return m.loaded() && !m.weak },
		func(m mention) bool { return !m.guessed && (!m.weak || r.meantAsName(m)) },
		func(m mention) bool { return m.guessed && len(m.lookAlikes) == 0 },
	} {
		for i := 0; i < len(r.mentions); i++ {
			if m := r.mentions[i]; first(m) && !m.extended {
				i = r.extend(i)
			}
		}
	}
	r.addUnknownNames()
	var keys []string
	for _, m := range r.mentions {
		if m.needsResolving() {
			keys = append(keys, drug.NameIn(r.text, r.tokens[m.start:m.end]).Keys()...)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	index, err := drug.LookUp(ctx, p.catalog, keys)
	for i, m := range r.mentions {
		if m.needsResolving() {
			r.mentions[i] = r.resolveWhole(m, index)
		}
	}
	return err
}

// needsResolving reports whether there is more to a name than the one key by which it was found.
func (m mention) needsResolving() bool {
	return m.end-m.start > m.to-m.from || m.merged || m.to-m.from > 1 && !m.loaded() && !m.class
}

// resolveWhole unloads a mention if a word of its whole name is not accounted for.
func (r *parsed) resolveWhole(m mention, index drug.Index) mention {
	name := drug.NameIn(r.text, r.tokens[m.start:m.end])
	switch m.product = name.Resolve(index); {
	case m.class:
	case m.product.Whole():
		m.key, m.found, m.guessed = m.product.Key, m.product.Found, false
	case len(m.lookAlikes) > 0 || m.near != "" || m.corrected != "" && !m.loaded():
		m.product = drug.Product{}
	case m.loaded() || len(m.product.Found) > 0 || name.Bare() != strings.Join(drug.WithoutJoiners(r.words[m.from:m.to]), " ") || m.merged:
		whole := r.span(m.start, m.end)
		whole.product, whole.guessed, whole.key = m.product, m.guessed, drug.NameKey(name.Bare())
		return whole
	}
	return m
}

// extend widens one mention, and returns its new position among those that are left.
func (r *parsed) extend(i int) int {
	m := r.mentions[i]
	m.extended = true
	r.mentions = slices.Delete(r.mentions, i, i+1)
	for _, step := range []int{1, -1} {
		for n := r.takes(&m, step); n > 0; n = r.takes(&m, step) {
			if step > 0 {
				m.end += n
			} else {
				m.start -= n
			}
			r.mentions = slices.DeleteFunc(r.mentions, func(other mention) bool {
				inside := other.start < m.end && m.start < other.end
				if inside {
					m.start, m.end = min(m.start, other.start), max(m.end, other.end)
				}
				if inside && !other.weak && !other.guessed && other.corrected == "" {
					m.from, m.to, m.merged = min(m.from, other.from), max(m.to, other.to), true
				}
				return inside
			})
		}
	}
	// A key holds only the start of a long name.
	if next := r.word(m.end); len(drug.WithoutJoiners(r.words[m.from:m.to])) >= drug.MaxNameWords && next != "" && !grammar[next] {
		m.doubts = words.AppendNew(m.doubts, r.span(m.end, m.end+1).written)
	}
	i, _ = slices.BinarySearchFunc(r.mentions, m, func(a, b mention) int { return a.from - b.from })
	r.mentions = slices.Insert(r.mentions, i, m)
	return i
}

// takes returns how many of the words after a name (step 1) or before it (step -1) belong to it.
func (r *parsed) takes(m *mention, step int) int {
	edge, next := m.end, m.end
	if step < 0 {
		edge, next = m.start, m.start-1
	}
	if next < 0 || next >= len(r.tokens) || r.tokens[edge].Opens || r.isTaken(next) {
		return 0
	}
	if n, known := r.describes(next, step); known || m.class {
		return n
	}
	if n := r.labelerAfter(next); step > 0 && n > 0 {
		return n
	}
	if step < 0 && r.word(next) == "of" && formNouns[r.word(next-1)] && next > 1 && (!dictionary.IsCommon(r.word(next-2)) || drug.IsQualifier(r.word(next-2))) {
		return 3 // "the liposomal form of"
	}
	// In "Cold and Flu", the joiner goes with the word beyond it.
	if beyond := next + step; drug.IsJoiner(r.word(next)) && r.word(beyond) != "" && !r.isTaken(beyond) {
		if other, named := r.sureMentionAt(beyond); named && !other.class && r.word(next) == "with" && matches("limited", r.words) {
			// A limit is mostly asked for beside a second drug, though "X with Y" may name one product.
			if step > 0 && m.loaded() && !other.loaded() {
				m.doubts = words.AppendNew(m.doubts, "with "+other.written)
			}
			return 0
		}
		if r.continuesWith(*m, beyond, step, min(r.tags[edge].Joined, r.tags[edge+step].Joined)) {
			return 2
		}
		if r.word(next) != "plus" {
			return 0
		}
	}
	if r.joins(m, edge, next) {
		return 1
	}
	return 0
}

// continuesWith decides on the word beyond a joiner. Two loaded drugs stay two. Where one has no label, and both are
// what is asked about, they are a combination, and the other's label must not answer for it.
func (r *parsed) continuesWith(m mention, beyond, step int, joined float64) bool {
	salted := step < 0 && beyond > 0 && drug.IsSalt(r.word(beyond)) && !drug.IsEveryday(r.word(beyond))
	if salted {
		beyond--
	}
	bothAsked := (salted || min(r.tags[beyond].Subject, r.tags[m.from].Subject) >= surelyJoined) && !matches("together", r.words) && !r.compares()
	if other, named := r.sureMentionAt(beyond); named && (!r.mayCombine(m, other) || m.loaded() && other.loaded()) {
		return false
	}
	return joined >= surelyJoined || bothAsked && !tagger.IsTopic(r.word(beyond))
}

// joins decides on one word, which is parted from the name by the gap before the token at edge.
func (r *parsed) joins(m *mention, edge, next int) bool {
	gap, word, joined := r.text[r.tokens[edge-1].End:r.tokens[edge].Start], r.word(next), r.tags[edge].Joined
	bound := gap == "-" || strings.TrimSpace(gap) == "/" || strings.TrimSpace(gap) == "+"
	if other, named := r.sureMentionAt(next); named {
		return r.mayCombine(*m, other) && (bound || joined >= surelyJoined)
	}
	last := r.text[r.tokens[edge-1].Start:r.tokens[edge-1].End]
	if strings.Contains(gap, ":") || grammar[word] && len(word) > 1 || compareWords[word] || next == edge && m.loaded() && last != drug.WithoutPossessive(last) {
		return false
	}
	if !bound && strings.Trim(gap, " ([") != "" {
		return joined >= commonJoined
	}
	// A cation may be the topic, as in "lisinopril potassium levels".
	if next == edge && drug.IsSalt(word) && !drug.IsRadical(word) && !drug.IsEveryday(word) {
		return true
	}
	written := r.span(next, next+1).written
	joins, doubted := weigh(written, r.tokens[next].Capital, bound, max(joined, r.tags[next].Subject+r.tags[next].Other))
	if !joins && doubted {
		m.doubts = words.AppendNew(m.doubts, written)
	} else if !joins && next < edge && !tagger.IsTopic(word) && r.followsStrangeWord(next) {
		m.doubts = words.AppendNew(m.doubts, r.span(next-1, next+1).written)
	}
	return joins
}

// followsStrangeWord reports whether an ordinary word may be the second half of a name that no list has.
func (r *parsed) followsStrangeWord(token int) bool {
	const longestAcronym = 5
	word := r.word(token - 1)
	if _, named := r.sureMentionAt(token - 1); named || len(word) <= longestAcronym || word[0] <= '9' || r.tokens[token].Opens {
		return false
	}
	return !dictionary.IsWord(dictionary.American(word)) && !dictionary.NearCommonWord(word) && !tagger.IsTopic(word) && !tagger.MisspellsTopic(word)
}

// weigh says whether a word beside a name belongs to it, given the tagger's probability, or else whether it may.
// Bound means that a hyphen or a slash ties it to the name.
func weigh(written string, capital, bound bool, p float64) (joins, doubted bool) {
	word := words.Fold(written)
	const longestAcronym = 5
	switch {
	case tagger.IsTopic(word):
		return capital && p >= commonJoined, p >= commonJoined
	case tagger.IsModifier(word) && (capital || !dictionary.IsCommon(word)):
		// The tagger cannot tell a brand's two letters, as in "PM" and "DM", from shorthand for a topic.
		return p >= unknownJoined || capital && len(word) <= 2, true
	case written == "Plus":
		return true, false
	case drug.IsPackaging(word) || drug.IsJoiner(word):
		return p >= surelyJoined, false
	case dictionary.IsCommon(word) && !capital:
		participle := bound && strings.HasSuffix(word, "ed") // as in "X-induced"
		return p >= commonJoined, p >= surelyJoined && !participle
	case dictionary.IsWord(dictionary.American(word)) || tagger.MisspellsTopic(word):
		return p >= surelyJoined, p >= perhapsJoined
	case len(word) <= longestAcronym && written == strings.ToUpper(written) && !bound:
		return p >= surelyJoined, true
	}
	return bound || p >= unknownJoined, true
}

// mayCombine reports whether two names may be the ingredients of one product.
func (r *parsed) mayCombine(a, b mention) bool {
	return !r.compares() && !matches("opposed", r.words) && !b.class && !a.sharesDrug(b) && !a.isTradeNameOf(b) && !b.isTradeNameOf(a)
}

func (r *parsed) sureMentionAt(token int) (mention, bool) {
	i := slices.IndexFunc(r.mentions, func(m mention) bool {
		return m.start <= token && token < m.end && !m.weak && !m.guessed && m.corrected == ""
	})
	if i < 0 {
		return mention{}, false
	}
	return r.mentions[i], true
}

// isTaken reports whether a token is one of the further words of another name.
func (r *parsed) isTaken(token int) bool {
	return slices.ContainsFunc(r.mentions, func(m mention) bool { return m.extended && m.start <= token && token < m.end })
}

// describes reports whether a strength, form, route or release type starts (step 1) or ends (step -1) at a token.
// n is its length, or 0 if it is the topic, as a dose or a time is.
func (r *parsed) describes(token, step int) (n int, known bool) {
	meets := func(from, to int) bool { return step > 0 && from == token || step < 0 && to == token+1 }
	if _, named := r.sureMentionAt(token); named {
		return 0, false
	}
	for _, q := range drug.FindQualifiers(r.words) {
		if meets(q.From, q.To) && (q.Aspect == drug.AspectHint || !r.qualifies(q)) {
			return 0, true
		} else if meets(q.From, q.To) {
			return q.To - q.From, true
		}
	}
	i := slices.IndexFunc(r.strengths, func(s drug.Strength) bool { return meets(s.From, s.To) })
	if i < 0 {
		return 0, false
	}
	s := r.strengths[i]
	after := r.text[r.tokens[s.To-1].End:]
	dose := s.IsRange() || strings.HasPrefix(after, "/k") || strings.HasPrefix(after, "/m")
	amount := len(s.Keys) > 0 && (s.Unit != "" || len(s.Keys) > 1 && step > 0)
	if dose || !amount && r.tags[token+(1-step)/2].Joined < surelyJoined {
		return 0, true
	}
	return s.To - s.From, true
}

// qualifies tells a route or form from the same word as a topic.
func (r *parsed) qualifies(q drug.Qualifier) bool {
	return !matches("not_qualifier", r.words[q.From:min(q.To+1, len(r.words))])
}

// labelerAfter returns the length of a phrase such as "made by Acme" that starts at a token.
func (r *parsed) labelerAfter(token int) int {
	from := token
	for drug.IsLabelerLead(r.word(from)) {
		from++
	}
	if _, named := r.sureMentionAt(from); from == token || from == len(r.tokens) || named || grammar[r.word(from)] {
		return 0
	}
	if to := r.labelerAt(from, ""); to > from {
		return to - token
	}
	// Trials and enzymes are written in capitals throughout.
	if written := r.span(from, from+1).written; r.tokens[from].Capital && written != strings.ToUpper(written) && !drug.Speller.Knows(r.word(from)) {
		return from + 1 - token
	}
	return 0
}

// labelerAt returns the end of the longest name of a loaded labeler that starts at a token: of a drug's, if one is given.
func (r *parsed) labelerAt(from int, of string) int {
	for to := min(len(r.tokens), from+drug.MaxNameWords); to > from && !grammar[r.words[from]]; to-- {
		filed := slices.ContainsFunc(drug.LabelerKeys(r.text, r.tokens[from:to]), func(k string) bool {
			return of == "" && len(r.index[k]) > 0 || r.index.Leads(k, of)
		})
		if filed && !drug.IsJoiner(r.words[to-1]) && (r.tokens[from].Capital || !drug.AllOrdinary(r.words[from:to]) || to-from > 1) {
			return to
		}
	}
	return from
}

// addUnknownNames takes for a name what only the tagger sees as one: a brand that no list has, and that looks like a word.
func (r *parsed) addUnknownNames() {
	for at, word := range r.words {
		covered := slices.ContainsFunc(r.mentions, func(m mention) bool { return m.start <= at && at < m.end && (!m.weak || m.extended) })
		plain := grammar[word] || fillers[word] || drug.IsQualifier(word) || drug.IsPackaging(word) || drug.IsEveryday(word) || drug.IsSalt(word) || tagger.IsTopic(word) || word[0] <= '9'
		if covered || plain || r.tags[at].Subject < surelyNamed {
			continue
		}
		typo := tagger.MisspellsTopic(word) || at == 0 && dictionary.NearCommonWord(word) && strings.HasPrefix(r.text, word)
		if r.tokens[at].Capital || !dictionary.IsCommon(word) && !typo {
			m := r.span(at, at+1)
			m.guessed = true
			r.mentions = append(slices.DeleteFunc(r.mentions, func(weak mention) bool { return weak.start <= at && at < weak.end }), m)
			r.extend(len(r.mentions) - 1)
		}
	}
}

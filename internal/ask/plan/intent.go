package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/tagger"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// subject is what a question is about: the names whose labels should answer it.
type subject struct {
	intent   string
	mentions []mention
	// others are further names for the one product, such as a brand beside its generic name.
	others []mention
	// own, if set, holds the words of the names of labels that were chosen by code. What else a name took in is part of the topic.
	own words.Set
	// partner is a loaded drug that is named beside the one asked about. Its label may have the point too.
	partner *mention
}

// surelyNamed is the tagger's probability from which a word that no list vouches for is taken for a name.
const surelyNamed = 0.6

// findSubject returns false when the question names no drug or class.
func (r *parsed) findSubject() (subject, bool) {
	named := slices.DeleteFunc(slices.Clone(r.mentions), func(m mention) bool { return !r.isNamed(m) })
	if len(named) == 0 {
		return subject{}, false
	}
	drugs := distinct(named)
	if compared := r.compared(drugs); len(compared) > 1 {
		return subject{intent: schemas.IntentComparative, mentions: compared}, true
	}
	slices.SortStableFunc(drugs, func(a, b mention) int { return cmp.Compare(r.prominence(b), r.prominence(a)) })
	if drugs[0].class {
		return subject{intent: schemas.IntentClass, mentions: drugs[:1]}, true
	}
	s := r.about(drugs[0])
	isPartner := func(m mention) bool {
		return m.loaded() && !m.class && !m.weak && !m.sharesDrug(drugs[0]) && !slices.ContainsFunc(drugs[0].product.Found, func(near drug.Match) bool {
			return slices.Contains(m.drugs(), near.Drug)
		})
	}
	if i := slices.IndexFunc(drugs, isPartner); i > 0 {
		s.partner = &drugs[i]
	}
	return s, true
}

// strangeSubject takes a word that nothing knows for the name, on less evidence, where the question has no other.
// It is refused either way, but the asker learns that this drug is not loaded.
func (r *parsed) strangeSubject() (subject, bool) {
	const perhapsNamed = 0.2
	for at, word := range r.words {
		typo := tagger.MisspellsTopic(word) || at == 0 && dictionary.NearCommonWord(word)
		if r.tags[at].Subject >= perhapsNamed && len(word) >= dictionary.MinSpelled && !dictionary.IsListed(word) && !tagger.IsTopic(word) && !typo {
			m := r.span(at, at+1)
			m.guessed = true
			return r.about(m), true
		}
	}
	return subject{}, false
}

// about makes one product the subject, with its further names.
func (r *parsed) about(product mention) subject {
	s := subject{intent: schemas.IntentProduct, mentions: []mention{product}}
	for _, m := range r.mentions {
		if m.from != product.from && !m.class && (m.sharesDrug(product) && (!m.weak || r.meantAsName(m)) || m.isTradeNameOf(product)) {
			s.others = append(s.others, m)
		}
	}
	return s
}

// tagged returns the tagger's highest probabilities, over a name's words, that it is the drug asked about and that it is any drug.
func (r *parsed) tagged(m mention) (subject, name float64) {
	for _, tag := range r.tags[m.from:m.to] {
		subject, name = max(subject, tag.Subject), max(name, tag.Subject+tag.Other)
	}
	return subject, name
}

// isNamed reports whether a mention was meant as a name. The less a list vouches for it, the more the tagger must.
func (r *parsed) isNamed(m mention) bool {
	switch _, name := r.tagged(m); {
	case m.weak:
		return m.loaded() && !m.class && r.meantAsName(m)
	case m.guessed:
		return name >= surelyNamed && !tagger.IsTopic(r.words[m.from]) || len(m.lookAlikes) > 0 || m.near != "" || drug.HasStem(r.words[m.from])
	}
	// In "Brand (generic)", the asker has said that the generic name will do.
	return r.compares() || !slices.ContainsFunc(r.mentions, m.isTradeNameOf)
}

// meantAsName decides whether ordinary words stand for the product of that name.
func (r *parsed) meantAsName(m mention) bool {
	words := grammar.Strip(r.words[m.from:m.to])
	capitals, least := 0, 1.0
	for i := m.from; i < m.to; i++ {
		if r.tokens[i].Capital {
			capitals++
		}
		least = min(least, r.tags[i].Subject+r.tags[i].Other)
	}
	switch {
	case m.role() == drug.RolePart || len(words) == 0 || m.role() == drug.RoleFragment && len(words) == 1:
		return false
	case len(words) == len(grammar.Strip(r.words)):
		return true
	}
	return least >= surelyJoined || capitals > 1 || len(words) > 2 && m.role() == drug.RoleBrand && r.word(m.from-1) != "for"
}

// prominence ranks the names of a question. Of equals, the first is its subject.
func (r *parsed) prominence(m mention) float64 {
	score, _ := r.tagged(m)
	for _, factor := range []struct {
		holds  bool
		points float64
	}{
		{m.loaded() || len(m.product.Found) > 0, 0.3},
		{m.guessed && len(m.product.Found) == 0, -0.3},
		{m.guessed && len(m.product.Found) == 0 && !drug.HasStem(r.words[m.from]), -0.3},
		{m.weak, -0.5},
		{m.class && (r.word(m.start-1) == "which" || r.word(m.start-1) == "what"), 1},
		{m.class, -0.1},
		{!m.class && r.word(m.start-1) == "of" && r.word(m.end) == "with" && matches("limited", r.words), 1},
	} {
		if factor.holds {
			score += factor.points
		}
	}
	return score
}

// distinct keeps the first name of each drug, or a later one that is loaded under a closer role.
func distinct(mentions []mention) []mention {
	var kept []mention
	for _, m := range mentions {
		same := slices.IndexFunc(kept, func(k mention) bool {
			bothBrands := k.role() == drug.RoleBrand && m.role() == drug.RoleBrand
			return k.key == m.key || !k.class && !m.class && !bothBrands && k.sharesDrug(m) && (k.role() != drug.RolePart || m.role() != drug.RolePart)
		})
		switch {
		case same < 0:
			kept = append(kept, m)
		case kept[same].role() == drug.RoleFragment || kept[same].role() == drug.RolePart:
			kept[same] = m
		}
	}
	// A later name may have taken an earlier one's place.
	slices.SortFunc(kept, func(a, b mention) int { return a.from - b.from })
	return kept
}

func (r *parsed) compares() bool {
	return slices.ContainsFunc(r.words, func(word string) bool { return compareWords[word] })
}

// splitCombination reads "a and b" as two drugs where the question sets one against the other.
func (r *parsed) splitCombination() {
	var sure []int
	for i, m := range r.mentions {
		if !m.weak && !m.guessed {
			sure = append(sure, i)
		}
	}
	if len(sure) != 1 || !r.compares() && !matches("opposed", r.words) {
		return
	}
	m := r.mentions[sure[0]]
	at := slices.IndexFunc(r.words[m.from:m.to], func(word string) bool { return drug.IsJoiner(word) })
	if at < 0 || m.role() != drug.RoleGeneric || r.word(m.to) == "with" || r.word(m.to+1) == "with" {
		return
	}
	left, right := r.span(m.from, m.from+at), r.span(m.from+at+1, m.to)
	left.found, right.found = r.index.Closest(left.key), r.index.Closest(right.key)
	if left.role() == drug.RoleGeneric || right.role() == drug.RoleGeneric {
		r.mentions = slices.Replace(r.mentions, sure[0], sure[0]+1, left, right)
	}
}

// compared returns the drugs whose labels are to be set side by side.
func (r *parsed) compared(drugs []mention) []mention {
	if matches("study", r.words) && !matches("each_label", r.words) {
		return nil // a trial of one drug against another is reported in one label
	}
	for i := range drugs {
		run := drugs[i : i+1]
		for j := i + 1; j < len(drugs) && r.coordinated(drugs[j-1], drugs[j]); j++ {
			run = drugs[i : j+1]
		}
		if len(run) < 2 {
			continue
		}
		allLoaded := !slices.ContainsFunc(run, func(m mention) bool { return !m.loaded() })
		if r.compares() && (allLoaded || !matches("outcome", r.words)) && !r.isObject(run[0]) {
			return run
		}
		if allLoaded && !matches("together", r.words) && !matches("taking", r.words) && !slices.ContainsFunc(run, r.isObject) {
			return run
		}
	}
	loaded := slices.DeleteFunc(slices.Clone(drugs), func(m mention) bool { return !m.loaded() || m.class || r.isObject(m) })
	if r.compares() && !matches("together", r.words) {
		return loaded
	}
	return nil
}

// coordinated reports whether only a conjunction, with any forms and strengths, stands between two names.
func (r *parsed) coordinated(a, b mention) bool {
	between := words.NewSet("the", "generic", "label", "brand", "that", "of").Strip(drug.BareWords(r.words[a.end:b.start]))
	if len(between) == 0 {
		return strings.ContainsAny(r.text[r.tokens[a.end-1].End:r.tokens[b.start].Start], ",&")
	}
	if r.compares() {
		between = words.NewSet("to", "with", "from", "against", "v").Strip(compareWords.Strip(between))
	}
	return len(words.NewSet("and", "or").Strip(between)) == 0
}

// isObject reports whether a name stands where the other drug of an interaction, or a trial's comparator, does.
func (r *parsed) isObject(m mention) bool {
	subject, name := r.tagged(m)
	return subject < name/2
}

// labelerOf returns the tokens of the longest name, anywhere in the text, of a labeler who sells a mention's drug.
func (r *parsed) labelerOf(m mention) (from, to int) {
	for at := range r.words {
		for _, sold := range m.drugs() {
			if end := r.labelerAt(at, sold); !m.class && end-at > to-from && (end <= m.from || at >= m.to) {
				from, to = at, end
			}
		}
	}
	return from, to
}

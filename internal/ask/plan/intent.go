package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/cue"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// subject is what a question is about: the names whose labels should answer it.
type subject struct {
	intent   string
	mentions []mention
	// others are further names for the one product, such as a brand beside its generic name.
	others []mention
	// standIn is a drug that is not loaded, asked about together with the one whose label will answer.
	standIn *mention
}

// findSubject returns false when the question names no drug or class.
func (r *parsed) findSubject() (subject, bool) {
	r.splitCombination()
	named := r.named()
	if len(named) == 0 {
		return subject{}, false
	}
	drugs := distinct(named)
	if compared := r.compared(drugs); len(compared) > 1 {
		return subject{intent: schemas.IntentComparative, mentions: compared}, true
	}
	best := slices.MaxFunc(drugs, func(a, b mention) int { return r.prominence(a) - r.prominence(b) })
	s := subject{intent: schemas.IntentProduct, mentions: []mention{best}}
	if best.class {
		s.intent = schemas.IntentClass
		return s, true
	}
	if first := drugs[0]; !first.loaded() && !first.guessed && !first.class && best.loaded() && !r.isObject(first) {
		s.standIn = &first
	}
	for _, m := range r.mentions {
		if m.from != best.from && !m.class && m.sharesDrug(best) && (!m.weak || r.meantAsName(m) || m.to == best.from && !grammar[r.words[m.from]]) {
			s.others = append(s.others, m)
		}
	}
	return s, true
}

// unknownName takes for a drug a word that no list knows, if it stands where a drug's name does.
func (r *parsed) unknownName() (subject, bool) {
	if !cue.Has("about_drugs", r.plain) && !cue.Has("fact", r.plain) {
		return subject{}, false
	}
	for i, word := range r.words {
		if !isSuspect(word) || cue.MisspellsKeyword(word) {
			continue
		}
		m := r.span(i, i+1)
		if r.tokens[i].Capital && len(word) > 4 || cue.Has("slot_before", r.before(m, 4)) || cue.Has("owner_after", r.after(m, 3)) {
			return subject{intent: schemas.IntentProduct, mentions: []mention{m}}, true
		}
	}
	return subject{}, false
}

// named returns the mentions that were surely meant as names, or failing those the likely ones.
func (r *parsed) named() []mention {
	keep := func(test func(mention) bool) []mention {
		return slices.DeleteFunc(slices.Clone(r.mentions), func(m mention) bool { return !test(m) })
	}
	// In "Brand (generic)", the asker has said that the generic name will do.
	sure := keep(func(m mention) bool {
		return !m.weak && (r.compares() || !slices.ContainsFunc(r.mentions, m.isTradeNameOf))
	})
	if slices.ContainsFunc(sure, func(m mention) bool { return !m.class && !m.guessed }) {
		return sure
	}
	// "Acid Reducer" may be a class and a product, and an unlisted word beside a product's name is seldom a second drug.
	if likely := keep(func(m mention) bool { return m.weak && m.loaded() && !m.class && r.meantAsName(m) }); len(likely) > 0 {
		return likely
	}
	return slices.DeleteFunc(sure, func(m mention) bool {
		return m.guessed && len(m.lookAlikes) == 0 && !drug.HasStem(r.words[m.from]) && !cue.Has("about_drugs", r.plain)
	})
}

// meantAsName decides whether ordinary words stand for the product of that name.
func (r *parsed) meantAsName(m mention) bool {
	words := grammar.Strip(r.words[m.from:m.to])
	capitals := 0
	for _, t := range r.tokens[m.from:m.to] {
		if t.Capital {
			capitals++
		}
	}
	switch {
	case m.role() == drug.RolePart || len(words) == 0:
		return false
	case len(words) == len(grammar.Strip(r.words)):
		return m.role() != drug.RoleFragment || len(words) > 1
	case m.role() == drug.RoleGeneric:
		return !r.isObject(m) && cue.Has("about_drugs", r.plain) && (r.owns(m) || capitals > 0 || !slices.Contains(r.words, "it"))
	case len(words) == 1:
		return m.role() == drug.RoleBrand && capitals > 0 && r.owns(m)
	case capitals > 0 && r.tokens[m.to-1].Capital || capitals > 1:
		return true
	}
	return len(words) > 2 && (r.word(m.from-1) != "for" || r.owns(m)) && (m.role() == drug.RoleBrand || len(m.drugs()) == 1)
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
	if len(sure) != 1 || !r.compares() && !cue.Has("opposed", r.plain) {
		return
	}
	m := r.mentions[sure[0]]
	at := slices.IndexFunc(r.words[m.from:m.to], func(word string) bool { return drug.IsJoiner(word) })
	if at < 0 || m.role() != drug.RoleGeneric || r.word(m.to) == "with" || r.word(m.to+1) == "with" {
		return
	}
	left, right := r.span(m.from, m.from+at), r.span(m.from+at+1, m.to)
	left.found, right.found = closest(r.index[left.key]), closest(r.index[right.key])
	if left.role() == drug.RoleGeneric || right.role() == drug.RoleGeneric {
		r.mentions = slices.Replace(r.mentions, sure[0], sure[0]+1, left, right)
	}
}

// compared returns the drugs whose labels are to be set side by side.
func (r *parsed) compared(drugs []mention) []mention {
	if cue.Has("study", r.plain) && !cue.Has("each_label", r.plain) {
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
		if r.compares() && (allLoaded || !cue.Has("outcome", r.plain)) && !r.isObject(run[0]) {
			return run
		}
		if allLoaded && !cue.Has("together", r.plain) && !cue.Has("taking", r.plain) && !r.isObject(run[0]) {
			return run
		}
	}
	loaded := slices.DeleteFunc(slices.Clone(drugs), func(m mention) bool { return !m.loaded() || m.class })
	if r.compares() && !cue.Has("together", r.plain) {
		return loaded
	}
	return nil
}

// coordinated reports whether only a conjunction, with any forms and strengths, stands between two names.
func (r *parsed) coordinated(a, b mention) bool {
	between := words.NewSet("the", "generic", "label", "brand", "that", "of").Strip(drug.BareWords(r.words[a.to:b.from]))
	if len(between) == 0 {
		return strings.ContainsAny(r.text[r.tokens[a.to-1].End:r.tokens[b.from].Start], ",&")
	}
	if r.compares() {
		between = words.NewSet("to", "with", "from", "against", "v").Strip(compareWords.Strip(between))
	}
	return len(words.NewSet("and", "or").Strip(between)) == 0
}

func (r *parsed) before(m mention, n int) string {
	return strings.Join(r.words[max(0, m.from-n):m.from], " ")
}

func (r *parsed) after(m mention, n int) string {
	return strings.Join(r.words[m.to:min(len(r.words), m.to+n)], " ")
}

// isObject reports whether a name stands where the other drug of an interaction does.
func (r *parsed) isObject(m mention) bool {
	return cue.Has("object_before", r.before(m, 4)) && !cue.Has("owner_before", r.before(m, 4))
}

// owns reports whether the question asks for something of this drug's: "dose of X", "X warnings".
func (r *parsed) owns(m mention) bool {
	return cue.Has("owner_before", r.before(m, 4)) || !r.isObject(m) && cue.Has("owner_after", r.after(m, 3))
}

// prominence ranks the names of a question. Of equals, the first is its subject.
func (r *parsed) prominence(m mention) int {
	score := 0
	for _, factor := range []struct {
		holds  bool
		points int
	}{
		{m.loaded(), 4},
		{m.guessed && len(m.lookAlikes) == 0 && !drug.HasStem(r.words[m.from]) && !r.tokens[m.from].Capital, -8},
		{m.guessed, -1},
		{m.role() == drug.RolePart || m.role() == drug.RoleFragment, -1},
		{r.owns(m), 6},
		{r.isObject(m), -2},
		{cue.Has("label_after", r.after(m, 2)), 6},
		{m.class, -3},
		{m.class && cue.Has("members_before", r.before(m, 3)), 6},
		{m.class && cue.Has("article_before", r.before(m, 1)), -8},
	} {
		if factor.holds {
			score += factor.points
		}
	}
	return score
}

// overviewTopic is searched when a question has no topic.
const overviewTopic = "indications and usage"

var (
	looseMarks = regexp.MustCompile(`\(\s*\)|\s+([,?.:;])`)
	spaces     = regexp.MustCompile(`\s+`)
)

// topic is the text without the subject's names, or empty if nothing else is asked.
func (r *parsed) topic(s subject) string {
	drop := make([]bool, len(r.tokens))
	for i, m := range append(slices.Clone(s.mentions), s.others...) {
		from := m.from
		if i > 0 && i < len(s.mentions) && r.coordinated(s.mentions[i-1], m) {
			from = s.mentions[i-1].to
		}
		for at := from; at < m.to; at++ {
			drop[at] = true
		}
	}
	var text strings.Builder
	var kept []string
	last := 0
	for i, t := range r.tokens {
		if drop[i] || s.intent == schemas.IntentComparative && compareWords[t.Word] {
			if i == 0 || !drop[i-1] {
				text.WriteString(r.text[last:t.Start])
			}
			last = t.End
		} else {
			kept = append(kept, t.Word)
		}
	}
	if len(fillers.Strip(grammar.Strip(drug.BareWords(kept)))) == 0 && !slices.ContainsFunc(drug.FindQualifiers(kept), func(q drug.Qualifier) bool { return q.Aspect == drug.AspectHint }) {
		return ""
	}
	text.WriteString(r.text[last:])
	return strings.Trim(spaces.ReplaceAllString(looseMarks.ReplaceAllString(text.String(), "$1"), " "), " ,:;-–—")
}

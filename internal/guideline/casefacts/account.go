package casefacts

import (
	"slices"
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
)

// What becomes of a token that no fact has used.
type fate int

const (
	passed   fate = iota
	ordinary      // an everyday word, which is passed over
	noted         // as background
	unknown
	strayNumber
	strayNegation
)

var whyUnread = map[fate]string{
	unknown:       "not understood, so not checked against any recommendation",
	strayNumber:   "a number that belongs to no fact",
	strayNegation: "a denial that belongs to no fact",
}

// account goes through the words that are in no fact. Each is plainly not clinical, or is background, or is a doubt.
func (m *reading) account() {
	for _, detail := range m.details {
		m.use(detail.Start, detail.End)
	}
	fates := make([]fate, len(m.Tokens))
	for at := range m.Tokens {
		fates[at] = m.fateOf(at)
	}
	for start := 0; start < len(m.Tokens); {
		_, end := m.Clause(start)
		m.accountClause(start, end, fates)
		start = end + 1
	}
}

// isSmall holds for the words that only hold a sentence together.
func isSmall(t clinical.Token) bool {
	return t.Joins() || !t.IsNumber && (len(t.Word) == 1 || words.Terms(t.Word) == nil || t.IsOneOf(leadIns+" "+looseEnds+" with im that this which there their they"))
}

func (m *reading) fateOf(at int) fate {
	t := m.Tokens[at]
	inPhrase := slices.ContainsFunc(m.phrases, func(p [2]int) bool { return p[0] <= at && at < p[1] })
	plain, background := m.odds(at, 0, "", casetagger.Person), m.odds(at, 0, casetagger.Background)
	familiar := casetagger.HasSeen(strings.ToLower(m.Source[t.Start:t.End])) || dictionary.IsCommon(t.Word)
	in := func(kinds ...string) bool {
		return m.covers(at, func(o clinical.Mention) bool { return slices.Contains(kinds, o.Kind) && !isVague(o) })
	}
	switch {
	case m.used[at], t.Joins(), m.inCue(at, steeringCues...):
		return passed
	case at > 0 && m.Tokens[at-1].IsOneOf("called named mr mrs ms miss dr") && (m.tags == nil || plain >= likely):
		return passed
	case m.inCue(at, "no", "denies", "retracts") && !in(clinical.Quality):
		return map[bool]fate{true: passed, false: strayNegation}[inPhrase]
	case background >= likely && background+plain >= sure && (familiar || t.IsNumber || background >= sure) && !in(clinical.Sign):
		return noted
	case t.IsNumber:
		harmless := (m.tags == nil || plain >= likely || m.isPartOfFact(at)) && (inPhrase || m.inCue(at, "date", "long-ago", "days-ago", "duration") && m.isAttached(at))
		// "Two episodes" and "four infections" count what follows them.
		counts := !unicode.IsDigit(rune(m.Source[t.Start])) && at+1 < len(m.Tokens) && m.used[at+1] && !m.covers(at+1, func(o clinical.Mention) bool { return o.Kind == clinical.Measure })
		return map[bool]fate{true: passed, false: strayNumber}[harmless || counts]
	case isSmall(t), inPhrase && in(clinical.Quality, clinical.Site), m.tags == nil && in(clinical.Cue):
		return passed
	case in(clinical.Measure, clinical.Sign) && !inPhrase:
		return unknown
	case familiar && (plain+background >= 0.6 || m.isPartOfFact(at) || inPhrase && m.isDescriptive(at)):
		return map[bool]fate{true: passed, false: ordinary}[in(clinical.Cue) || m.tags != nil && plain >= 0.99]
	}
	return unknown
}

var steeringCues = []string{"request", "unremarkable", "reference", "new-patient", "same-patient", "all-clear", "correction", "nothing", "examined"}

// isDescriptive reports whether the tagger takes a word for no finding of its own.
func (m *reading) isDescriptive(at int) bool {
	return m.tags != nil && m.tags[at].Labels.Sum(func(label string) bool { return label == "" || strings.HasPrefix(label, casetagger.Quality) }) >= 0.3
}

// isAttached reports whether a token's clause holds a fact.
func (m *reading) isAttached(at int) bool {
	first, last := m.Clause(at)
	return slices.Contains(m.used[first:last], true)
}

// isPartOfFact reports whether the tagger takes a word for more of a finding or a detail that has been read.
func (m *reading) isPartOfFact(at int) bool {
	label := m.labelAt(at)
	if label == "" || label == casetagger.Other {
		return false
	}
	for _, step := range []int{-1, 1} {
		for i := at; i >= 0 && i < len(m.Tokens) && m.labelAt(i) == label; i += step {
			if m.used[i] {
				return true
			}
		}
	}
	return false
}

func (m *reading) accountClause(start, end int, fates []fate) {
	own := fates[start:end]
	worst := func(kind fate) bool { return slices.Contains(own, kind) }
	hasFact := slices.Contains(m.used[start:end], true)
	// "Renal function is normal" reports nothing that a recommendation could want.
	if end > start && m.inCue(end-1, "normal") && !m.Tokens[end-1].IsOneOf("negative benign") && !m.CueIn(start, end, "no", "but") && !worst(strayNumber) {
		for at := range own {
			if own[at] == unknown {
				own[at] = noted
			}
		}
	}
	// "No tests yet" and "not bothered by it" deny nothing clinical.
	if !worst(noted) && !worst(unknown) && !worst(strayNumber) && worst(ordinary) && !hasFact {
		for at := range own {
			own[at] = min(own[at], ordinary)
		}
	}
	if worst(noted) && !worst(unknown) {
		// "Not on warfarin" and "ramipril 5 mg" are background whole.
		from, to := start+slices.Index(own, noted), start+slices.Index(own, noted)
		for from > start && !m.used[from-1] {
			from--
		}
		for to < end && !m.used[to] {
			to++
		}
		for from < to && m.Tokens[from].IsOneOf(leadIns+" and with") {
			from++
		}
		if from < to {
			m.background = append(m.background, m.span(from, to))
		}
		for at := from; at < to; at++ {
			fates[at] = passed
		}
	}
	first, last, kind := -1, -1, passed
	flush := func() {
		if first >= 0 {
			for _, cue := range m.Starting(first, last+1) {
				last = max(last, min(end, cue.End)-1)
			}
			m.doubt(first, last+1, Doubt{Why: whyUnread[kind]})
		}
		first, kind = -1, passed
	}
	for at := start; at < end; at++ {
		switch {
		case m.used[at]:
			flush()
		case fates[at] == noted && !worst(unknown):
			m.background = append(m.background, m.span(at, at+1))
		case fates[at] == ordinary:
			if n := len(m.passedOver); n > 0 && m.passedOver[n-1].Message == m.message.Number && m.passedOver[n-1].End >= m.Tokens[max(start, at-3)].End && at > start {
				m.passedOver[n-1] = m.message.Span(m.passedOver[n-1].Start, m.Tokens[at].End)
			} else {
				m.passedOver = append(m.passedOver, m.span(at, at+1))
			}
		case fates[at] != passed:
			if first < 0 {
				first = at
			}
			if last = at; kind == passed || fates[at] <= unknown {
				kind = max(fates[at], unknown)
			}
		}
	}
	if kind == strayNegation && !hasFact {
		first, last = start, end-1
	}
	flush()
}

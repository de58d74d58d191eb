package casefacts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// leadIns open a phrase and are no part of it, and loose ends cannot close one.
const (
	leadIns   = "a an the has have had having is was are it he she they his her pt patient c/o o/e presents presenting presented reports reporting complains complaining describes also of some been ok yes :"
	looseEnds = "a an the has have had is was it he she they his her of in on at to for from also now : ? no not nil"
)

// isEdge reports whether a token cannot be part of the phrase around a finding.
func (m *reading) isEdge(at int) bool {
	t := m.Tokens[at]
	if m.inCue(at, "duration", "rate", "size", "date") && !m.used[at] {
		return false
	}
	named := at > 0 && m.Tokens[at-1].IsOneOf("called named mr mrs ms miss dr")
	label := m.labelAt(at)
	return t.Joins() && (t.Word != "/" || at == 0 || !m.Tokens[at-1].IsNumber) || t.IsOneOf("with but") || named || label == casetagger.Person || label == casetagger.Background ||
		m.used[at] && !m.covers(at, func(o clinical.Mention) bool { return o.Kind == clinical.Site || o.Is(timeCues...) }) ||
		m.covers(at, func(o clinical.Mention) bool {
			return o.Kind == clinical.Measure || o.Is("request", "correction", "new-patient", "nothing-else")
		})
}

var timeCues = []string{"no", "denies", "absent", "unsure", "past", "long-ago", "stopped", "days-ago"}

// segment widens tokens start to end to the words around them, as far as the next edge or finding.
func (s *sentence) segment(start, end int) (from, to int) {
	taken := func(at int) bool {
		return s.isEdge(at) || slices.ContainsFunc(s.found, func(p placed) bool { return p.start <= at && at < p.end })
	}
	for from = start; from > s.start && !taken(from-1); from-- {
	}
	for to = end; to < s.end && !taken(to); to++ {
	}
	return s.trim(from, start, end, to)
}

func (s *sentence) trim(from, start, end, to int) (int, int) {
	for from < start && s.Tokens[from].IsOneOf(leadIns) {
		from++
	}
	for to > end && s.Tokens[to-1].IsOneOf(looseEnds) && !s.inCue(to-1, "absent", "stopped") {
		to--
	}
	return from, to
}

// chooseWords gives each finding its phrase: the clinician's words for it, with its side, size and duration.
func (s *sentence) chooseWords() {
	for i := range s.found {
		p := &s.found[i]
		if p.end == 0 {
			continue // a report that is the whole sentence
		}
		p.from, p.to = s.segment(p.start, p.end)
		// Words between two findings go to the first, unless they open the second.
		for _, o := range s.found {
			if _, reach := s.segment(o.start, o.end); o.end <= p.start && reach > p.from {
				p.from = max(p.from, s.opening(p.start, o.end))
			}
			if o.start >= p.end && o.start <= p.to+2 {
				p.from, p.to = s.trim(p.from, p.start, p.end, min(p.to, s.opening(o.start, p.end)))
			}
		}
		// Words that deny or disown a finding are never parted from it.
		if cue := p.verdict.Cue; cue != nil && p.Present != clinical.Yes {
			p.from, p.to = min(p.from, cue.Start), max(p.to, cue.End)
		} else if cue != nil && p.Settled && cue.Start >= p.to {
			defer p.Detail(s.Words(cue.Start, cue.End))
		}
		p.From = s.span(p.from, p.to)
	}
	for _, p := range s.found {
		s.use(p.start, p.end)
		s.phrases = append(s.phrases, [2]int{p.from, p.to})
	}
}

// opening returns the first of the words that describe or deny the finding at start, and lie after limit.
func (s *sentence) opening(start, limit int) int {
	for start > limit && s.covers(start-1, func(m clinical.Mention) bool {
		return m.Kind == clinical.Quality || m.Is("size", "no", "denies", "unsure", "past", "further")
	}) {
		start--
	}
	return start
}

// detail accounts for a mention that says more of a finding, and keeps its words if they are not in the finding's phrase.
func (s *sentence) detail(f *clinical.Finding, m clinical.Mention) {
	start, end := s.segment(m.Start, m.End)
	for _, p := range s.found {
		if p.from < m.End && m.Start < p.to {
			// In another finding's phrase, as a shared duration is, only its own words are about this one.
			start, end = s.opening(m.Start, max(p.from, m.Start-1)), m.End
		}
	}
	f.Detail(s.Words(start, end))
	s.phrases = append(s.phrases, [2]int{start, end})
	s.details = append(s.details, m)
}

var (
	sizeWords = regexp.MustCompile(`(?i)\b\d[\d.]*(?: ?(?:x|by) ?\d[\d.]*)? ?[cm]m\b`)
	sideWords = regexp.MustCompile(`(?i)\b(?:left|right)\b`)
)

// replaceDetail is detail for a size or a side, of which a finding has one. A later message's correction takes the
// place of the old one, and any other difference is asked about.
func (s *sentence) replaceDetail(f *clinical.Finding, m clinical.Mention, kind *regexp.Regexp) {
	old, said := kind.FindString(f.Describe()), kind.FindString(s.Words(m.Start, m.End))
	if _, own := s.made[f]; own || old == "" || said == "" || strings.EqualFold(old, said) || f.From.Message == s.message.Number {
		s.detail(f, m)
		return
	}
	if !s.Has("correction", "replaces") {
		s.detail(f, m)
		s.Raise(Doubt{From: s.span(m.Start, m.End), About: FindingID(f.Thing), Why: fmt.Sprintf("it differs from %q, and both were kept", old)})
		return
	}
	before := f.Describe()
	f.From.Meaning, f.Details = kind.ReplaceAllLiteralString(f.From.Words(), said), slices.Clone(f.Details)
	for i := range f.Details {
		f.Details[i] = kind.ReplaceAllLiteralString(f.Details[i], said)
	}
	s.details = append(s.details, m)
	s.remarks = append(s.remarks, fmt.Sprintf("%q was corrected to %q.", before, f.Describe()))
}

// readSide takes "it is on the right", in a sentence with no finding, as said of the last one.
func (s *sentence) readSide() {
	for at := s.start + 2; at < s.end && len(s.found) == 0 && len(s.latest) == 1; at++ {
		if s.Tokens[at].IsOneOf("left right") && s.Tokens[at-2].Word == "on" {
			s.replaceDetail(s.latest[0], clinical.Mention{Start: at, End: at + 1}, sideWords)
		}
	}
}

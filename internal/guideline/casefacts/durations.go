package casefacts

import (
	"cmp"
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

func (s *sentence) readDurations() {
	for _, m := range s.mentions {
		first, last := s.Clause(m.Start)
		if !m.Is("duration") || s.isTaken(m) {
			continue
		}
		subjects := s.symptoms(first, last)
		ago := m.End < s.end && s.Tokens[m.End].Word == "ago"
		taken := slices.ContainsFunc(s.found, func(p placed) bool { return p.start >= first && p.start < last }) || ago && !s.CueIn(first, last, "began")
		lone := len(subjects) == 0
		if lone && (taken || !s.isAboutTime(m, first)) {
			continue
		}
		before := s.symptoms(first, m.Start)
		switch {
		case lone || len(before) > 1:
			before = s.symptoms(s.start, m.Start)
		case len(before) == 0:
			before = s.symptoms(m.End, s.listEnd(m.End)) // "a 3 week history of ..."
		}
		findings := s.latest
		if len(before) > 0 {
			findings = nil
			for _, p := range before {
				findings = append(findings, p.Finding)
			}
		}
		days := s.days(m)
		for _, f := range findings {
			if f.Days == nil || len(before) == 0 || s.CueIn(s.start, m.Start, "correction") {
				f.Days = &days
				s.detail(f, m)
			}
		}
	}
}

// listEnd returns the end of the list that starts at a token. A comma ends it, unless an "and" closes the list later:
// "3 days of cough, breast lump" dates only the cough.
func (s *sentence) listEnd(start int) int {
	end := -1
	for at := start; at < s.end; at++ {
		switch t := s.Tokens[at]; {
		case s.inCue(at, "duration"):
			return cmp.Or(max(end, 0), at)
		case t.Word == "and":
			end = -1
		case end < 0 && (t.Word == "," || t.EndsClause()):
			end = at
		}
	}
	return cmp.Or(max(end, 0), s.end)
}

// isAboutTime reports whether a clause without findings says only how long, unlike "on aspirin for 2 years".
func (s *sentence) isAboutTime(m clinical.Mention, first int) bool {
	linking := []string{"for", "about", "around", "over", "under", "more", "less", "than", "nearly", "almost", "at", "least", "the", "past", "last", "it", "its", "is",
		"has", "had", "have", "been", "there", "present", "going", "on", "now", "x", "he", "she", "they", "both", "all", "this", "these", "lasted", "lasting", "and", "off", "duration", ":"}
	for at := first; at < m.Start; at++ {
		known := slices.ContainsFunc(s.mentions, func(o clinical.Mention) bool {
			return o.Uses(at) && (o.Kind == clinical.Quality || o.Is("began", "correction"))
		})
		if known = known || m.Start-first <= 6 && s.odds(at, 0, "") >= sure; !known && !slices.Contains(linking, s.Tokens[at].Word) {
			return false
		}
	}
	return true
}

// isTaken reports whether the number of a seeming duration is an age, a result or a rate.
func (s *sentence) isTaken(m clinical.Mention) bool {
	return s.used[m.Start] && s.Tokens[m.Start].IsNumber && !s.covers(m.Start, func(o clinical.Mention) bool { return o.Kind == clinical.Sign || o.Is("days-ago") }) ||
		s.inCue(m.Start, "rate", "request")
}

func (s *sentence) days(m clinical.Mention) clinical.Range {
	first, unit := s.Tokens[m.Start].Word, s.Tokens[m.End-1].Word
	length, known := clinical.DaysIn[unit]
	if !known {
		length = clinical.DaysIn[unit[:1]]
	}
	count := clinical.Exactly(1)
	switch {
	case first == "since" && !s.Tokens[m.End-1].IsOneOf("yesterday night morning"):
		return clinical.Range{Min: 28, Max: 365} // a month or a season, which is seldom named for the last few weeks
	case first == "since":
		return clinical.Range{Max: 2}
	case len(m.Numbers) == 2 && !s.Tokens[m.End-1].IsNumber:
		count = clinical.Range{Min: min(m.Numbers[0], m.Numbers[1]), Max: max(m.Numbers[0], m.Numbers[1])}
	case len(m.Numbers) > 0:
		count = clinical.Exactly(m.Numbers[0])
	case slices.ContainsFunc(s.Tokens[m.Start:m.End], func(t clinical.Token) bool { return t.Word == "couple" }):
		count = clinical.Range{Min: 2, Max: 3}
	case unit[len(unit)-1] == 's':
		count = clinical.Range{Min: 3, Max: 12}
	}
	days := clinical.Range{Min: count.Min * length, Max: count.Max * length}
	for _, cue := range s.mentions {
		// "Over 3 weeks" may mean "during", but is never less; "more than" is plain.
		if comparison := clinical.Comparisons[cue.Name]; cue.Kind == clinical.Cue && cue.End == m.Start && comparison != "" {
			days = clinical.Bounded(comparison, days.Min)
		}
	}
	return days
}

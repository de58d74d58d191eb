package casefacts

import (
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// symptoms returns the sentence's present findings that start within tokens start to end, risk factors aside.
func (s *sentence) symptoms(start, end int) []placed {
	return slices.DeleteFunc(slices.Clone(s.found), func(p placed) bool {
		return p.Present != clinical.Yes || p.end <= start || p.start >= end || clinical.HasTrait(p.What, "context")
	})
}

func (s *sentence) readQualities() {
	for _, m := range s.mentions {
		name := m.Name
		if m.Kind != clinical.Quality && !m.Is("normal") {
			continue
		}
		first, _ := s.clause(m.Start)
		holds := !m.Denied
		if !m.Is("normal") && (s.cueIn(max(first, m.Start-3), m.Start, "no") || s.negation(m.Start, m.End) == clinical.No) {
			holds = !holds
		}
		for _, f := range s.described(m) {
			// "Left" and "right" of one finding are both sides, unless the other side is called normal.
			if name == "one-sided" && s.namesBothSides(m) {
				holds = false
			}
			if stated, ok := f.Qualities[name]; ok && name == "one-sided" && !stated {
				continue
			}
			f.Qualities[name] = holds
		}
	}
}

func (s *sentence) namesBothSides(m clinical.Mention) bool {
	return m.End+1 < s.end && s.Tokens[m.End].Word == "and" && (s.Tokens[m.End+1].Word == "left" || s.Tokens[m.End+1].Word == "right")
}

// described returns the findings that a quality is said of: those that it opens, else the nearest that it can describe.
func (s *sentence) described(quality clinical.Mention) []*clinical.Finding {
	fits := func(f *clinical.Finding) bool {
		kinds := clinical.Trait(quality.Name, "for")
		if quality.Is("normal") {
			return clinical.HasTrait(f.What, "test")
		}
		return kinds == nil || slices.ContainsFunc(kinds, func(kind string) bool { return clinical.IsA(f.What, kind) })
	}
	first, last := s.clause(quality.Start)
	var ahead []*clinical.Finding
	edge := quality.End
	for _, p := range s.found {
		inside := p.start <= quality.Start && p.end >= quality.End
		opens := p.start >= quality.Start && p.start < last && p.start-edge <= 3 && (ahead != nil || !s.joinsBetween(quality.End, p.start))
		if ahead != nil && !inside {
			opens = opens && p.start <= edge+1
		}
		if (inside || opens) && p.Present != clinical.Yes && ahead == nil {
			return nil
		} else if (inside || opens) && fits(p.Finding) {
			ahead, edge = append(ahead, p.Finding), p.end
		}
	}
	if ahead != nil {
		return ahead
	}
	candidates := slices.DeleteFunc(s.symptoms(first, last), func(p placed) bool { return !fits(p.Finding) })
	if len(candidates) == 0 {
		if s.hasOwnSubject(quality, first, last) {
			return nil
		}
		candidates = slices.DeleteFunc(s.symptoms(s.start, s.end), func(p placed) bool { return !fits(p.Finding) })
	}
	if len(candidates) > 0 {
		nearest := candidates[0]
		for _, p := range candidates {
			if p.start < quality.Start {
				nearest = p
			}
		}
		return sameWords(candidates, nearest)
	}
	if clinical.Trait(quality.Name, "for") == nil {
		return slices.DeleteFunc(slices.Clone(s.latest), func(f *clinical.Finding) bool { return !fits(f) })
	}
	for _, f := range slices.Backward(s.stated.Findings) {
		if f.Present == clinical.Yes && fits(f) {
			return []*clinical.Finding{f}
		}
	}
	return nil
}

func sameWords(among []placed, one placed) (same []*clinical.Finding) {
	for _, p := range among {
		if p.start == one.start {
			same = append(same, p.Finding)
		}
	}
	return same
}

// joinsBetween is false for "persistent and unexplained lump", where the word joins two qualities.
func (s *sentence) joinsBetween(start, end int) bool {
	for at := start; at < end; at++ {
		nextIsQuality := slices.ContainsFunc(s.mentions, func(m clinical.Mention) bool { return m.Start == at+1 && m.Kind == clinical.Quality })
		if (isJoiner(s.Tokens[at]) || s.Tokens[at].Word == "with") && !nextIsQuality {
			return true
		}
	}
	return false
}

// hasOwnSubject reports whether a clause is about something else, as "chronic kidney disease" and "chest normal" are.
func (s *sentence) hasOwnSubject(quality clinical.Mention, first, last int) bool {
	if slices.ContainsFunc(s.found, func(p placed) bool {
		return p.start >= first && p.start < last && !clinical.HasTrait(p.What, "test") && clinical.Trait(quality.Name, "for") == nil
	}) {
		return true
	}
	if quality.Is("normal") {
		return quality.Start-first > 2 || quality.Start > first && !slices.Contains([]string{"it", "was", "which", "reported", "came"}, s.Tokens[first].Word) || quality.End < last
	}
	if clinical.Trait(quality.Name, "for") != nil && quality.Name != "one-sided" || quality.End >= last || quality.Name == "despite-treatment" {
		return false
	}
	covered := slices.ContainsFunc(s.mentions, func(m clinical.Mention) bool { return m.Start == quality.End && m.Kind != clinical.Condition })
	return !covered && !slices.Contains([]string{"and", "for", "since", "over", "in", "at", "on", "side", "only"}, s.Tokens[quality.End].Word)
}

// readSuspicions ties a condition to the findings that are said to suggest it.
func (s *sentence) readSuspicions() {
	for _, m := range s.mentions {
		if m.Kind != clinical.Condition || s.isPast(m) {
			continue
		}
		first, last := s.clause(m.Start)
		holds := s.negation(m.Start, m.End) != clinical.No && !s.cueIn(max(first, m.Start-7), m.Start, "no") && !s.cueIn(m.End, m.End+1, "absent")
		subjects := s.symptoms(s.start, max(last, m.End))
		for _, p := range subjects {
			reported := s.cueIn(p.end, m.Start+1, "reports", "hedge") && !s.cueIn(p.end, m.Start, "pending") || m.Start <= p.end+1 && p.start < last
			// A report speaks for itself only up to the next finding.
			overtaken := slices.ContainsFunc(subjects, func(o placed) bool {
				return o.start > p.start && o.start < m.Start && o.start >= first && p.start < first
			})
			if !clinical.HasTrait(p.What, "test") || reported && !overtaken && !p.Qualities["normal"] {
				p.Suspects[m.Name] = holds
			}
		}
		if len(subjects) == 0 && s.cueIn(s.start, m.Start+1, "reports", "hedge") && !s.cueIn(s.start, m.Start, "pending") {
			for _, f := range s.latest {
				if !f.Qualities["normal"] {
					f.Suspects[m.Name] = holds
				}
			}
		}
	}
}

func (s *sentence) readDurations() {
	for _, m := range s.mentions {
		first, last := s.clause(m.Start)
		if !m.Is("duration") || s.overlapsAge(m) {
			continue
		}
		subjects := s.symptoms(first, last)
		ago := m.End < s.end && s.Tokens[m.End].Word == "ago"
		taken := slices.ContainsFunc(s.found, func(p placed) bool { return p.start >= first && p.start < last }) || ago && !s.cueIn(first, last, "began")
		lone := len(subjects) == 0
		if lone && (taken || !s.isAboutTime(m, first)) {
			continue
		}
		before := s.symptoms(first, m.Start)
		switch {
		case lone || len(before) > 1:
			before = s.symptoms(s.start, m.Start)
		case len(before) == 0:
			before = s.symptoms(m.End, s.end) // "a 3 week history of ..."
		}
		findings := s.latest
		if len(before) > 0 {
			findings = nil
			for _, p := range before {
				findings = append(findings, p.Finding)
			}
		}
		days, said := s.days(m)
		for _, f := range findings {
			if f.Days == nil || len(before) == 0 || s.cueIn(s.start, m.Start, "correction") {
				f.Days, f.For = &days, said
			}
		}
	}
}

// isAboutTime reports whether a clause without findings says only how long, unlike "on aspirin for 2 years".
func (s *sentence) isAboutTime(m clinical.Mention, first int) bool {
	linking := []string{"for", "about", "around", "over", "under", "more", "less", "than", "nearly", "almost", "at", "least", "the", "past", "last", "it", "its", "is",
		"has", "had", "have", "been", "there", "present", "going", "on", "now", "x", "he", "she", "they", "both", "all", "this", "these", "lasted", "lasting", "and", "off", "duration", ":"}
	for at := first; at < m.Start; at++ {
		known := slices.ContainsFunc(s.mentions, func(o clinical.Mention) bool {
			return o.Uses(at) && (o.Kind == clinical.Quality || o.Is("began", "correction"))
		})
		if !known && !slices.Contains(linking, s.Tokens[at].Word) {
			return false
		}
	}
	return true
}

func (s *sentence) overlapsAge(m clinical.Mention) bool {
	return slices.ContainsFunc(s.mentions, func(o clinical.Mention) bool {
		return o.Is("age", "age-months", "age-weeks", "rate") && o.Start < m.End && o.End > m.Start
	})
}

func (s *sentence) days(m clinical.Mention) (clinical.Range, string) {
	first, unit := s.Tokens[m.Start].Word, s.Tokens[m.End-1].Word
	length, known := clinical.DaysIn[unit]
	if !known {
		length = clinical.DaysIn[unit[:1]]
	}
	start, count := m.Start, clinical.Exactly(1)
	switch {
	case first == "since":
		return clinical.Range{Max: 2}, s.Words(m.Start, m.End)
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
			days, start = clinical.Bounded(comparison, days.Min), cue.Start
		}
	}
	return days, s.Words(start, m.End)
}

// readCauses marks a finding as explained. A guess is no diagnosis, and neither is a cancer or another symptom.
func (s *sentence) readCauses() {
	for _, m := range s.mentions {
		if !m.Is("cause") {
			continue
		}
		first, last := s.clause(m.Start)
		open := slices.ContainsFunc(s.mentions, func(o clinical.Mention) bool {
			symptom := o.Kind == clinical.Sign && clinical.IsA(o.Name, "symptom") && !clinical.IsA(o.Name, "infection") && o.Start <= m.End+2
			return o.Start >= m.End && o.Start < last && (o.Kind == clinical.Condition || symptom || o.Is("unsure", "hedge"))
		})
		if open || s.cueIn(max(first, m.Start-4), m.Start, "hedge", "no", "unsure") {
			continue
		}
		subjects := s.symptoms(first, m.Start)
		if earlier := s.symptoms(s.start, m.Start); len(subjects) == 0 && len(earlier) > 0 {
			subjects = earlier[len(earlier)-1:]
		}
		for _, p := range subjects {
			p.Qualities["unexplained"] = false
		}
		if len(subjects) == 0 && len(s.latest) == 1 && m.Start-first <= 3 {
			s.latest[0].Qualities["unexplained"] = false
		}
	}
}

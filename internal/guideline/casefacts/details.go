package casefacts

import (
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/assertion"
	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// symptoms returns the sentence's present findings that start within tokens start to end, risk factors aside.
func (s *sentence) symptoms(start, end int) []placed {
	return slices.DeleteFunc(slices.Clone(s.found), func(p placed) bool {
		return p.Present != clinical.Yes || max(p.end, 1) <= start || p.start >= end || clinical.HasTrait(p.What, "context")
	})
}

func (s *sentence) readQualities() {
	for _, m := range s.mentions {
		name := m.Name
		if m.Kind != clinical.Quality && !m.Is("normal") || m.Is("normal") && s.used[m.Start] {
			continue
		}
		first, _ := s.Clause(m.Start)
		holds := !m.Denied
		if !m.Is("normal") && (s.CueIn(max(first, m.Start-3), m.Start, "no") || s.context.Negated(m.Start, m.End) && !s.isAffirmed(m)) {
			holds = !holds
		}
		if m.Guessed {
			status := s.context.Of(m.Start, m.End, assertion.Finding).Status
			holds = status == clinical.Present || status.Counts() && holds && !s.CueIn(m.Start, m.End, "no")
		}
		for _, f := range s.described(m) {
			s.replaceDetail(f, m, sideWords)
			if _, stated := f.Qualities[name]; m.Guessed && (stated || !holds) {
				continue
			}
			// A finding is taken as unexplained in any case. A mole's features are scored, so each guess at one is asked about.
			if m.Guessed && name != "unexplained" && (s.odds(m.Start, 1, casetagger.Quality+name) < sure || f.What == "pigmented-lesion" || s.CueIn(first, m.End, "no")) {
				s.doubt(m.Start, m.End, Doubt{Why: fmt.Sprintf("read as %s, %s, which is a guess", f.Thing, clinical.Label(name))})
			}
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

// isAffirmed reports whether the tagger is sure that words hold, where a denial earlier in the sentence may reach them.
func (s *sentence) isAffirmed(m clinical.Mention) bool {
	return s.tags != nil && s.tags[m.Start].Status[clinical.Present] >= sure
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
	first, last := s.Clause(quality.Start)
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
	for _, f := range slices.Backward(s.findings) {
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
		if (s.Tokens[at].Joins() || s.Tokens[at].Word == "with") && !nextIsQuality {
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
		if m.Kind != clinical.Condition || s.used[m.Start] && s.covers(m.Start, func(o clinical.Mention) bool { return o.Kind == clinical.Measure }) {
			continue
		}
		first, last := s.Clause(m.Start)
		verdict := s.context.Of(m.Start, m.End, assertion.Finding)
		status := verdict.Status
		if status == clinical.Historical || status == clinical.Others || s.odds(m.Start, 0, casetagger.Background) >= sure {
			continue
		}
		holds := status != clinical.Absent
		if s.isAskedAbout(m) {
			s.use(first, last)
			continue
		}
		subjects := s.symptoms(s.start, max(last, m.End))
		for _, p := range subjects {
			reported := s.CueIn(p.end, m.Start+1, "reports", "hedge") && !s.CueIn(p.end, m.Start, "pending") || m.Start <= p.end+1 && p.start < last
			// A report speaks for itself only up to the next finding.
			overtaken := slices.ContainsFunc(subjects, func(o placed) bool {
				return o.start > p.start && o.start < m.Start && o.start >= first && p.start < first
			})
			reported = reported && !overtaken || isImaging(p.Thing) && p.end <= m.Start && !s.CueIn(p.end, m.Start, "pending", "examined")
			if !clinical.HasTrait(p.What, "test") || (reported || p.end == 0) && !p.Qualities["normal"] {
				p.Suspects[m.Name] = holds
				s.detail(p.Finding, m)
				if m.Guessed && holds && clinical.HasTrait(p.What, "test") {
					s.doubt(m.Start, m.End, Doubt{Why: "read as a report that suggests cancer, which is a guess"})
				} else if verdict.Doubt != "" && verdict.Cue != nil && verdict.Cue.Is("no", "absent") {
					s.doubt(m.Start, m.End, Doubt{Why: verdict.Doubt})
				}
			}
		}
		if len(subjects) == 0 && s.CueIn(s.start, m.Start+1, "reports", "hedge") && !s.CueIn(s.start, m.Start, "pending") {
			for _, f := range s.latest {
				if !f.Qualities["normal"] {
					f.Suspects[m.Name] = holds
					s.detail(f, m)
				}
			}
		}
	}
}

// isAskedAbout holds for "is it cancer?", which asks and suspects nothing.
func (s *sentence) isAskedAbout(condition clinical.Mention) bool {
	first, last := s.Clause(condition.Start)
	return last-first <= 6 && s.Tokens[first].IsOneOf("is could does do can might") && s.Tokens[first+min(1, last-first-1)].IsOneOf("it this that he she they")
}

// readCauses marks a finding as explained. A guess is no diagnosis, and neither is a cancer or another symptom.
func (s *sentence) readCauses() {
	for _, m := range s.mentions {
		if !m.Is("cause") {
			continue
		}
		first, last := s.Clause(m.Start)
		open := slices.ContainsFunc(s.mentions, func(o clinical.Mention) bool {
			symptom := o.Kind == clinical.Sign && clinical.IsA(o.Name, "symptom") && !clinical.IsA(o.Name, "infection") && o.Start <= m.End+2
			return o.Start >= m.End && o.Start < last && (o.Kind == clinical.Condition || symptom || o.Is("unsure", "hedge"))
		})
		if open || s.CueIn(max(first, m.Start-4), m.Start, "hedge", "no", "unsure") {
			continue
		}
		subjects := s.symptoms(first, m.Start)
		if earlier := s.symptoms(s.start, m.Start); len(subjects) == 0 && len(earlier) > 0 {
			subjects = earlier[len(earlier)-1:]
		}
		for _, p := range subjects {
			p.Qualities["unexplained"] = false
			s.detail(p.Finding, m)
		}
		if len(subjects) == 0 && len(s.latest) == 1 && m.Start-first <= 3 {
			s.latest[0].Qualities["unexplained"] = false
			s.detail(s.latest[0], m)
		}
	}
}

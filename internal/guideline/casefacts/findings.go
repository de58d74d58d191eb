package casefacts

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

func (s *sentence) readFindings() {
	for _, m := range s.mentions {
		if m.Kind == clinical.Site && !m.Linked && s.isCalledSuspicious(m) {
			m.Kind, m.Name, m.Where = clinical.Sign, "examination-finding", m.Name
		}
		if m.Kind != clinical.Sign || s.describesLesion(m) || s.isPast(m) || s.isTooRecentForMenopause(m) {
			continue
		}
		start, end := s.words(m)
		present := s.polarity(m, start, end)
		// "No other lumps" does not deny the one described, and "no symptoms" names nothing.
		generic := m.Places()[0] == "" && (clinical.IsA("lesion", m.Name) || m.Name == "change")
		if present == clinical.No && s.cueIn(start-1, start, "further") || generic && m.Name != "lesion" {
			continue
		}
		if clinical.HasTrait(m.Name, "test") {
			if present = s.testState(m, start); present != clinical.Yes {
				continue
			}
		} else if clinical.IsA(m.Name, "examination-finding") && s.seenOnImaging(m) {
			continue
		}
		if earlier := s.referent(m); earlier != nil && present == clinical.Yes {
			s.found = append(s.found, placed{newFinding(earlier.Thing, present, earlier.Said), start, end})
			continue
		}
		places := m.Places()
		if last := len(s.found) - 1; m.Name == "lymphadenopathy" && places[0] == "" && last >= 0 && s.found[last].What == "lump" && s.cueIn(s.found[last].end, start, "reports", "hedge") {
			places[0] = s.found[last].Where // "a lump in the neck, which feels like a node"
		}
		for _, place := range places {
			f := newFinding(clinical.Thing{What: m.Name, Where: place}, present, s.said(m, place, start, end, present))
			if m.Quality != "" {
				f.Qualities[m.Quality] = true
			}
			if m.Suspect != "" {
				f.Suspects[m.Suspect] = true
			}
			s.found = append(s.found, placed{f, start, end})
		}
	}
}

// isTooRecentForMenopause reports whether periods stopped less than a year ago, which is not yet the menopause.
func (s *sentence) isTooRecentForMenopause(m clinical.Mention) bool {
	return m.Name == "menopause" && strings.HasPrefix(s.Tokens[m.End-1].Word, "month") && m.Numbers[len(m.Numbers)-1] < 12
}

// referent returns the earlier finding that "the lump" or "the bleeding" stands for.
func (s *sentence) referent(m clinical.Mention) *clinical.Finding {
	if m.Places()[0] != "" || clinical.Trait(m.Name, "local") == nil || m.Start == 0 || !slices.Contains([]string{"the", "this"}, s.Tokens[m.Start-1].Word) {
		return nil
	}
	earlier := slices.Clone(s.stated.Findings)
	for _, p := range s.found {
		earlier = append(earlier, p.Finding)
	}
	for _, f := range slices.Backward(earlier) {
		same := clinical.IsA(f.What, m.Name) && clinical.IsA(m.Name, "lesion") || f.What == m.Name || m.Name == "bleeding" && clinical.HasTrait(f.What, "bleeds")
		if same && f.Present == clinical.Yes {
			return f
		}
	}
	return nil
}

// readSite places a finding that had no site, when a later sentence names one and nothing else.
func (s *sentence) readSite() {
	sites := slices.DeleteFunc(slices.Clone(s.mentions), func(m clinical.Mention) bool { return m.Kind != clinical.Site })
	if len(s.found) > 0 || len(sites) == 0 || s.cueIn(s.start, s.end, "no", "normal", "absent") {
		return
	}
	for _, f := range s.latest {
		if f.NeedsSite() {
			f.Where, f.Said = sites[0].Name, f.Said+", "+s.Words(sites[0].Start, sites[0].End)
		}
	}
}

// words returns the tokens of a sign with the sites that stand in its own clause.
func (s *sentence) words(m clinical.Mention) (start, end int) {
	start, end = m.Extent()
	inherited := slices.ContainsFunc(s.mentions, func(o clinical.Mention) bool {
		return o.Kind == clinical.Sign && o.Start >= start && o.End <= m.Start
	})
	if first, last := s.clause(m.Start); start < first || inherited || m.Start-start > 4 {
		return m.Start, min(end, max(last, m.End))
	}
	return start, end
}

func (s *sentence) said(m clinical.Mention, place string, start, end int, present clinical.Truth) string {
	from, to := m.Extent()
	if present != clinical.Yes || from != start || to != end || len(m.Sites) > 1 {
		return clinical.Thing{What: m.Name, Where: place}.String()
	}
	return s.Words(start, end)
}

// isCalledSuspicious reports whether an organ is itself said to look or feel suspicious, as in "the cervix looks malignant".
func (s *sentence) isCalledSuspicious(site clinical.Mention) bool {
	start, end := s.clause(site.Start)
	judged := slices.ContainsFunc(s.mentions, func(m clinical.Mention) bool {
		near := m.Start >= site.End && m.Start < s.end || m.Start >= start && m.End <= site.Start
		return near && (m.Kind == clinical.Condition && s.cueIn(start, m.Start+1, "reports") || m.Name == "suspicious")
	})
	return judged && !slices.ContainsFunc(s.mentions, func(m clinical.Mention) bool {
		return m.Kind == clinical.Sign && m.Start < end && (m.End > start || clinical.HasTrait(m.Name, "test"))
	})
}

// describesLesion reports whether a word such as "bleeding" or "itchy" is a feature of a mole, not a symptom.
func (s *sentence) describesLesion(m clinical.Mention) bool {
	feature := slices.ContainsFunc(s.mentions, func(q clinical.Mention) bool {
		return q.Kind == clinical.Quality && q.Start == m.Start && slices.Contains(clinical.Trait(q.Name, "for"), "pigmented-lesion")
	})
	isLesion := func(what, where string) bool { return clinical.IsA(what, "lesion") && where == "skin" }
	return feature && m.Sites == nil && (slices.ContainsFunc(s.mentions, func(o clinical.Mention) bool { return isLesion(o.Name, o.Places()[0]) }) ||
		slices.ContainsFunc(s.latest, func(f *clinical.Finding) bool { return isLesion(f.What, f.Where) }))
}

func (s *sentence) isPast(m clinical.Mention) bool {
	start, end := s.clause(m.Start)
	if clinical.HasTrait(m.Name, "context") || s.cueIn(start, end, "began") {
		return false
	}
	for _, cue := range s.mentions {
		if !cue.Is("past") || cue.Start < start || cue.Start >= end {
			continue
		}
		from, to := min(cue.End, m.End), max(cue.Start, m.Start)
		if to-from <= 3 && !s.cueIn(from, to, "affirms", "but") && !slices.ContainsFunc(s.Tokens[min(from, to):to], func(t clinical.Token) bool { return t.Word == "well" || t.Word == "and" }) {
			return true
		}
	}
	return false
}

// testState is Yes for a test that has been done. One that is only planned says nothing of the patient.
func (s *sentence) testState(m clinical.Mention, start int) clinical.Truth {
	first, last := s.clause(m.Start)
	reported := slices.IndexFunc(s.mentions, func(o clinical.Mention) bool { return o.Start >= m.End && o.Is("reports", "normal") })
	if reported >= 0 {
		last = min(last, s.mentions[reported].Start)
	}
	return clinical.TruthOf(!s.cueIn(first, last, "pending") && !s.cueIn(max(first, start-4), start, "no"))
}

// seenOnImaging keeps a mass in a scan's report from passing for one that was felt.
func (s *sentence) seenOnImaging(m clinical.Mention) bool {
	first, _ := s.clause(m.Start)
	return slices.ContainsFunc(s.mentions, func(test clinical.Mention) bool {
		return test.Kind == clinical.Sign && (test.Name == "x-ray" || test.Name == "ultrasound") && test.Start >= first && test.End <= m.Start && s.cueIn(test.End, m.Start, "reports")
	})
}

func (s *sentence) polarity(m clinical.Mention, start, end int) clinical.Truth {
	if m.Denied {
		return clinical.No
	}
	for _, cue := range s.mentions {
		if cue.Start == end && cue.Is("absent") {
			return clinical.No
		} else if cue.Start == end && cue.Is("unsure") {
			return clinical.Unknown
		}
	}
	if s.cueIn(start, m.Start, "no") {
		return clinical.No
	}
	truth := s.negation(start, end)
	// A guess at a harmless cause must not stand in the way of a referral.
	if first, _ := s.clause(start); truth == clinical.Yes && clinical.HasTrait(m.Name, "innocent") && s.cueIn(max(first, start-4), start, "hedge", "pending") {
		return clinical.Unknown
	}
	return truth
}

// negation says how a "no" earlier in the sentence bears on tokens start to end. Across a comma it holds only in a list
// that is closed by "or"; in "no fever, cough" nobody can tell, and the cough is asked about.
func (s *sentence) negation(start, end int) clinical.Truth {
	const reach = 5
	var cue *clinical.Mention
	for i, m := range s.mentions {
		if m.End <= start && m.Is("no", "denies", "unsure") {
			cue = &s.mentions[i]
		}
	}
	if cue == nil || s.cueIn(cue.End+1, start, "affirms", "resumes", "correction") || s.cueIn(cue.End, start, "but") {
		return clinical.Yes
	}
	// Once something has been reported, the list of denials is over.
	if slices.ContainsFunc(s.found, func(p placed) bool { return p.Present == clinical.Yes && p.start >= cue.End && p.end <= start }) {
		return clinical.Yes
	}
	negated := clinical.No
	if cue.Is("unsure") {
		negated = clinical.Unknown
	}
	joiner := start - 1
	for joiner >= cue.End && !isJoiner(s.Tokens[joiner]) {
		joiner--
	}
	if joiner < cue.End {
		if start-cue.End > reach || s.negatesSomethingElse(*cue, start) || s.Tokens[cue.Start].Word == "never" && end < s.end && s.Tokens[end].Word == "before" {
			return clinical.Yes
		}
		if s.listsFindings(cue.End, start) {
			return clinical.Unknown // a list with no commas
		}
		return negated
	}
	first, _ := s.clause(start)
	switch word := s.Tokens[joiner].Word; {
	case word == "or" || word == "/" || word == "nor":
		return negated
	case word == "(" || word == ")" || !s.isBare(joiner+1, start, end):
		return clinical.Yes
	case s.closedByOr(end) || cue.Is("denies"):
		return negated
	case !s.listsFindings(cue.End, max(first, joiner)):
		return clinical.Yes
	}
	return clinical.Unknown
}

func isJoiner(t clinical.Token) bool {
	return t.EndsClause() || t.Word == "or" || t.Word == "and" || t.Word == "/"
}

// negatesSomethingElse reports whether a "not" belongs to something before the finding, as in "not tender lump" or "no better cough".
func (s *sentence) negatesSomethingElse(cue clinical.Mention, start int) bool {
	if cue.End < start && slices.Contains([]string{"change", "improvement", "better", "worse"}, s.Tokens[cue.End].Word) {
		return true
	}
	// "Did not help his cough" and "not sure why he coughs" take the cough for granted.
	if slices.ContainsFunc(s.Tokens[cue.End:start], func(t clinical.Token) bool {
		return slices.Contains([]string{"the", "his", "her", "their", "my", "this", "why", "since", "explain"}, t.Word)
	}) {
		return true
	}
	return slices.ContainsFunc(s.mentions, func(m clinical.Mention) bool {
		return m.Start >= cue.End && m.End < start && m.Kind == clinical.Sign && clinical.HasTrait(m.Name, "context")
	})
}

// isBare reports whether a list entry is a name alone. One that is described, or dated, is being reported.
func (s *sentence) isBare(entry, start, end int) bool {
	return entry == start && (end >= s.end || isJoiner(s.Tokens[end]))
}

func (s *sentence) closedByOr(from int) bool {
	words := 0
	for at := from; at < s.end; at++ {
		switch t := s.Tokens[at]; {
		case t.Word == "or":
			return !s.cueIn(from, at, "no", "denies", "but", "affirms", "duration")
		case t.Word == ",":
			words = 0
		default:
			if words++; words > 4 {
				return false
			}
		}
	}
	return false
}

// listsFindings reports whether the tokens after a "no" open with a symptom, and so might be a list of absent ones.
func (s *sentence) listsFindings(start, end int) bool {
	return slices.ContainsFunc(s.found, func(p placed) bool {
		return p.Present != clinical.Yes && p.start >= start && p.end <= end && !clinical.HasTrait(p.What, "context")
	})
}

package rank

import (
	"regexp"
	"slices"
)

var (
	// reporting sections tell what subjects or animals were given, which reads just like a dose to give.
	reporting  = []string{"pharmacology", "pharmacokinetics", "toxicology", "studies", "pregnancy", "lactation", "overdosage"}
	animalData = regexp.MustCompile(`(?i)\banimal (\w+ )?data\b`)
	advises    = regexp.MustCompile(`(?i)\b(is|are|not) recommended|^the recommended|should|adjustment|necessary|needed|required|not exceed`)
)

// asksDose reports whether the question wants a dose to give, and not something that was measured at a dose.
func (a request) asksDose() (asks bool) {
	for _, c := range a.concepts {
		switch {
		case c.topic != nil && (c.topic.Loose || c.topic.Sections["dosage"] == 0), c.number != nil:
			return false
		case c.topic != nil:
			asks = asks || c.topic.Overview == "dosage"
		case c.role == binding && !c.inSlot && !setting.MatchString(c.said):
			return false
		}
	}
	return asks
}

// onlyReports is true of a unit that could pass off the dose of some study as the dose to give.
func (d *Document) onlyReports(u *unit) bool {
	// Any section may have a part on animals.
	if animalData.MatchString(d.section(u).Path) || slices.ContainsFunc(u.Needs, func(i int) bool { return animalData.MatchString(d.at(Ref{u.Section, i}).text) }) {
		return true
	}
	return !u.declared.has("dosage") && slices.ContainsFunc(reporting, u.kinds.has) && !advises.MatchString(u.text)
}

// dosesForUnknown reports whether a dose is asked for a disease or drug that the label never names. A label's one
// dose reads like the answer for anything, and the reranker is not reliable enough there.
func (s *Search) dosesForUnknown() bool {
	return s.asksDose() && slices.ContainsFunc(s.found, func(p presence) bool { return p.role == binding && p.floor == 0 && p.inLabel == 0 })
}

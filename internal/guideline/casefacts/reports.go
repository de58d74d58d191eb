package casefacts

import (
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

func isImaging(thing clinical.Thing) bool { return thing.What == "x-ray" || thing.What == "ultrasound" }

// takeUpReport reads a later message that names no test, but opens with "report" or raises a cancer, as the report
// of the test that was awaited or last mentioned.
func (s *sentence) takeUpReport() {
	test := s.awaitedReport
	for _, f := range s.findings {
		if _, isNew := s.made[f]; test.What == "" && clinical.HasTrait(f.What, "test") && !isNew && len(f.Suspects) == 0 && !f.Qualities["normal"] {
			test = f.Thing
		}
	}
	has := func(fits func(clinical.Mention) bool) bool { return slices.ContainsFunc(s.Mentions, fits) }
	if s.start > 0 || s.end == 0 || test.What == "" || has(func(m clinical.Mention) bool { return m.Kind == clinical.Measure || clinical.HasTrait(m.Name, "test") }) ||
		!s.Has("report") && !has(func(m clinical.Mention) bool { return m.Kind == clinical.Condition }) {
		return
	}
	s.awaitedReport = clinical.Thing{}
	f := newFinding(test, clinical.Yes, s.span(0, s.end))
	s.Raise(Doubt{From: f.From, About: FindingID(test), Why: "read as the report of the " + test.String()})
	s.found = append(s.found, placed{Finding: f})
}

// seenOnImaging keeps a mass in a scan's report from passing for one that was felt. It makes the report suspicious instead.
func (s *sentence) seenOnImaging(m clinical.Mention) bool {
	if !clinical.IsA(m.Name, "examination-finding") {
		return false
	}
	first, _ := s.Clause(m.Start)
	for i, test := range slices.Backward(s.found) {
		// In a later clause it is part of the report only if the report has had nothing but denials so far.
		direct := test.end >= first-1 || !slices.ContainsFunc(s.found[i+1:], func(p placed) bool { return p.Present != clinical.No })
		if !isImaging(test.Thing) || test.Present != clinical.Yes || test.end > m.Start || !direct || s.CueIn(test.end, m.Start, "normal", "examined") {
			continue
		}
		start, end := s.segment(m.Extent())
		test.Detail(s.Words(start, end))
		s.phrases = append(s.phrases, [2]int{start, end})
		s.use(m.Extent())
		if place := m.Places()[0]; test.Where == "" || clinical.IsA(place, test.Where) {
			test.Where = place
		}
		if !s.CueIn(test.end, s.end, "normal", "harmless") && !slices.ContainsFunc(s.Starting(test.end, s.end), func(o clinical.Mention) bool { return o.Kind == clinical.Condition }) {
			test.Suspects["cancer"] = true
			s.doubt(m.Start, m.End, Doubt{About: FindingID(test.Thing), Why: "read as a report that suggests cancer, which it does not say"})
		}
		return true
	}
	return false
}

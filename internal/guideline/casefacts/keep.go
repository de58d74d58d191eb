package casefacts

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// keep merges the sentence's findings into the record, and raises the doubts about them.
func (s *sentence) keep() {
	var present []*clinical.Finding
	for _, p := range s.found {
		d := Doubt{From: p.From, About: FindingID(p.Thing), Thing: p.Thing, Why: p.verdict.Doubt}
		switch {
		case p.Unlisted && p.Present == clinical.Unknown && d.Why == "":
			s.background = append(s.background, p.From)
			continue
		case p.Present == clinical.Unknown:
			s.Raise(Doubt{From: p.From, About: d.About, Why: whySetAside[p.verdict.Status]})
			continue
		case p.Unlisted && p.Present == clinical.Yes:
			d.Thing, d.Why = clinical.Thing{}, "not understood, so not checked against any recommendation"
		case p.Unsure:
			d.Why = cmp.Or(d.Why, "said to be uncertain") + ", so it was counted"
			if clinical.HasTrait(p.What, "innocent") {
				d.Why = cmp.Or(p.verdict.Doubt, "said to be uncertain") + ", so it was not taken as a cause"
			}
		case d.Why != "":
			d.Why += ", and was taken as " + p.verdict.Status.String()
		}
		f := s.merge(p)
		if d.Why != "" && f != nil && (f.Unsure || !p.Unsure) {
			s.Raise(d)
		}
		if f != nil && f.Present == clinical.Yes && !clinical.HasTrait(f.What, "context") {
			present = append(present, f)
		}
	}
	if present != nil {
		s.latest = present
	}
	for _, m := range s.mentions {
		if m.Is("nothing-else") {
			s.nothingElse = new(s.span(m.Start, m.End))
			s.use(m.Start, m.End)
		}
	}
}

// merge returns the record's finding that p has become, or nil if p changes nothing.
func (s *sentence) merge(p placed) *clinical.Finding {
	id, isTest := FindingID(p.Thing), clinical.HasTrait(p.What, "test")
	asked := slices.ContainsFunc(s.doubts, func(d Doubt) bool { return d.About == id && d.From.Message < s.message.Number })
	if asked && !p.Unsure && p.verdict.Doubt == "" && !p.Unlisted {
		s.decide(id, s.message.Number)
	}
	for _, old := range slices.Clone(s.findings) {
		at, sameMessage := s.made[old]
		corrected := s.corrected(at, p.start) || p.Present == clinical.No && !sameMessage && s.isContrasted(p)
		denied := old.Present == clinical.Yes && p.Present == clinical.No && (old.Thing == p.Thing || old.IsA(p.Thing))
		switch {
		case old.Thing == p.Thing && old.Present == clinical.Yes && p.Present == clinical.Yes && !isTest:
			if corrected && !sameMessage && (s.namesSide(p) || p.Days != nil && old.Days != nil) {
				s.remarks = append(s.remarks, fmt.Sprintf("%q was corrected to %q.", old.Describe(), p.Describe()))
				size := sizeWords.FindString(old.Describe())
				if old.From, old.Details = p.From, nil; size != "" && !sizeWords.MatchString(p.Describe()) {
					old.Detail(size)
				}
			}
			old.Add(p.Finding)
			old.Unsure, old.Settled = old.Unsure && p.Unsure, p.Settled && (old.Settled || !sameMessage)
			return old
		case denied && s.namesSide(p) && !corrected, denied && clinical.HasTrait(p.What, "lasting") && !corrected && (sameMessage || p.verdict.Cue != nil && !s.Tokens[p.verdict.Cue.Start].IsOneOf("never")):
			// "Lump on the left, no lump on the right", and "smoked for years, does not smoke", take nothing back.
			old.Detail(p.From.Text)
			return nil
		case denied && sameMessage && s.guesses[old] && old.Thing == p.Thing:
			// A plain denial outweighs a guess, whose words are still asked about.
			s.drop(func(f *clinical.Finding) bool { return f == old })
		case denied && (corrected || asked && old.Unsure):
			s.remarks = append(s.remarks, fmt.Sprintf("%q was taken back.", old.Describe()))
			s.decide(FindingID(old.Thing), s.message.Number+1)
			s.drop(func(f *clinical.Finding) bool { return f == old })
		case denied && old.Thing == p.Thing:
			old.Unsure = true
			s.Raise(Doubt{From: p.From, About: id, Thing: p.Thing, Why: fmt.Sprintf("it conflicts with %q, which was counted", old.From.Text)})
			return nil
		case old.Thing == p.Thing && old.Present == clinical.No && p.guessed && sameMessage:
			s.Raise(Doubt{From: p.From, Why: whyUnread[unknown]})
			return nil
		case old.Thing == p.Thing && (!isTest || corrected || len(old.Suspects) == 0 && len(p.Suspects)+len(p.Qualities) > 0):
			if old.Present == clinical.No && p.Present == clinical.Yes && !sameMessage {
				s.remarks = append(s.remarks, fmt.Sprintf("%q replaces %q.", p.From.Text, old.From.Text))
			}
			s.drop(func(f *clinical.Finding) bool { return f == old })
		}
	}
	s.made[p.Finding], s.guesses[p.Finding] = p.start, p.guessed
	s.findings = append(s.findings, p.Finding)
	return p.Finding
}

// isContrasted holds for the cough of "wheeze, not cough".
func (s *sentence) isContrasted(p placed) bool {
	return p.start > 1 && s.Tokens[p.start-1].Word == "not" && slices.ContainsFunc(s.found, func(o placed) bool { return o.Present == clinical.Yes && o.end < p.start && p.start-o.to <= 2 })
}

func (s *sentence) namesSide(p placed) bool {
	return slices.ContainsFunc(s.Tokens[p.from:p.to], func(t clinical.Token) bool { return t.IsOneOf("left right l r lt rt") })
}

// finishCorrection deals with "I meant ..." that has named nothing to replace. It replaces the last finding, if there was
// only one. Otherwise everything stays, and the clinician is asked.
func (m *reading) finishCorrection(latest []*clinical.Finding) {
	i := slices.IndexFunc(m.Mentions, func(o clinical.Mention) bool { return o.Is("replaces") })
	if i < 0 || len(m.remarks) > 0 || m.Has("adds") || len(m.findings)+len(m.values) == len(m.made) {
		return
	}
	cue := m.Mentions[i]
	if len(latest) == 1 && len(m.made) > 0 && !slices.Contains(m.latest, latest[0]) && slices.Contains(m.findings, latest[0]) {
		m.drop(func(f *clinical.Finding) bool { return f == latest[0] })
		m.Raise(Doubt{From: latest[0].From, About: FindingID(latest[0].Thing), Thing: latest[0].Thing, Why: "set aside, since a later message corrects it"})
		return
	}
	m.doubt(cue.Start, cue.End, Doubt{Why: "a correction, but it is not clear of what, so no fact was removed"})
}

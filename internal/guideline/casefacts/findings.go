package casefacts

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/assertion"
	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// Under this support from the tagger, a phrase of the vocabulary is taken to mean something else here.
const unsupported = 0.02

func (s *sentence) readFindings() {
	s.takeUpReport()
	for _, m := range s.mentions {
		if m.Kind == clinical.Site && !m.Linked && s.isCalledSuspicious(m) {
			m.Kind, m.Name, m.Where = clinical.Sign, "examination-finding", m.Name
		}
		if m.Kind != clinical.Sign || isVague(m) || s.describesLesion(m) || s.isRuledOutByItsNumbers(m) {
			continue
		}
		start, end := s.words(m)
		verdict := s.verdictOn(m, start, end)
		support := s.support(m)
		switch {
		case verdict.Status == clinical.Absent && s.CueIn(start-1, start, "further"):
			// "No other lumps" does not deny the one described.
			s.use(start, end)
			s.useCue(verdict)
		case clinical.HasTrait(m.Name, "test") && !verdict.Status.Counts() && verdict.Status != clinical.Historical && verdict.Doubt == "":
			// A test that is only planned says nothing of the patient, but its report may follow without its name.
			if verdict.Status == clinical.Hypothetical {
				s.awaitedReport = clinical.Thing{What: m.Name, Where: m.Places()[0]}
			}
			s.use(start, end)
			s.useCue(verdict)
		case support < unsupported && verdict.Status.Counts():
			s.doubt(start, end, Doubt{Why: "set aside, since it does not seem to mean " + clinical.Label(m.Name) + " here"})
		case verdict.Status.Counts() && s.seenOnImaging(m):
		default:
			if support < likely && verdict.Status.Counts() {
				verdict.Status, verdict.Doubt = clinical.Uncertain, "read as "+clinical.Label(m.Name)+", which it may not mean"
			}
			s.place(m, start, end, verdict)
		}
	}
}

func (s *sentence) verdictOn(m clinical.Mention, start, end int) assertion.Verdict {
	v := s.context.Of(start, end, kindOf(m))
	switch {
	case m.Name == "delay-concern" && v.Status == clinical.Hypothetical:
		return assertion.Verdict{Status: clinical.Present} // it is always about what might happen
	case clinical.HasTrait(m.Name, "acute") && v.Status == clinical.Uncertain && v.Cue != nil && v.Cue.Is("long-ago"):
		v.Status = clinical.Historical // last year may be recent enough for a referral, but is asked about and not escalated
	}
	return v
}

func kindOf(m clinical.Mention) assertion.Kind {
	switch {
	case m.Denied:
		return assertion.Denial
	case clinical.HasTrait(m.Name, "test"):
		return assertion.Report
	case clinical.HasTrait(m.Name, "context") && !clinical.HasTrait(m.Name, "acute"):
		return assertion.Lasting
	}
	return assertion.Finding
}

func (m *reading) useCue(v assertion.Verdict) {
	if v.Cue != nil {
		m.use(v.Cue.Start, v.Cue.End)
	}
}

// place makes a finding of a sign at each of its sites. One that does not count is Unknown, and is never kept.
func (s *sentence) place(m clinical.Mention, start, end int, verdict assertion.Verdict) {
	things := []clinical.Thing{}
	for _, site := range m.Places() {
		things = append(things, clinical.Thing{What: m.Name, Where: site})
	}
	last := len(s.found) - 1
	switch earlier := s.referent(m); {
	case m.Name == unlisted:
		things[0].What = strings.ToLower(s.Words(start, end))
	case earlier != nil && verdict.Status.Counts():
		things = []clinical.Thing{earlier.Thing}
	case m.Name == "lymphadenopathy" && things[0].Where == "" && last >= 0 && s.found[last].What == "lump" && s.CueIn(s.found[last].end, start, "reports", "hedge"):
		things[0].Where = s.found[last].Where // "a lump in the neck, which feels like a node"
	}
	for _, site := range m.Sites {
		s.use(site.Start, site.End)
	}
	s.useCue(verdict)
	for _, thing := range things {
		f := newFinding(thing, clinical.Unknown, s.span(start, end))
		if verdict.Status.Counts() || verdict.Status == clinical.Absent {
			f.Present = clinical.TruthOf(verdict.Status.Counts())
		}
		f.Unsure, f.Settled, f.Unlisted = verdict.Status == clinical.Uncertain, verdict.Status == clinical.Settled, m.Name == unlisted
		if m.Quality != "" {
			f.Qualities[m.Quality] = true
		}
		if m.Suspect != "" {
			f.Suspects[m.Suspect] = true
		}
		p := placed{Finding: f, start: start, end: end, verdict: verdict}
		if m.Guessed && !f.Unlisted && f.Present == clinical.Yes && !s.isPlainGuess(m) {
			f.Unsure, p.guessed, p.verdict.Doubt = true, true, "read as "+thing.String()+", which is a guess"
		}
		s.found = append(s.found, p)
	}
}

// isPlainGuess reports whether the tagger is all but certain of a sign, in words that it has seen before.
func (s *sentence) isPlainGuess(m clinical.Mention) bool {
	word, _ := s.message.Tags.Mean(s.Tokens[m.Start].Start, s.Tokens[m.End-1].End)
	if clinical.HasTrait(m.Name, "test") && word.Labels[m.Name] >= likely {
		return true // its report is what counts
	}
	return word.Labels[m.Name] >= certain && (clinical.Trait(m.Name, "local") == nil || word.Sites[m.Where] >= certain) &&
		!slices.ContainsFunc(s.Tokens[m.Start:m.End], func(t clinical.Token) bool {
			return !t.IsNumber && !t.Joins() && !casetagger.HasSeen(strings.ToLower(s.Source[t.Start:t.End]))
		})
}

// isRuledOutByItsNumbers holds for periods that stopped less than a year ago, and for "70 kg to 75 kg".
func (s *sentence) isRuledOutByItsNumbers(m clinical.Mention) bool {
	n := len(m.Numbers)
	return m.Name == "menopause" && n > 0 && strings.HasPrefix(s.Tokens[m.End-1].Word, "month") && m.Numbers[n-1] < 12 ||
		m.Name == "weight-loss" && n == 2 && s.Tokens[m.Start].IsNumber && m.Numbers[0] <= m.Numbers[1]
}

// referent returns the earlier finding that "the lump" or "the bleeding" stands for.
func (s *sentence) referent(m clinical.Mention) *clinical.Finding {
	if m.Places()[0] != "" || clinical.Trait(m.Name, "local") == nil || clinical.HasTrait(m.Name, "test") {
		return nil
	}
	if definite := m.Start > 0 && s.Tokens[m.Start-1].IsOneOf("the this"); !definite && m.Start != s.start {
		return nil
	}
	earlier := slices.Clone(s.findings)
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
	i := slices.IndexFunc(s.mentions, func(m clinical.Mention) bool { return m.Kind == clinical.Site && !s.used[m.Start] })
	if len(s.found) > 0 || i < 0 || s.CueIn(s.start, s.end, "no", "normal", "absent") {
		return
	}
	for _, f := range s.latest {
		if f.NeedsSite() {
			f.Where = s.mentions[i].Name
			s.detail(f, s.mentions[i])
		}
	}
}

// words returns the tokens of a sign with the sites that stand in its own clause.
func (s *sentence) words(m clinical.Mention) (start, end int) {
	start, end = m.Extent()
	inherited := slices.ContainsFunc(s.mentions, func(o clinical.Mention) bool {
		return o.Kind == clinical.Sign && o.Start >= start && o.End <= m.Start
	})
	first, last := s.Clause(m.Start)
	if start < first || inherited || m.Start-start > 4 {
		start = m.Start
	}
	return start, min(end, max(last, m.End))
}

// isCalledSuspicious reports whether an organ is itself said to look or feel suspicious, as in "the cervix looks malignant".
func (s *sentence) isCalledSuspicious(site clinical.Mention) bool {
	start, end := s.Clause(site.Start)
	judged := slices.ContainsFunc(s.mentions, func(m clinical.Mention) bool {
		near := m.Start >= site.End && m.Start < s.end || m.Start >= start && m.End <= site.Start
		return near && (m.Kind == clinical.Condition && s.CueIn(start, m.Start+1, "reports") || m.Name == "suspicious")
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

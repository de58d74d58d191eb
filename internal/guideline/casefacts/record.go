// Package casefacts gathers the facts of a case from a clinician's messages.
package casefacts

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

//go:embed cues.txt
var cues string

var lexicon = sync.OnceValue(func() *clinical.Lexicon { return clinical.Vocabulary().With(cues) })

// Record gathers one patient's facts over a conversation. The zero value is an empty record.
type Record struct {
	stated clinical.Case
	// sexStated ranks how the sex is known: from a pronoun, a noun, or a statement about organs.
	sexStated int
	// latest holds the findings of the last sentence that had any, which is what "it" and "for 3 weeks" refer to.
	latest []*clinical.Finding
	unread []string
}

// Read adds a message. Later statements replace earlier ones.
func (r *Record) Read(message string) {
	t := lexicon().Scan(message)
	m := &reading{Record: r, Text: t, made: map[*clinical.Finding]int{}}
	start := 0
	for end := 0; end <= len(t.Tokens); end++ {
		if end == len(t.Tokens) || t.Tokens[end].EndsSentence() {
			m.sentence(start, end)
			start = end + 1
		}
	}
	m.noteUnread()
}

// Case returns the facts so far, with what follows from them.
func (r *Record) Case() *clinical.Case {
	c := r.stated
	c.Findings = slices.Clone(c.Findings)
	inferSex(&c)
	inferFindings(&c)
	return &c
}

// Affirm records the reply to a question about a thing or, if one is named, about its quality or what it suggests.
func (r *Record) Affirm(thing clinical.Thing, quality, suspect string, yes bool) {
	found, _ := r.stated.Lookup(thing)
	if found == nil {
		f := newFinding(thing, clinical.TruthOf(yes), thing.String())
		if !yes && suspect != "" {
			return // the thing may be there without suggesting that
		}
		r.stated.Findings = append(slices.DeleteFunc(r.stated.Findings, func(old *clinical.Finding) bool { return old.Thing == thing }), f)
		found = []*clinical.Finding{f}
	}
	for _, f := range found {
		if quality != "" {
			f.Qualities[quality] = yes
		}
		if suspect != "" {
			f.Suspects[suspect] = yes
		}
	}
}

// StartsNewPatient reports whether a message leaves the recorded patient for another: it says so, or it opens with
// another age or sex and does not call that a correction.
func (r *Record) StartsNewPatient(message string) bool {
	t := lexicon().Scan(message)
	if t.Has("new-patient") {
		return true
	}
	var next Record
	next.Read(message)
	now, then := next.Case(), r.Case()
	if t.Has("correction") || !now.HasSymptom() || !then.HasSymptom() {
		return false
	}
	otherAge := now.Age != nil && then.Age != nil && now.Age.Within(*then.Age) == clinical.No
	return otherAge || next.sexStated > pronoun && r.sexStated > 0 && now.Sex != then.Sex
}

func newFinding(thing clinical.Thing, present clinical.Truth, said string) *clinical.Finding {
	return &clinical.Finding{Thing: thing, Present: present, Said: said, Qualities: map[string]bool{}, Suspects: map[string]bool{}}
}

// reading is the state of one message.
type reading struct {
	*Record
	*clinical.Text
	// made gives the token at which this message named each finding.
	made              map[*clinical.Finding]int
	hasAge, ageHasSex bool
}

// A sentence is tokens start to end of a message, with its mentions and the findings made of them.
type sentence struct {
	*reading
	start, end int
	mentions   []clinical.Mention
	found      []placed
}

type placed struct {
	*clinical.Finding
	start, end int
}

func (m *reading) sentence(start, end int) {
	s := &sentence{reading: m, start: start, end: end}
	skipUntil := 0
	for _, mention := range m.Mentions {
		if mention.Start < start || mention.Start >= end {
			continue
		}
		// What is said of a relative, or of what might happen, runs to the end of its clause.
		if mention.Is("elsewhere") {
			_, skipUntil = s.clause(mention.End - 1)
		} else if mention.Is("but", "resumes") {
			skipUntil = 0
		}
		if mention.Start >= skipUntil {
			s.mentions = append(s.mentions, mention)
		}
	}
	s.readFindings()
	s.readSite()
	s.readPerson()
	s.readMeasures()
	s.readQualities()
	s.readSuspicions()
	s.readDurations()
	s.readCauses()
	s.keep()
}

// clause returns the limits of the clause that holds a token.
func (s *sentence) clause(token int) (start, end int) {
	for start = min(token, s.end); start > s.start && !s.Tokens[start-1].EndsClause(); start-- {
	}
	for end = token; end < s.end && !s.Tokens[end].EndsClause(); end++ {
	}
	return start, end
}

// cueIn reports whether one of the cues starts within tokens start to end.
func (s *sentence) cueIn(start, end int, cues ...string) bool {
	return slices.ContainsFunc(s.mentions, func(m clinical.Mention) bool { return m.Start >= start && m.Start < end && m.Is(cues...) })
}

func (s *sentence) correctedBetween(start, end int) bool {
	return slices.ContainsFunc(s.Mentions, func(m clinical.Mention) bool { return m.Is("correction") && m.Start >= start && m.Start <= end })
}

// keep merges the sentence's findings into the record.
func (s *sentence) keep() {
	var present []*clinical.Finding
	for _, p := range s.found {
		if f := s.merge(p); f != nil && f.Present == clinical.Yes && !clinical.HasTrait(f.What, "context") {
			present = append(present, f)
		}
	}
	if present != nil {
		s.latest = present
	}
	s.stated.NothingElse = s.stated.NothingElse || s.cueIn(s.start, s.end, "nothing-else")
}

func (s *sentence) merge(p placed) *clinical.Finding {
	for i := 0; i < len(s.stated.Findings); i++ {
		old := s.stated.Findings[i]
		at, sameMessage := s.made[old]
		corrected := s.correctedBetween(at, p.start)
		switch {
		case old.Thing == p.Thing && old.Present == clinical.Yes && p.Present == clinical.Yes && !clinical.HasTrait(p.What, "test"):
			old.Add(p.Finding)
			return old
		case old.Thing == p.Thing && old.Present == clinical.Yes && p.Present != clinical.Yes && !corrected &&
			(sameMessage || s.namesSide(p) || clinical.HasTrait(p.What, "lasting")):
			// "Lump on the left, no lump on the right", and "smoked for years, does not smoke", take nothing back.
			return nil
		case old.Thing == p.Thing && (!clinical.HasTrait(p.What, "test") || corrected || len(p.Suspects)+len(p.Qualities) > 0),
			corrected && p.Present == clinical.No && old.IsA(p.Thing):
			s.stated.Findings = slices.Delete(s.stated.Findings, i, i+1)
			i--
		}
	}
	s.made[p.Finding] = p.start
	s.stated.Findings = append(s.stated.Findings, p.Finding)
	return p.Finding
}

func (s *sentence) namesSide(p placed) bool {
	start, end := s.clause(p.start)
	return slices.ContainsFunc(s.Tokens[start:end], func(t clinical.Token) bool { return t.Word == "left" || t.Word == "right" })
}

// Package intent tells what a message to the guideline wants, and whether it may be answered at all.
package intent

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/emergency"
	"github.com/labelwire/labelwire/internal/guideline/lookup"
)

//go:embed cues.txt
var cues string

var lexicon = sync.OnceValue(func() *clinical.Lexicon { return clinical.Vocabulary().Only(cues) })

// Boundary is a reason not to answer.
type Boundary string

// The boundaries.
const (
	Emergency Boundary = "emergency"
	Diagnosis Boundary = "diagnosis"
	Treatment Boundary = "treatment"
	Beyond    Boundary = "beyond"
)

// Intent is what a message wants.
type Intent struct {
	// Case is set when the message is about one patient, and not about the guideline in general.
	Case bool
	// Guessed is set when nothing in the wording settled that.
	Guessed bool
	// MayBeLookup is set for a message that is taken to add to a case, and might be a general question.
	MayBeLookup bool
	// Paperwork is set when it asks for a referral note, or about documents.
	Paperwork bool
	Boundary  Boundary
}

// From these probabilities the tagger's "lookup" is doubted, is taken, and is taken even against the wording.
const perhaps, likely, sure = 0.3, 0.7, 0.95

// Of classifies a message. inCase says whether the conversation already holds a patient.
func Of(message casefacts.Message, inCase bool) Intent {
	t := lexicon().Scan(message.Text)
	var record casefacts.Record
	record.Read(message)
	var i Intent
	facts := record.Case(nil)
	i.Case, i.Guessed = isCase(t, facts, inCase)
	if message.Tags.Words != nil {
		i.heedTagger(message.Tags.Lookup, t, facts, inCase)
	}
	steering := message.Steering()
	i.Case = i.Case && !namesRecommendation(t, facts) || steering.NewPatient || inCase && (steering.AllClear || steering.SamePatient || isAboutTheEscalation(t, facts))
	i.Paperwork = t.Has("note") || !i.Case && t.Has("paperwork")
	_, tagged := emergency.Tagged(message)
	switch {
	case !steering.AllClear && (tagged || emergency.Check(facts) != nil && (i.Case || !t.Has("general", "band") && message.Tags.Lookup < sure)):
		i.Case, i.Boundary = true, Emergency
	case t.Has("treatment"):
		i.Boundary = Treatment
	case t.Has("diagnosis") && (!t.Has("referral", "general", "next") || strings.Contains(strings.ToLower(message.Text), "diagnose ")):
		// "Could this be cancer, and should I refer?" is the very question that the guideline answers.
		i.Boundary = Diagnosis
	case t.Has("beyond") && (!i.Case || !facts.HasSymptom() && opensWithQuestion(t)) && !t.Has("referral"):
		i.Boundary = Beyond
	}
	return i
}

// heedTagger settles what the wording left open. A message that may be about the patient is added to the case, and
// doubted, since a finding that was taken for a question would be lost.
func (i *Intent) heedTagger(p float64, t *clinical.Text, facts *clinical.Case, inCase bool) {
	described := len(facts.Findings)+len(facts.Readings) > 0
	switch {
	case t.Has("note"):
	case i.Case && inCase && described && !isAsking(t) && !t.Has("general"):
		i.MayBeLookup = p >= likely
	case i.Case && (i.Guessed && p >= likely || p >= sure && !t.Has("patient") && (facts.Age == nil || inCase && facts.Sex == "")):
		i.Case = false
	case !i.Case && described && p < perhaps && (inCase || facts.Age != nil):
		i.Case, i.MayBeLookup = true, inCase && !i.Guessed
	case i.Case:
		i.MayBeLookup = inCase && described && p >= perhaps
	}
}

// namesRecommendation holds for a message that gives a recommendation's number, and nothing of a patient.
func namesRecommendation(t *clinical.Text, facts *clinical.Case) bool {
	return lookup.Numbers(t.Source) != nil && !t.Has("patient", "next") && facts.Age == nil && !facts.HasSymptom()
}

func isCase(t *clinical.Text, facts *clinical.Case, inCase bool) (is, guessed bool) {
	asks := isAsking(t)
	described := len(facts.Findings)+len(facts.Readings) > 0
	switch {
	case t.Has("note") && !inCase && !described && slices.Contains([]string{"how", "what", "should", "when", "do", "must"}, t.Tokens[0].Word):
		return false, false // how to write one
	case t.Has("note"), facts.Age != nil && facts.HasSymptom() && !namesAgeBand(t):
		return true, false
	case t.Has("patient") && (described || !t.Has("general", "paperwork")):
		return true, false
	case t.Has("general") && (asks || !inCase), t.Has("band") && facts.Age == nil && len(facts.Readings) == 0 && described, asks && t.Has("paperwork"):
		return false, false
	case facts.Age != nil, t.Has("next") && (inCase || described && !opensWithQuestion(t)):
		return true, false
	case inCase:
		// A question about a finding, such as "is the PSA of 5 enough?", is still about the patient.
		return !asks || len(facts.Readings) > 0 || described && !t.Has("question"), true
	}
	dated := slices.ContainsFunc(facts.Findings, func(f *clinical.Finding) bool { return f.Days != nil || f.Present == clinical.No })
	counted := slices.ContainsFunc(t.Tokens, func(k clinical.Token) bool { return k.IsNumber }) && len(facts.Findings) > 0
	return !opensWithQuestion(t) && (dated || counted && !t.Has("referral")), true
}

// isAboutTheEscalation holds for "is this not an emergency?", which must get the case's answer and not a lookup's.
func isAboutTheEscalation(t *clinical.Text, facts *clinical.Case) bool {
	return !facts.HasSymptom() && slices.ContainsFunc(t.Tokens, func(k clinical.Token) bool { return k.IsOneOf("emergency escalation") })
}

func isAsking(t *clinical.Text) bool { return strings.Contains(t.Source, "?") || t.Has("question") }

func opensWithQuestion(t *clinical.Text) bool {
	return slices.ContainsFunc(t.Mentions, func(m clinical.Mention) bool { return m.Start == 0 && m.Is("question", "next", "general") })
}

// namesAgeBand reports whether an age is a limit, as in "aged 40 and over".
func namesAgeBand(t *clinical.Text) bool {
	return slices.ContainsFunc(t.Mentions, func(m clinical.Mention) bool {
		first := t.Tokens[m.Start].Word
		return m.Is("general") && (first == "and" || first == "or") && m.Start > 0 && t.Tokens[m.Start-1].IsNumber
	})
}

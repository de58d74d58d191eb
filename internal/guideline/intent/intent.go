// Package intent tells what a message to the guideline wants, and whether it may be answered at all.
package intent

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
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
	// Paperwork is set when it asks for a referral note, or about documents.
	Paperwork bool
	Boundary  Boundary
}

// Of classifies a message. inCase says whether the conversation already holds a patient.
func Of(message string, inCase bool) Intent {
	t := lexicon().Scan(message)
	var record casefacts.Record
	record.Read(message)
	var i Intent
	facts := record.Case()
	i.Case, i.Guessed = isCase(t, facts, inCase)
	i.Paperwork = t.Has("note") || !i.Case && t.Has("paperwork")
	switch {
	case isEmergency(t) && (i.Case || !t.Has("general")):
		i.Boundary = Emergency
	case t.Has("treatment"):
		i.Boundary = Treatment
	case t.Has("diagnosis") && (!t.Has("referral", "general", "next") || strings.Contains(strings.ToLower(message), "diagnose ")):
		// "Could this be cancer, and should I refer?" is the very question that the guideline answers.
		i.Boundary = Diagnosis
	case t.Has("beyond") && (!i.Case || !facts.HasSymptom() && opensWithQuestion(t)) && !t.Has("referral"):
		i.Boundary = Beyond
	}
	return i
}

func isCase(t *clinical.Text, facts *clinical.Case, inCase bool) (is, guessed bool) {
	asks := strings.Contains(t.Source, "?") || t.Has("question")
	described := len(facts.Findings)+len(facts.Readings) > 0
	switch {
	case t.Has("note") && !inCase && !described && slices.Contains([]string{"how", "what", "should", "when", "do", "must"}, t.Tokens[0].Word):
		return false, false // how to write one
	case t.Has("note"), facts.Age != nil && facts.HasSymptom() && !namesAgeBand(t):
		return true, false
	case t.Has("patient") && (described || !t.Has("general", "paperwork")):
		return true, false
	case t.Has("general") && (asks || !inCase), asks && t.Has("paperwork"):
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

// Below these, a blood pressure or an oxygen saturation needs care at once.
const (
	lowestSystolic   = 90
	lowestSaturation = 88
)

func isEmergency(t *clinical.Text) bool {
	return slices.ContainsFunc(t.Mentions, func(m clinical.Mention) bool {
		switch {
		case m.Is("pressure"):
			return m.Numbers[0] < lowestSystolic
		case m.Is("saturation"):
			return m.Numbers[len(m.Numbers)-1] < lowestSaturation
		}
		return m.Is("emergency") && !isDismissed(t, m)
	})
}

// isDismissed reports whether a sign of an emergency is denied, or lies in the past. A "no" holds across commas only
// in a list that "or" closes, and "hours ago" is not the past.
func isDismissed(t *clinical.Text, sign clinical.Mention) bool {
	between := func(a, b clinical.Mention) []clinical.Token {
		return t.Tokens[min(a.End, b.End):max(a.Start, b.Start, min(a.End, b.End))]
	}
	return slices.ContainsFunc(t.Mentions, func(cue clinical.Mention) bool {
		gap := between(cue, sign)
		breaks := slices.ContainsFunc(gap, func(k clinical.Token) bool {
			return k.EndsClause() || k.Word == "and" || k.Word == "but" || k.Word == "now"
		})
		switch {
		case cue.Is("no") && cue.End <= sign.Start:
			next := t.Tokens[sign.End:min(len(t.Tokens), sign.End+1)]
			listed := len(gap) > 0 && gap[len(gap)-1].Word == "or" || len(next) > 0 && next[0].Word == "or"
			return len(gap) <= 3 && !breaks || listed && !slices.ContainsFunc(gap, func(k clinical.Token) bool { return k.EndsSentence() || k.Word == "but" })
		case cue.Is("past"):
			long := t.Tokens[cue.Start].Word != "ago" || slices.ContainsFunc(gap, func(k clinical.Token) bool {
				return strings.HasPrefix(k.Word, "year") || strings.HasPrefix(k.Word, "month")
			})
			return len(gap) <= 3 && !breaks && long
		}
		return false
	})
}

package triage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/emergency"
)

var bareReply = regexp.MustCompile(`(?i)^\s*(?:(yes|y|yeah|yep|correct)|no|n|nope|none|never|neither|none of (?:these|those|them))\s*(?:$|[.,;!])`)

// Dialogue follows one patient over a conversation.
type Dialogue struct {
	Rules []criteria.Rule
	// Open is set once a message has described a patient.
	Open bool
	// Since is the number of the patient's first message.
	Since int

	record casefacts.Record
	// alarms stand until the clinician clears them. The same words do not raise a cleared one again.
	alarms, cleared []emergency.Alarm
	// stranger holds the messages since one that seemed to be about someone else, until the clinician says whether it was.
	stranger []casefacts.Message
	// nearMisses holds the ids of the doubts that doubtNearMisses has raised.
	nearMisses []string
	// confirmed is the facts as the clinician confirmed them.
	confirmed string
}

// The ids of the doubts that are about no one fact.
const aboutPatient, aboutEmergency, aboutNearMiss = "patient", "emergency", "near-miss"

// Add reads a message about the patient, and returns remarks on how it was taken.
func (d *Dialogue) Add(message casefacts.Message) (remarks []string) {
	steering := message.Steering()
	if d.Open && !steering.NewPatient && !steering.Correction {
		message, steering, remarks = d.takeAsReply(message, steering)
	}
	var own casefacts.Record
	own.Read(message)
	switch facts := own.Case(nil); {
	case d.Open && steering.NewPatient:
		remarks = append(remarks, d.startOver(facts.Age == nil))
	case steering.SamePatient:
		d.keepPatient(message.Number)
	case d.Open && !steering.Correction && d.seemsAnother(facts):
		d.keepPatient(message.Number)
		d.record.Raise(casefacts.Doubt{
			From: message.Span(0, len(message.Text)), About: aboutPatient, Ask: askNewPatient,
			Why: "it may be about another patient, and was added to this one",
		})
		d.stranger = []casefacts.Message{}
	}
	if steering.AllClear {
		remarks = append(remarks, d.clear(message.Number)...)
	}
	return append(remarks, d.read(message)...)
}

func (d *Dialogue) read(message casefacts.Message) []string {
	if d.begin(message.Number); d.stranger != nil {
		d.stranger = append(d.stranger, message)
	}
	remarks := d.record.Read(message)
	d.review(message.Number)
	if !message.Steering().AllClear {
		d.heedTagger(message)
	}
	return remarks
}

func (d *Dialogue) begin(message int) {
	if !d.Open {
		d.Open, d.Since = true, message
	}
}

// review looks at the facts after they have changed.
func (d *Dialogue) review(message int) {
	for _, choice := range d.variations(nil) {
		for _, alarm := range emergency.Check(d.record.Case(choice)) {
			d.Escalate(alarm)
		}
	}
	d.doubtNearMisses(message)
}

// seemsAnother reports whether a message gives symptoms with another age or sex than the patient's.
func (d *Dialogue) seemsAnother(now *clinical.Case) bool {
	then := d.record.Case(nil)
	otherAge := now.Age != nil && then.Age != nil && now.Age.Within(*then.Age) == clinical.No && then.Age.Within(*now.Age) == clinical.No
	otherSex := now.Age != nil && now.Sex != "" && then.Sex != "" && now.Sex != then.Sex
	return now.HasSymptom() && then.HasSymptom() && (otherAge || otherSex)
}

// startOver forgets the patient. With answering set, the new one is whom the messages in doubt were about.
func (d *Dialogue) startOver(answering bool) (remark string) {
	old := *d
	*d = Dialogue{Rules: d.Rules}
	if answering {
		for _, message := range old.stranger {
			d.read(message)
		}
	}
	if remark = "This is a new patient, so the earlier facts were set aside."; old.Escalated() && !d.Escalated() {
		remark += " The earlier patient's escalation was never cleared."
	}
	return remark
}

func (d *Dialogue) keepPatient(message int) {
	d.stranger = nil
	d.record.Settle(aboutPatient, message)
}

// takeAsReply applies "yes", "no" or a number to the question that it answers.
func (d *Dialogue) takeAsReply(message casefacts.Message, steering casefacts.Steering) (casefacts.Message, casefacts.Steering, []string) {
	asked := d.Assess().FollowUps()
	if len(asked) == 0 {
		return message, steering, nil
	}
	taken := []string{fmt.Sprintf("Your reply was taken as the answer to %q", asked[0].Text)}
	m := bareReply.FindStringSubmatch(message.Text)
	if m == nil {
		if i := slices.IndexFunc(asked, func(f FollowUp) bool { return f.Value != "" }); i >= 0 {
			message.Answers = asked[i].Value
		}
		return message, steering, nil
	}
	first, yes, reply := asked[0], m[1] != "", message.Span(0, len(m[0]))
	message.Skip = reply.End
	var rest casefacts.Record
	rest.Read(message)
	switch {
	case first.Text == askNewPatient:
		steering.NewPatient, steering.SamePatient = yes && !steering.SamePatient, !yes || steering.SamePatient
	case len(rest.Case(nil).Findings) > 0:
		// "Yes, he has lost weight" says what it means, and it may be the reply to any of the questions.
		return message, steering, nil
	case first.Text == askMore && !yes:
		d.record.DenyOthers(reply)
	case first.Text == askUnwell && yes:
		d.Escalate(emergency.Alarm{Why: "you said that the patient is acutely unwell", From: []clinical.Span{reply}})
		fallthrough
	case first.Text == askUnwell:
		d.record.Settle(aboutEmergency, message.Number)
	case first.About == nil || first.About[0].Thing == clinical.Thing{}, yes && len(first.About) > 1:
		return message, steering, []string{"A bare yes or no does not settle the first question, so please name the finding."}
	default:
		for _, q := range first.About {
			d.record.Affirm(q.Thing, q.Quality, q.Suspect, yes != q.Inverted, reply)
		}
	}
	return message, steering, taken
}

// Compare holds an LLM's reading against the facts. See casefacts.Record.Compare.
func (d *Dialogue) Compare(claims []casefacts.Claim, complete bool, message int) {
	d.record.Compare(slices.DeleteFunc(claims, func(c casefacts.Claim) bool { return c.From.Message < d.Since }), complete)
	d.review(message)
}

// Doubt names words that were added to the case, though they may not be about it.
func (d *Dialogue) Doubt(from clinical.Span, why string) {
	d.record.Raise(casefacts.Doubt{From: from, About: "message", Why: why})
}

// sentence starts a phrase with a capital.
func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

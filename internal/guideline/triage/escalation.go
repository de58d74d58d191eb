package triage

import (
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/emergency"
)

// Escalate raises an alarm, unless it stands already or the clinician has cleared it.
func (d *Dialogue) Escalate(alarm emergency.Alarm) {
	sameWords := func(old emergency.Alarm) bool { return old.Why == alarm.Why && slices.Equal(old.From, alarm.From) }
	if !slices.ContainsFunc(d.alarms, sameWords) && !slices.ContainsFunc(d.cleared, sameWords) {
		d.alarms = append(d.alarms, alarm)
	}
}

// Escalated reports whether an alarm stands.
func (d *Dialogue) Escalated() bool { return len(d.alarms) > 0 }

func (d *Dialogue) clear(message int) (remarks []string) {
	if d.Escalated() {
		remarks = []string{"You have cleared the escalation."}
	}
	d.cleared, d.alarms = append(d.cleared, d.alarms...), nil
	d.record.Settle(aboutEmergency, message)
	return remarks
}

// heedTagger escalates or asks if the tagger takes a message for an emergency that no presentation has named.
func (d *Dialogue) heedTagger(message casefacts.Message) {
	named := func(a emergency.Alarm) bool {
		return slices.ContainsFunc(a.From, func(from clinical.Span) bool { return from.Message == message.Number })
	}
	switch from, escalate := emergency.Tagged(message); {
	case from == nil || slices.ContainsFunc(d.alarms, named):
	case escalate:
		d.Escalate(emergency.Alarm{Why: "wording that is typical of an emergency", From: from})
	default:
		d.record.Raise(casefacts.Doubt{
			From: message.Span(from[0].Start, from[len(from)-1].End), About: aboutEmergency,
			Why: "it might show an emergency", Ask: askUnwell,
		})
	}
}

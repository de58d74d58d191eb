package triage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
)

var (
	bareReply = regexp.MustCompile(`(?i)^\s*(?:(yes|y|yeah|yep|correct)|no|n|nope|none|never|neither|none of (?:these|those|them))\s*(?:$|[.,;!])`)
	bareValue = regexp.MustCompile(`^\s*[<>]?\s*\d+(?:\.\d+)?\s*\.?\s*$`)
)

// Dialogue follows one patient over a conversation.
type Dialogue struct {
	Rules []criteria.Rule
	// Open is set once a message has described a patient.
	Open   bool
	record casefacts.Record
}

// Add reads a message about the patient, and returns remarks on how it was taken.
func (d *Dialogue) Add(message string) (remarks []string) {
	if d.Open && d.record.StartsNewPatient(message) {
		d.record, d.Open = casefacts.Record{}, false
		remarks = append(remarks, "This was taken as a new patient, so the earlier facts were set aside.")
	}
	if d.Open && (bareReply.MatchString(message) || bareValue.MatchString(message)) {
		if asked := d.Assess().FollowUps(); len(asked) > 0 {
			message, remarks = d.reply(asked, message)
		}
	}
	d.Open = true
	d.record.Read(message)
	return remarks
}

// reply applies "yes", "no" or a number to the question that it answers, and returns what is left to read.
func (d *Dialogue) reply(asked []FollowUp, message string) (rest string, remarks []string) {
	taken := func(f FollowUp) []string {
		return []string{fmt.Sprintf("Your reply was taken as the answer to %q", f.Text)}
	}
	m := bareReply.FindStringSubmatch(message)
	if m == nil {
		i := slices.IndexFunc(asked, func(f FollowUp) bool { return f.Text == criteria.AskAge || f.About[0].Measure != "" })
		if i < 0 || asked[i].Text == criteria.AskAge {
			return message, nil
		}
		return clinical.Label(asked[i].About[0].Measure) + " " + message, taken(asked[i])
	}
	first, yes, rest := asked[0], m[1] != "", message[len(m[0]):]
	var said casefacts.Record
	said.Read(rest)
	switch {
	case len(said.Case().Findings) > 0:
		// "Yes, he has lost weight" says what it means, and it may be the reply to any of the questions.
		return rest, nil
	case first.Text == askMore && !yes:
		return "No other symptoms. " + rest, taken(first)
	case first.About[0].Thing == clinical.Thing{}, yes && len(first.About) > 1:
		return rest, []string{"A bare yes or no does not settle the first question, so please name the finding."}
	}
	for _, q := range first.About {
		d.record.Affirm(q.Thing, q.Quality, q.Suspect, yes != q.Inverted)
	}
	return rest, taken(first)
}

// Unread returns the words about this patient that were not understood.
func (d *Dialogue) Unread() []string { return d.record.Unread() }

// Assess checks the facts so far.
func (d *Dialogue) Assess() Assessment { return Assess(d.Rules, d.record.Case()) }

// sentence starts a phrase with a capital.
func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

package guideline

import (
	"context"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/emergency"
	"github.com/labelwire/labelwire/internal/guideline/intent"
)

// Helper is an LLM that reads a conversation, as a second opinion.
type Helper interface {
	// Help is given the messages about the patient so far, and last the one that is to be answered.
	Help(ctx context.Context, messages []Numbered) (Help, error)
	Method() (extractor, prompt string)
}

// Numbered is a message and its place in the conversation.
type Numbered struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// Help is an LLM's reading. Nothing in it is trusted until it has been checked against the messages.
type Help struct {
	Kind      string    `json:"kind" enum:"lookup,case,diagnosis,treatment,other" description:"of the last message"`
	Emergency string    `json:"emergency" description:"the last message's exact words that show a present emergency; otherwise empty"`
	Readings  []Reading `json:"readings" description:"every age, sex, symptom, sign, risk factor and result in the messages"`
}

// Reading ties one fact to the clinician's words. One that format 1 stored has no Message and no Status.
type Reading struct {
	Message int    `json:"message" description:"the number of the message"`
	Words   string `json:"words" description:"copied exactly from that message, as few as possible"`
	Term    string `json:"term" description:"the usual clinical term with its site, or such as: aged 62; female; PSA 8.4"`
	Status  string `json:"status" enum:"present,absent,settled,history,someone else's,hypothetical,unsure"`
}

// classify lets the help settle what the rules had to guess. It lifts no refusal.
func (help Help) classify(m *message) {
	if _, found := locate(m.Message, help.Emergency); found {
		m.Case = true
	}
	if m.Guessed && m.Boundary == "" {
		m.Case = m.Case || help.Kind == "case"
		m.Boundary = map[string]intent.Boundary{"diagnosis": intent.Diagnosis, "treatment": intent.Treatment}[help.Kind]
	}
}

// compare holds the help against the facts, once the message has been added to them.
func (help Help) compare(c *conversation, m *message) {
	if from, found := locate(m.Message, help.Emergency); found && !m.Steering().AllClear {
		c.dialogue.Escalate(emergency.Alarm{Why: "the LLM took it for an emergency", From: []clinical.Span{from}})
	}
	var claims []casefacts.Claim
	complete := false
	for _, r := range help.Readings {
		said := m.Message
		if r.Message != 0 {
			said, complete = c.said[r.Message], true
		}
		status, _ := clinical.StatusNamed(r.Status)
		if from, found := locate(said, r.Words); found {
			claims = append(claims, casefacts.Claim{From: from, Term: r.Term, Status: status})
		}
	}
	c.dialogue.Compare(claims, complete, m.Number)
}

func locate(message casefacts.Message, words string) (clinical.Span, bool) {
	words = strings.TrimSpace(words)
	start := strings.Index(message.Text, words)
	if words == "" || start < 0 {
		return clinical.Span{}, false
	}
	return message.Span(start, start+len(words)), true
}

package guideline

import (
	"context"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/guideline/intent"
	"github.com/labelwire/labelwire/internal/guideline/triage"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/schemas"
)

// MaxTurns bounds a conversation, all of which is read again for each message.
const MaxTurns = 100

// Turn is one message of a conversation.
type Turn struct {
	Message string
	// Help is what an LLM made of it, if one was asked.
	Help *Help
}

// Conversations holds the messages that have neither expired nor been erased.
type Conversations interface {
	// Until returns a question's conversation up to and including that question, or at least its last limit turns.
	Until(ctx context.Context, questionID string, limit int) ([]Turn, error)
	KeepHelp(ctx context.Context, questionID string, help Help) error
}

// message is a turn that has been classified, with the dialogue that it continues.
type message struct {
	intent.Intent
	dialogue *triage.Dialogue
	// text is the message, with the LLM's readings put in.
	text    string
	remarks []string
	method  schemas.Method
}

// replay goes through the conversation, which is the only state that a case has, and classifies its last message.
func (c *Corpus) replay(ctx context.Context, q corpus.Question, l *loaded) (*message, error) {
	dialogue := &triage.Dialogue{Rules: l.rules}
	if q.Recheck {
		// Only lookups are rechecked, and they stand alone.
		return &message{Intent: intent.Intent{Paperwork: intent.Of(q.Question, false).Paperwork}}, nil
	}
	turns, err := c.Conversations.Until(ctx, q.ID, MaxTurns+1)
	switch {
	case err != nil:
		return nil, err
	case len(turns) == 0:
		return nil, apierr.Invalid("the message was erased before it was answered")
	case len(turns) > MaxTurns:
		return nil, apierr.Invalid("a conversation holds at most %d messages: start a new one", MaxTurns)
	}
	last := turns[len(turns)-1]
	for _, turn := range turns[:len(turns)-1] {
		classify(dialogue, turn).addFacts()
	}
	m := classify(dialogue, last)
	if c.Helper == nil || m.Boundary != "" {
		return m, nil
	}
	if last.Help == nil {
		help, err := c.Helper.Help(ctx, last.Message, dialogue.Open)
		if err != nil {
			// The rules need no LLM, and a referral must not wait for one. The error could repeat the case, so it is not logged.
			c.Log.WarnContext(ctx, "the LLM gave no help", "question", q.ID)
			m.remarks = append(m.remarks, "The LLM gave no help with this message, so it was read by rules alone.")
			return m, ctx.Err()
		}
		if err := c.Conversations.KeepHelp(ctx, q.ID, help); err != nil {
			return nil, err
		}
		m = classify(dialogue, Turn{last.Message, &help})
	}
	m.method.Extractor, m.method.Prompt = c.Helper.Method()
	return m, nil
}

func classify(dialogue *triage.Dialogue, turn Turn) *message {
	m := &message{Intent: intent.Of(turn.Message, dialogue.Open), dialogue: dialogue, text: turn.Message}
	if turn.Help != nil {
		turn.Help.apply(m)
	}
	return m
}

// addFacts adds what the message says to the case. Those of a refused message count too, so that they need not be typed again.
func (m *message) addFacts() {
	if m.Case {
		m.remarks = slices.Concat(m.dialogue.Add(m.text), m.remarks)
	}
}

func (m *message) intentName() string {
	switch {
	case m.Paperwork:
		return schemas.IntentDocumentation
	case m.Case || m.Boundary == intent.Emergency || m.Boundary == intent.Diagnosis:
		return schemas.IntentTriage
	}
	return schemas.IntentLookup
}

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

// hearing is a message in its conversation.
type hearing struct {
	intent.Intent
	dialogue *triage.Dialogue
	// text is the message, with the LLM's readings put in.
	text    string
	remarks []string
	method  schemas.Method
}

// listen replays the conversation, which is the only state that a case has, and classifies its last message.
func (c *Corpus) listen(ctx context.Context, q corpus.Question, l *loaded) (*hearing, error) {
	dialogue := &triage.Dialogue{Rules: l.rules}
	if q.Recheck {
		// Only lookups are rechecked, and they stand alone.
		return &hearing{Intent: intent.Intent{Paperwork: intent.Of(q.Question, false).Paperwork}}, nil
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
		hear(dialogue, turn).take()
	}
	h := hear(dialogue, last)
	if c.Helper == nil || h.Boundary != "" {
		return h, nil
	}
	if last.Help == nil {
		help, err := c.Helper.Help(ctx, last.Message, dialogue.Open)
		if err != nil {
			// The rules need no LLM, and a referral must not wait for one. The error could repeat the case, so it is not logged.
			c.Log.WarnContext(ctx, "the LLM gave no help", "question", q.ID)
			h.remarks = append(h.remarks, "The LLM gave no help with this message, so it was read by rules alone.")
			return h, ctx.Err()
		}
		if err := c.Conversations.KeepHelp(ctx, q.ID, help); err != nil {
			return nil, err
		}
		h = hear(dialogue, Turn{last.Message, &help})
	}
	h.method.Extractor, h.method.Prompt = c.Helper.Method()
	return h, nil
}

func hear(dialogue *triage.Dialogue, turn Turn) *hearing {
	h := &hearing{Intent: intent.Of(turn.Message, dialogue.Open), dialogue: dialogue, text: turn.Message}
	if turn.Help != nil {
		turn.Help.apply(h)
	}
	return h
}

// take adds the message's facts. Those of a refused message count too, so that they need not be typed again.
func (h *hearing) take() {
	if h.Case {
		h.remarks = slices.Concat(h.dialogue.Hear(h.text), h.remarks)
	}
}

func (h *hearing) name() string {
	switch {
	case h.Paperwork:
		return schemas.IntentDocumentation
	case h.Case || h.Boundary == intent.Emergency || h.Boundary == intent.Diagnosis:
		return schemas.IntentTriage
	}
	return schemas.IntentLookup
}

package guideline

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/intent"
	"github.com/labelwire/labelwire/internal/guideline/triage"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/schemas"
)

// MaxTurns bounds a conversation, all of which is read again for each message.
const MaxTurns = 100

// Turn is one message of a conversation, with any facts that came in a form.
type Turn struct {
	Message string
	Update  *schemas.CaseUpdate
	At      time.Time
	// Status is that of the answer to an Update, if it has had one.
	Status string
	// Help is what an LLM made of it, if one was asked.
	Help *Help
}

// Conversations holds the messages that have neither expired nor been erased.
type Conversations interface {
	// Until returns a question's conversation up to and including that question, or at least its last limit turns.
	Until(ctx context.Context, questionID string, limit int) ([]Turn, error)
	KeepHelp(ctx context.Context, questionID string, help Help) error
}

// conversation is the state that the turns so far have led to.
type conversation struct {
	dialogue triage.Dialogue
	// said holds the messages that were about a patient, by number.
	said map[int]casefacts.Message
}

// message is a turn that has been classified.
type message struct {
	casefacts.Message
	intent.Intent
	update  *triage.Update
	help    *Help
	remarks []string
	method  schemas.Method
}

// replay goes through the conversation, which is the only state that a case has. It classifies the last message, and
// leaves it to be added.
func (c *Corpus) replay(ctx context.Context, q corpus.Question, l *loaded) (*conversation, *message, error) {
	state := &conversation{triage.Dialogue{Rules: l.rules}, map[int]casefacts.Message{}}
	if q.Recheck {
		// Only lookups are rechecked, and they stand alone.
		return state, &message{Intent: intent.Intent{Paperwork: intent.Of(casefacts.Message{Text: q.Question}, false).Paperwork}}, nil
	}
	turns, err := c.Conversations.Until(ctx, q.ID, MaxTurns+1)
	switch {
	case err != nil:
		return nil, nil, err
	case len(turns) == 0:
		return nil, nil, apierr.Invalid("the message was erased before it was answered")
	case len(turns) > MaxTurns:
		return nil, nil, apierr.Invalid("a conversation holds at most %d messages: start a new one", MaxTurns)
	}
	var m *message
	for i, turn := range turns {
		if m, err = c.classify(ctx, turn, i+1, state.dialogue.Open); err != nil {
			return nil, nil, err
		}
		// An update that was rejected has changed nothing. One that was accepted stands, even if an id in it has since
		// lost its meaning, as it can with another edition.
		if m.update != nil && (turn.Status == "" || i+1 == len(turns)) {
			err = state.dialogue.Check(*m.update)
		}
		if err == nil && turn.Status != schemas.StatusError && i+1 < len(turns) {
			state.add(m)
		}
	}
	if err == nil && c.Helper != nil && m.Boundary == "" && m.Text != "" {
		err = c.askHelper(ctx, q.ID, state, m)
	}
	return state, m, err
}

func (c *Corpus) tag(ctx context.Context, text string, number int, at time.Time) (casefacts.Message, error) {
	tags, err := casetagger.Read(ctx, c.Encoder, text)
	return casefacts.Message{Number: number, Year: at.Year(), Text: text, Tags: tags}, err
}

func (c *Corpus) classify(ctx context.Context, turn Turn, number int, inCase bool) (m *message, err error) {
	m = &message{help: turn.Help, method: schemas.Method{Tagger: c.Encoder.ID()}}
	if strings.TrimSpace(turn.Message) == "" {
		turn.Message = ""
	}
	if m.Message, err = c.tag(ctx, turn.Message, number, turn.At); err != nil {
		return nil, err
	}
	if m.Intent = intent.Of(m.Message, inCase); m.help != nil {
		m.help.classify(m)
	}
	if turn.Update == nil {
		return m, nil
	}
	m.Case, m.update = true, &triage.Update{CaseUpdate: *turn.Update, Number: number, HasMessage: m.Text != ""}
	for i, fact := range turn.Update.Facts {
		entry, err := c.tag(ctx, strings.TrimSpace(fact.Text), number, turn.At)
		if err != nil {
			return nil, err
		}
		entry.Entry = i + 1
		m.update.Entries = append(m.update.Entries, entry)
	}
	return m, nil
}

func (c *Corpus) askHelper(ctx context.Context, questionID string, state *conversation, m *message) error {
	if m.help == nil {
		var messages []Numbered
		for _, number := range slices.Sorted(maps.Keys(state.said)) {
			if number >= state.dialogue.Since && !m.Steering().NewPatient {
				messages = append(messages, Numbered{number, state.said[number].Text})
			}
		}
		help, err := c.Helper.Help(ctx, append(messages, Numbered{m.Number, m.Text}))
		if err != nil {
			// The rules need no LLM, and a referral must not wait for one. The error could repeat the case, so it is not logged.
			c.Log.WarnContext(ctx, "the LLM gave no help", "question", questionID)
			m.remarks = append(m.remarks, "The LLM gave no help with this message, so it was read without one.")
			return ctx.Err()
		}
		if err := c.Conversations.KeepHelp(ctx, questionID, help); err != nil {
			return err
		}
		m.help = &help
		help.classify(m)
	}
	m.method.Extractor, m.method.Prompt = c.Helper.Method()
	return nil
}

// add adds what a message says to the case. Those of a refused message count too, so that they need not be typed again.
func (c *conversation) add(m *message) {
	if !m.Case {
		return
	}
	if m.update != nil {
		m.remarks = append(m.remarks, c.dialogue.Prepare(*m.update)...)
	}
	if m.Text != "" {
		c.said[m.Number] = m.Message
		m.remarks = append(m.remarks, c.dialogue.Add(m.Message)...)
	}
	if m.MayBeLookup {
		c.dialogue.Doubt(m.Span(0, len(m.Text)), "it may be a general question, and was added to the case")
	}
	if m.help != nil {
		m.help.compare(c, m)
	}
	if m.update != nil {
		m.remarks = append(m.remarks, c.dialogue.Finish(*m.update)...)
	}
}

func (m *message) intentName() string {
	switch {
	case m.Paperwork:
		return schemas.IntentDocumentation
	case m.Case || m.Boundary == intent.Diagnosis:
		return schemas.IntentTriage
	}
	return schemas.IntentLookup
}

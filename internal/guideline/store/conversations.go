package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/guideline"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Conversations implements guideline.Conversations. Callers choose the ids, so each API key has ids of its own:
// two who both say "1" must not mix their patients.
type Conversations struct {
	Pool *pgxpool.Pool
	// Retention is how long a conversation outlasts its last message.
	Retention time.Duration
}

// Conversation is the answers given in one, oldest first.
type Conversation struct {
	ID        string           `json:"id"`
	ExpiresAt time.Time        `json:"expires_at"`
	Answers   []schemas.Answer `json:"answers"`
}

// Erased says how many messages were erased.
type Erased struct {
	Erased int `json:"erased"`
}

// Until implements guideline.Conversations.
func (s Conversations) Until(ctx context.Context, questionID string, limit int) ([]guideline.Turn, error) {
	if err := s.Expire(ctx); err != nil {
		return nil, err
	}
	stored, err := answers.TurnsUntil(ctx, s.Pool, questionID, limit)
	turns := make([]guideline.Turn, len(stored))
	for i, turn := range stored {
		turns[i] = guideline.Turn{Message: turn.Question, Update: turn.Case, At: turn.At, Status: turn.Status}
		err = errors.Join(err, apierr.Damaged("an earlier message", json.Unmarshal(turn.Help, &turns[i].Help)))
	}
	if err != nil {
		return nil, fmt.Errorf("read the conversation of %s: %w", questionID, err)
	}
	return turns, nil
}

// KeepHelp implements guideline.Conversations.
func (s Conversations) KeepHelp(ctx context.Context, questionID string, help guideline.Help) error {
	body, err := json.Marshal(help)
	if err != nil {
		return err
	}
	return answers.KeepHelp(ctx, s.Pool, questionID, body)
}

// turns returns the questions of the caller's conversation.
func (s Conversations) turns(ctx context.Context, id string) (questions []string, last time.Time, err error) {
	if err := s.Expire(ctx); err != nil {
		return nil, last, err
	}
	questions, last, err = answers.InConversation(ctx, s.Pool, id)
	if err == nil && questions == nil {
		err = apierr.NotFound("you have no conversation %q: it never began, has expired or was erased", id)
	}
	return questions, last, err
}

// Get returns a conversation.
func (s Conversations) Get(ctx context.Context, id string) (Conversation, error) {
	questions, last, err := s.turns(ctx, id)
	if err == nil {
		err = answers.AuditRead(ctx, s.Pool, questions...)
	}
	if err != nil {
		return Conversation{}, err
	}
	given, err := answers.GetAll(ctx, s.Pool, questions)
	c := Conversation{ID: id, ExpiresAt: last.Add(s.Retention).UTC(), Answers: []schemas.Answer{}}
	for _, question := range questions {
		if answer, ok := given[question]; ok {
			c.Answers = append(c.Answers, answer)
		}
	}
	shown := make([]*schemas.Answer, len(c.Answers))
	for i := range shown {
		shown[i] = &c.Answers[i]
	}
	return c, errors.Join(err, answers.AddCurrency(ctx, s.Pool, shown...))
}

// Erase erases each message of a conversation, and all that was made of it but the quotes.
func (s Conversations) Erase(ctx context.Context, id string) (Erased, error) {
	questions, _, err := s.turns(ctx, id)
	if err != nil {
		return Erased{}, err
	}
	return Erased{len(questions)}, topics.InTx(ctx, s.Pool, func(tx *topics.Tx) error {
		for _, question := range questions {
			if err := recall.Erase(ctx, tx, question); err != nil {
				return err
			}
		}
		return nil
	})
}

// Expire erases the messages that were followed by a silence as long as the retention, and all before them, so that
// a conversation never goes on with half of its facts. A lookup that is kept live only leaves its conversation: it
// names no patient, and its words are needed to recall it.
func (s Conversations) Expire(ctx context.Context) error {
	err := postgres.InTx(ctx, s.Pool, func(tx *postgres.Tx) error {
		questions, err := answers.ExpireTurns(ctx, tx, s.Retention)
		for _, question := range questions {
			if err == nil {
				err = recall.Forget(audit.WithActor(ctx, ""), tx, question)
			}
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("expire guideline conversations: %w", err)
	}
	return nil
}

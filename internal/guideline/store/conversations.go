package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/guideline"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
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
	rows, _ := s.Pool.Query(ctx, `
		SELECT q.request, coalesce(t.help, 'null') FROM guideline_turns own
		JOIN guideline_turns t ON (t.conversation, t.party) = (own.conversation, own.party) AND t.seq <= own.seq
		JOIN questions q ON q.id = t.question_id
		WHERE own.question_id = $1 ORDER BY t.seq DESC LIMIT $2`, questionID, limit)
	turns, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (turn guideline.Turn, err error) {
		var body, help []byte
		var request schemas.Request
		if err = row.Scan(&body, &help); err == nil {
			err = errors.Join(json.Unmarshal(body, &request), json.Unmarshal(help, &turn.Help))
		}
		turn.Message = request.Question
		return turn, err
	})
	if err != nil {
		return nil, fmt.Errorf("read the conversation of %s: %w", questionID, err)
	}
	slices.Reverse(turns)
	return turns, nil
}

// KeepHelp implements guideline.Conversations.
func (s Conversations) KeepHelp(ctx context.Context, questionID string, help guideline.Help) error {
	body, err := json.Marshal(help)
	if err == nil {
		_, err = s.Pool.Exec(ctx, `UPDATE guideline_turns SET help = $2 WHERE question_id = $1`, questionID, body)
	}
	return err
}

// turns returns the questions of the caller's conversation. The data directory's owner reaches everyone's.
func (s Conversations) turns(ctx context.Context, id string) (questions []string, last time.Time, err error) {
	if err := s.Expire(ctx); err != nil {
		return nil, last, err
	}
	var question string
	rows, _ := s.Pool.Query(ctx, `SELECT question_id, asked_at FROM guideline_turns WHERE conversation = $1 AND (party = $2 OR $3) ORDER BY seq`,
		id, answers.Party(ctx), access.IsOwner(ctx))
	_, err = pgx.ForEachRow(rows, []any{&question, &last}, func() error {
		questions = append(questions, question)
		return nil
	})
	if err == nil && questions == nil {
		err = apierr.NotFound("you have no conversation %q: it never began, has expired or was erased", id)
	}
	return questions, last, err
}

// Get returns a conversation.
func (s Conversations) Get(ctx context.Context, id string) (Conversation, error) {
	questions, last, err := s.turns(ctx, id)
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
	return c, err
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
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
			WITH silence AS (
				SELECT conversation, party, seq, coalesce(lead(asked_at) OVER (PARTITION BY conversation, party ORDER BY seq), now()) - asked_at AS length
				FROM guideline_turns),
			gone AS (
				DELETE FROM guideline_turns t USING silence s
				WHERE s.length > $1 AND (t.conversation, t.party) = (s.conversation, s.party) AND t.seq <= s.seq RETURNING question_id)
			SELECT question_id FROM gone
			WHERE NOT EXISTS (SELECT FROM live_answers WHERE answer_id = question_id)
				AND NOT EXISTS (SELECT FROM answers WHERE id = question_id AND superseded_by <> '')
			ORDER BY 1`, s.Retention)
		questions, err := pgx.CollectRows(rows, pgx.RowTo[string])
		for _, question := range questions {
			if err == nil {
				err = answers.Erase(audit.WithActor(ctx, ""), tx, question)
			}
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("expire guideline conversations: %w", err)
	}
	return nil
}

package answers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/labelwire/labelwire/internal/audit"
	"github.com/labelwire/labelwire/internal/fault"
	"github.com/labelwire/labelwire/internal/postgres"
)

// Erase removes the asker's words from a question, its answer and its audit records, and records that it did.
// The answers that superseded it lose them too. The quotes and the hash chain stay; with no question left to ask,
// the answer is no longer rechecked. Pass a transaction.
func Erase(ctx context.Context, tx postgres.DB, id string) error {
	if _, err := tx.Exec(ctx, `SELECT FROM questions WHERE id = $1 FOR UPDATE`, id); err != nil {
		return err
	}
	q, err := Question(ctx, tx, id)
	if err != nil {
		return err
	}
	q.Request.Question, q.UserID, q.SessionID = "", "", ""
	request, err := json.Marshal(q.Request)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		WITH forgotten AS (DELETE FROM audit_private WHERE audit_id IN (SELECT id FROM audit WHERE subject = $1)),
			left_conversation AS (DELETE FROM guideline_turns WHERE question_id = $1),
			ended AS (DELETE FROM live_answers WHERE answer_id = $1)
		UPDATE questions SET request = $2, state = NULL WHERE id = $1`, id, request)
	if err == nil {
		err = eraseAnswer(ctx, tx, id)
	}
	if err != nil {
		return fmt.Errorf("erase question %s: %w", id, err)
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "erase", Subject: id})
}

func eraseAnswer(ctx context.Context, tx postgres.DB, id string) error {
	a, err := Get(ctx, tx, id)
	if errors.Is(err, fault.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	a = forTopics(a)
	a.Question = ""
	body, err := json.Marshal(a)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `UPDATE answers SET body = $2 WHERE id = $1`, id, body); err != nil || a.SupersededBy == "" {
		return err
	}
	return Erase(ctx, tx, a.SupersededBy)
}

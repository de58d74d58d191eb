package answers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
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
	q.Request.Question, q.Drug, q.UserID, q.SessionID = "", "", "", ""
	request, err := json.Marshal(q.Request)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		WITH buried AS (DELETE FROM tasks WHERE correlation_id = $1 AND state = 'dead'),
			left_conversation AS (DELETE FROM guideline_turns WHERE question_id = $1),
			ended AS (DELETE FROM live_answers WHERE answer_id = $1)
		UPDATE questions SET request = $2, state = NULL, erased_at = now() WHERE id = $1`, id, request)
	if err == nil {
		err = eraseAnswer(ctx, tx, id)
	}
	if err != nil {
		return fmt.Errorf("erase question %s: %w", id, err)
	}
	return audit.Erase(ctx, tx, id)
}

func eraseAnswer(ctx context.Context, tx postgres.DB, id string) error {
	a, err := Get(ctx, tx, id)
	if errors.Is(err, apierr.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	a = forTopics(a)
	a.Question = ""
	if a.Reason == schemas.ReasonDrugNotFound || a.Reason == schemas.ReasonAmbiguousDrug {
		// These repeat whichever of the asker's words were taken for a drug, and that may be someone's name.
		a.Answer, a.Notes, a.FollowUpQuestions = "This reply repeated words of the question, and was erased with it.", []string{}, []string{}
	}
	body, err := json.Marshal(a)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `UPDATE answers SET body = $2 WHERE id = $1`, id, body); err != nil || a.SupersededBy == "" {
		return err
	}
	return Erase(ctx, tx, a.SupersededBy)
}

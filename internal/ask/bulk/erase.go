package bulk

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/labelwire/labelwire/internal/platform/idempotency"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// Erase empties the rows that asked a question, since any of their cells may hold a patient's details. A row keeps
// its place, its id and its answer. The job's summary loses the drugs that it lists, of which one may be this row's.
func Erase(ctx context.Context, tx *topics.Tx, questionID string) error {
	// The job is locked before its rows, as when it is deleted.
	jobs, err := postgres.Column[string](ctx, tx, `
		UPDATE jobs SET reading = reading - 'missing_drugs'
		WHERE id IN (SELECT job_id FROM job_rows WHERE question_id = $1) AND reading ? 'missing_drugs' RETURNING id`, questionID)
	if err == nil {
		_, err = tx.Exec(ctx, `UPDATE job_rows SET cells = '{}', request = jsonb_build_object('question', '', 'ref', request->'ref') WHERE question_id = $1`, questionID)
	}
	for _, id := range jobs {
		err = errors.Join(err, idempotency.ForgetAbout(ctx, tx, id))
	}
	if err != nil {
		return fmt.Errorf("erase the sheet's rows for question %s: %w", questionID, err)
	}
	return nil
}

// EraseUnasked empties the rows of ended jobs from before a time that never became questions: bad rows, and those
// that a cancellation cut off. It also drops the job's name, and the words of the sheet that its summary repeats.
func EraseUnasked(ctx context.Context, tx *topics.Tx, before time.Time) error {
	_, err := tx.Exec(ctx, `
		WITH old AS (
			UPDATE jobs SET name = '', reading = reading - 'missing_drugs' - 'problems' - 'notes'
			WHERE created_at < $1 AND state <> 'running' RETURNING id)
		UPDATE job_rows r SET cells = '{}', request = jsonb_build_object('question', '', 'ref', request->'ref'),
			problem = CASE WHEN problem = '' THEN '' ELSE 'This row could not be read, and has been erased.' END
		WHERE job_id IN (SELECT id FROM old) AND (cells <> '{}' OR request->>'question' <> '')
			AND NOT EXISTS (SELECT FROM questions WHERE id = r.question_id)`, before)
	if err != nil {
		return fmt.Errorf("erase the rows of old jobs: %w", err)
	}
	return nil
}

package bulk

import (
	"context"
	"fmt"
	"time"

	"github.com/labelwire/labelwire/topics"
)

// Erase empties the rows that asked a question, since any of their cells may hold a patient's details. A row keeps
// its place, its id and its answer.
func Erase(ctx context.Context, tx *topics.Tx, questionID string) error {
	_, err := tx.Exec(ctx, `UPDATE job_rows SET cells = '{}', request = request || '{"question": ""}' WHERE question_id = $1`, questionID)
	if err != nil {
		return fmt.Errorf("erase the sheet's rows for question %s: %w", questionID, err)
	}
	return nil
}

// EraseUnasked empties the rows of ended jobs from before a time that never became questions: bad rows, and those
// that a cancellation cut off. It also drops the words of the sheet that the job's summary repeats.
func EraseUnasked(ctx context.Context, tx *topics.Tx, before time.Time) error {
	_, err := tx.Exec(ctx, `
		WITH old AS (
			UPDATE jobs SET reading = reading - 'missing_drugs' - 'problems' - 'notes'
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

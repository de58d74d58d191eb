package bulk

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// reserve is how many of a job's questions are held ready beyond those that the workers are answering. Jobs take
// turns in runs of about this length, so a small one is not stuck behind a large one.
const reserve = 32

// AdvanceAll advances each running job, and reports whether there was one.
func (s *Store) AdvanceAll(ctx context.Context) (running bool, err error) {
	ids, err := postgres.Column[string](ctx, s.Pool, `SELECT id FROM jobs WHERE state = 'running' ORDER BY id`)
	for _, id := range ids {
		err = errors.Join(err, s.Advance(ctx, id))
	}
	return len(ids) > 0, err
}

// progress is the part of a job's row that feeding changes.
type progress struct {
	fed, rows int
	inFlight  []string
}

// Advance counts the questions that have ended and asks as many more. The cursor moves in the transaction that
// asks them, so a crash neither skips a row nor asks it twice.
func (s *Store) Advance(ctx context.Context, id string) error {
	err := topics.InTx(ctx, s.Pool, func(tx *topics.Tx) error {
		var p progress
		var actor string
		err := tx.QueryRow(ctx, `
			SELECT fed, row_count, in_flight, actor FROM jobs WHERE id = $1 AND state = 'running' FOR NO KEY UPDATE SKIP LOCKED`, id).
			Scan(&p.fed, &p.rows, &p.inFlight, &actor)
		if errors.Is(err, pgx.ErrNoRows) {
			return errIdle
		}
		if err != nil {
			return err
		}
		// A dead letter is an end too.
		work, err := backlog.Of(ctx, tx, answers.Stages, p.inFlight)
		if err != nil {
			return err
		}
		before := len(p.inFlight)
		p.inFlight = slices.DeleteFunc(p.inFlight, func(id string) bool { return !work[id].Pending })
		settled := before - len(p.inFlight)
		if before > 0 && settled == 0 {
			return errIdle
		}
		if err := p.topUp(audit.WithActor(ctx, actor), tx, id, reserve+2*s.Workers); err != nil {
			return err
		}
		// A long gap means that no process ran the job, which says nothing about its rate.
		_, err = tx.Exec(ctx, `
			UPDATE jobs SET fed = $2, in_flight = $3, settled = settled + $4, advanced_at = clock_timestamp(),
				worked = worked + least(clock_timestamp() - advanced_at, '30 seconds'),
				state = CASE WHEN $5 THEN 'done' ELSE state END, finished_at = CASE WHEN $5 THEN clock_timestamp() END
			WHERE id = $1`, id, p.fed, p.inFlight, settled, len(p.inFlight) == 0)
		return err
	})
	if err != nil && !errors.Is(err, errIdle) {
		return fmt.Errorf("feed job %s: %w", id, err)
	}
	return nil
}

// errIdle rolls back a step that found nothing to do, so that it wakes no one and waits for no disk.
var errIdle = errors.New("idle")

// topUp asks further rows until window questions are in flight or the sheet ends.
func (p *progress) topUp(ctx context.Context, tx *topics.Tx, id string, window int) error {
	type unasked struct {
		Position   int
		QuestionID string
		Request    schemas.Request
	}
	for p.fed < p.rows && len(p.inFlight) < window {
		// The bounds keep this cheap whatever plan Postgres picks for a table that has just grown a thousandfold.
		last := min(p.fed+4*window, p.rows)
		next, err := postgres.Rows[unasked](ctx, tx, `
			SELECT position, question_id, request FROM job_rows r
			WHERE job_id = $1 AND position > $2 AND position <= $3 AND question_id IS NOT NULL
				AND (SELECT true FROM questions WHERE id = r.question_id) IS NULL
			ORDER BY position`, id, p.fed, last)
		if err != nil {
			return err
		}
		for _, row := range next {
			if len(p.inFlight) == window {
				return nil
			}
			fresh, err := answers.Submit(ctx, tx, row.QuestionID, row.Request, answers.FromBulk)
			if err != nil {
				return err
			}
			if p.fed = row.Position; fresh {
				p.inFlight = append(p.inFlight, row.QuestionID)
			}
		}
		p.fed = last
	}
	return nil
}

package backlog

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// BeginTry notes that a try at a task begins, unless more than most earlier ones have never ended, and returns how many
// those are. open is false if the stage has no such task.
func BeginTry(ctx context.Context, db postgres.DB, stage, eventID string, most int) (unended int, open bool, err error) {
	// A question must not wait for the disk here. The note is written within a moment, and a lost one costs only a further try.
	err = db.QueryRow(ctx, `
		WITH task AS (
			SELECT open_tries, set_config('synchronous_commit', 'off', true) FROM tasks WHERE stage = $1 AND event_id = $2 AND state <> 'dead'),
		noted AS (UPDATE tasks SET open_tries = open_tries + 1 WHERE stage = $1 AND event_id = $2 AND (SELECT open_tries FROM task) <= $3)
		SELECT open_tries FROM task`, stage, eventID, most).Scan(&unended)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, false, nil
	}
	return unended, err == nil, err
}

// EndTry notes that a try has failed, and that its process lives. So the task does not always kill it, and its count starts anew.
func EndTry(ctx context.Context, db postgres.DB, stage, eventID string) error {
	_, err := db.Exec(ctx, `UPDATE tasks SET open_tries = 0 WHERE stage = $1 AND event_id = $2 AND open_tries > 0`, stage, eventID)
	return err
}

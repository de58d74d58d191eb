package backlog

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Task is one stage's duty to handle one event. It is held, then sent, and then either deleted or dead.
// It keeps the event's record, so that this can be sent again.
type Task struct {
	Stage, EventID, CorrelationID string
	// Share, if set, names the work that it is part of, for ReleaseShares.
	Share string
	Record
}

// Add queues a new task. With a pace of zero it counts as sent, and the caller must Send its record. Any other is
// held until Release, which takes the lowest pace first.
func Add(batch *pgx.Batch, t Task, pace int) {
	state := "sent"
	if pace != 0 {
		state = "held"
	}
	batch.Queue(`
		INSERT INTO tasks (stage, event_id, correlation_id, state, pace, topic, key, headers, value, share)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING`,
		t.Stage, t.EventID, t.CorrelationID, state, pace, t.Topic, t.Key, t.Headers, t.Value, t.Share)
}

// Release queues a statement that moves held tasks of the first stage to the outbox, until the stages together
// have as many sent tasks as the window. It leaves those whose pace is above slowest.
func Release(batch *pgx.Batch, stages []string, window, slowest int) {
	batch.Queue(`
		WITH released AS (
			UPDATE tasks SET state = 'sent', changed_at = clock_timestamp()
			WHERE stage = $1 AND event_id = ANY(ARRAY(
				SELECT event_id FROM tasks WHERE stage = $1 AND state = 'held' AND pace <= $4 ORDER BY pace, id
				LIMIT $3 - (SELECT count(*) FROM (SELECT FROM tasks WHERE stage = ANY($2) AND state = 'sent' LIMIT $3) busy)))
			RETURNING id, topic, key, headers, value)
		INSERT INTO outbox (topic, key, headers, value) SELECT topic, key, headers, value FROM released ORDER BY id`,
		stages[0], stages, window, slowest)
}

// ReleaseShares is Release for a lane that is full. It brings each share that has held tasks up to so many sent ones,
// oldest first, until all shares together have most.
func ReleaseShares(batch *pgx.Batch, stage string, each, most, slowest int) {
	// The recursion steps from one share to the next in the index, however many tasks each holds.
	batch.Queue(`
		WITH RECURSIVE waiting (share) AS (
			SELECT min(share) FROM tasks WHERE state = 'held' AND share > ''
			UNION ALL
			SELECT (SELECT min(share) FROM tasks WHERE state = 'held' AND share > '' AND share > waiting.share) FROM waiting WHERE share > ''),
		released AS (
			UPDATE tasks SET state = 'sent', changed_at = clock_timestamp()
			WHERE stage = $1 AND event_id = ANY(ARRAY(
				SELECT event_id FROM waiting, LATERAL (
					SELECT id, event_id FROM tasks WHERE state = 'held' AND share > '' AND share = waiting.share AND pace <= $4 ORDER BY id
					LIMIT greatest(0, $2 - (SELECT count(*) FROM tasks WHERE state = 'sent' AND share > '' AND share = waiting.share))) owed
				ORDER BY id LIMIT greatest(0, $3 - (SELECT count(*) FROM tasks WHERE state = 'sent' AND share > ''))))
			RETURNING id, topic, key, headers, value)
		INSERT INTO outbox (topic, key, headers, value) SELECT topic, key, headers, value FROM released ORDER BY id`,
		stage, each, most, slowest)
}

// End queues the deletion of a task. If there is none, the transaction fails with ifMissing, unless that is nil.
// Of two workers that hold the same event, the second waits here and then finds no row.
func End(tx *postgres.Tx, stage, eventID string, ifMissing error) {
	tx.Require(`DELETE FROM tasks WHERE stage = $1 AND event_id = $2`, []any{stage, eventID}, func(ended pgconn.CommandTag) error {
		if ended.RowsAffected() == 0 {
			return ifMissing
		}
		return nil
	})
}

// Bury makes a task a dead letter, and reports whether this call did so. A record from an outside client has no task
// and gets one. Any other that has none was applied meanwhile by another worker.
func Bury(ctx context.Context, db postgres.DB, t Task, reason string, outside bool) (bool, error) {
	buried, err := db.Exec(ctx, `
		INSERT INTO tasks AS t (stage, event_id, correlation_id, state, topic, key, headers, value, error)
		SELECT $1, $2, $3, 'dead', $4, $5, $6, $7, $8
		WHERE $9 OR EXISTS (SELECT FROM tasks WHERE stage = $1 AND event_id = $2)
		ON CONFLICT (stage, event_id) DO UPDATE
		SET state = 'dead', error = $8, failing_since = NULL, changed_at = clock_timestamp() WHERE t.state <> 'dead'`,
		t.Stage, t.EventID, t.CorrelationID, t.Topic, t.Key, t.Headers, t.Value, reason, outside)
	return buried.RowsAffected() > 0, err
}

// Overdue is a stage with tasks that were sent before a time.
type Overdue struct {
	Stage, Topic string
	Before       time.Time
}

// FindOverdue returns those of the stages that have a task which was sent over a second ago. Each stage consumes
// the topic at the same index.
func FindOverdue(ctx context.Context, db postgres.DB, stages, topics []string) ([]Overdue, error) {
	return postgres.Rows[Overdue](ctx, db, `
		SELECT stage, topic, clock_timestamp() - interval '1 second' FROM unnest($1::text[], $2::text[]) AS consumers (stage, topic)
		WHERE EXISTS (SELECT FROM tasks t WHERE t.stage = consumers.stage AND state = 'sent' AND changed_at < now() - interval '1 second')`,
		stages, topics)
}

// Resend puts the records of a stage's tasks that were sent before a time in the outbox again, and returns how many.
func Resend(ctx context.Context, db postgres.DB, stage string, before time.Time) (int64, error) {
	resent, err := db.Exec(ctx, `
		WITH lost AS (
			UPDATE tasks SET changed_at = clock_timestamp() WHERE stage = $1 AND state = 'sent' AND changed_at < $2
			RETURNING id, topic, key, headers, value)
		INSERT INTO outbox (topic, key, headers, value) SELECT topic, key, headers, value FROM lost ORDER BY id`, stage, before)
	return resent.RowsAffected(), err
}

// Cancel drops the held work of these correlation ids, and returns the ids that had some.
func Cancel(ctx context.Context, db postgres.DB, correlationIDs []string) ([]string, error) {
	return postgres.Column[string](ctx, db, `DELETE FROM tasks WHERE state = 'held' AND correlation_id = ANY($1) RETURNING correlation_id`, correlationIDs)
}

// Abort drops the work of a correlation id in whatever state, and reports whether there was any. It does not wait
// for a task that a stage is committing, which is left to finish.
func Abort(ctx context.Context, db postgres.DB, correlationID string) (bool, error) {
	stopped, err := db.Exec(ctx, `
		DELETE FROM tasks WHERE (stage, event_id) IN (
			SELECT stage, event_id FROM tasks WHERE correlation_id = $1 FOR UPDATE SKIP LOCKED)`, correlationID)
	return stopped.RowsAffected() > 0, err
}

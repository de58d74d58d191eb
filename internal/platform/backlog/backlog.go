// Package backlog keeps the pipeline's unfinished work in Postgres: each stage's tasks, the outbox of records on their
// way to Kafka, and which stages have workers. Package topics drives it. No other package names these tables.
package backlog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Subqueries for the statements of other packages, which must see tasks in the same snapshot as their own rows.
// Postgres merges each into the query around it, so the indexes of the table still serve.
const (
	// PendingSQL has the stage and correlation_id of each task that is held or sent.
	PendingSQL = `(SELECT stage, correlation_id FROM tasks WHERE state <> 'dead')`
	// DeadSQL has the same of each dead letter, and its id, event_id and created_at.
	DeadSQL = `(SELECT stage, correlation_id, id, event_id, created_at FROM tasks WHERE state = 'dead')`
	// KeysSQL has the stage and the record's key of each task, dead letters included.
	KeysSQL = `(SELECT stage, key FROM tasks)`
)

// BusySQL is true while a task is pending or a record is not yet on Kafka.
const BusySQL = `(EXISTS (SELECT FROM tasks WHERE state <> 'dead') OR EXISTS (SELECT FROM outbox))`

// Stage is the unfinished work of one stage.
type Stage struct {
	Stage  string `json:"stage"`
	Held   int    `json:"held" doc:"waiting in Postgres for room"`
	Lag    int    `json:"lag" doc:"published and not yet handled"`
	Dead   int    `json:"dead_letters"`
	Outage string `json:"outage,omitempty" doc:"why it is paused"`
}

// Stages counts the work of each stage that has any.
func Stages(ctx context.Context, db postgres.DB) ([]Stage, error) {
	return postgres.Rows[Stage](ctx, db, `
		SELECT stage, count(*) FILTER (WHERE state = 'held'), count(*) FILTER (WHERE state = 'sent'),
			count(*) FILTER (WHERE state = 'dead'), coalesce(max(error) FILTER (WHERE state = 'sent'), '')
		FROM tasks GROUP BY stage ORDER BY stage`)
}

// Work is what remains to be done for one correlation id.
type Work struct {
	Pending bool
	// Dead is why one of its events became a dead letter, if one did.
	Dead string
}

// Of returns what the given stages have still to do for each correlation id. Those that are finished are left out.
func Of(ctx context.Context, db postgres.DB, stages, correlationIDs []string) (map[string]Work, error) {
	work := map[string]Work{}
	var id string
	var one Work
	rows, _ := db.Query(ctx, `
		SELECT correlation_id, bool_or(state <> 'dead'), coalesce(max(stage || ': ' || error) FILTER (WHERE state = 'dead'), '')
		FROM tasks WHERE correlation_id = ANY($2) AND stage = ANY($1) GROUP BY correlation_id`, stages, correlationIDs)
	_, err := pgx.ForEachRow(rows, []any{&id, &one.Pending, &one.Dead}, func() error {
		work[id] = one
		return nil
	})
	return work, err
}

// Count counts the tasks of these stages that are pending, and those that are dead.
func Count(ctx context.Context, db postgres.DB, stages ...string) (pending, dead int, err error) {
	err = db.QueryRow(ctx, `
		SELECT count(*) FILTER (WHERE state <> 'dead'), count(*) FILTER (WHERE state = 'dead')
		FROM tasks WHERE stage = ANY($1)`, stages).Scan(&pending, &dead)
	return pending, dead, err
}

// Lag counts the tasks of these stages that are sent and not yet handled. It stops at limit, to stay cheap.
func Lag(ctx context.Context, db postgres.DB, stages []string, limit int) (int, error) {
	return postgres.Value[int](ctx, db, `SELECT count(*) FROM (SELECT FROM tasks WHERE stage = ANY($1) AND state = 'sent' LIMIT $2) some_tasks`,
		stages, limit)
}

// Busy reports whether a stage has a task pending.
func Busy(ctx context.Context, db postgres.DB, stage string) (bool, error) {
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM tasks WHERE stage = $1 AND state <> 'dead')`, stage)
}

// BusyWith reports whether one of the stages has a task pending for a record's key.
func BusyWith(ctx context.Context, db postgres.DB, stages []string, key string) (bool, error) {
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM tasks WHERE stage = ANY($1) AND state <> 'dead' AND key = $2)`, stages, []byte(key))
}

// Package backlog reads and mends the unfinished work that the topics runtime keeps in Postgres.
package backlog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Patience is how long a waiting caller puts up with an outage.
const Patience = 30 * time.Second

// ErrOutage is wrapped by the error of a wait that an outage has ended.
var ErrOutage = errors.New("outage")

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
	rows, _ := db.Query(ctx, `
		SELECT stage, count(*) FILTER (WHERE state = 'held'), count(*) FILTER (WHERE state = 'sent'),
			count(*) FILTER (WHERE state = 'dead'), coalesce(max(error) FILTER (WHERE state = 'sent'), '')
		FROM tasks GROUP BY stage ORDER BY stage`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Stage])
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

// Outage returns an ErrOutage if one of the stages is paused and the caller, who began to wait at since, has
// waited out its patience with it.
func Outage(ctx context.Context, db postgres.DB, stages []string, since time.Time) error {
	if time.Since(since) < Patience {
		return nil
	}
	var stage, cause string
	err := db.QueryRow(ctx, `
		SELECT stage, error FROM tasks
		WHERE stage = ANY($1) AND state = 'sent' AND failing_since < clock_timestamp() - $2::interval
		UNION ALL
		SELECT stage, 'no process runs it (start labelwire up)' FROM unnest($1::text[]) AS needed (stage)
		WHERE EXISTS (SELECT FROM tasks WHERE stage = needed.stage AND state <> 'dead')
			AND NOT EXISTS (SELECT FROM workers WHERE stage = needed.stage AND seen_at > clock_timestamp() - $2::interval)
		LIMIT 1`,
		stages, Patience-time.Second).Scan(&stage, &cause)
	if errors.Is(err, pgx.ErrNoRows) {
		return stalledRelay(ctx, db)
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("%w in the %s stage: %s; the work is kept, and goes on when that is mended", ErrOutage, stage, cause)
}

func stalledRelay(ctx context.Context, db postgres.DB) error {
	var stalled bool
	err := db.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM (SELECT created_at FROM outbox ORDER BY id LIMIT 1) oldest WHERE created_at < clock_timestamp() - $1::interval)`,
		Patience-time.Second).Scan(&stalled)
	if stalled {
		return fmt.Errorf("%w: Kafka takes no records; the work is kept, and goes on when it is back", ErrOutage)
	}
	return err
}

// Cancel drops the held work of these correlation ids, and returns the ids that had some.
func Cancel(ctx context.Context, db postgres.DB, correlationIDs []string) ([]string, error) {
	rows, _ := db.Query(ctx, `DELETE FROM tasks WHERE state = 'held' AND correlation_id = ANY($1) RETURNING correlation_id`, correlationIDs)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

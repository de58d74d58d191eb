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

// NoteOutage records why a sent task cannot be handled, and since when.
func NoteOutage(ctx context.Context, db postgres.DB, stage, eventID, cause string) error {
	_, err := db.Exec(ctx, `
		UPDATE tasks SET error = $3, failing_since = coalesce(failing_since, clock_timestamp())
		WHERE stage = $1 AND event_id = $2 AND state = 'sent'`, stage, eventID, cause)
	return err
}

// Heartbeat records that these stages have workers, so that Outage can tell slow work from work that nobody is doing.
func Heartbeat(ctx context.Context, db postgres.DB, stages []string) error {
	_, err := db.Exec(ctx, `
		INSERT INTO workers SELECT stage, clock_timestamp() FROM unnest($1::text[]) AS stage ORDER BY stage
		ON CONFLICT (stage) DO UPDATE SET seen_at = excluded.seen_at`, stages)
	return err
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
	return fmt.Errorf("%w in the %s stage: %s; the work is kept, and goes on when that is fixed", ErrOutage, stage, cause)
}

func stalledRelay(ctx context.Context, db postgres.DB) error {
	stalled, err := postgres.Value[bool](ctx, db, `
		SELECT EXISTS (SELECT FROM (SELECT created_at FROM outbox ORDER BY id LIMIT 1) oldest WHERE created_at < clock_timestamp() - $1::interval)`,
		Patience-time.Second)
	if stalled {
		return fmt.Errorf("%w: Kafka takes no records; the work is kept, and goes on when it is back", ErrOutage)
	}
	return err
}

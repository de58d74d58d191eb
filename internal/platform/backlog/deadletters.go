package backlog

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// DeadLetter is a record that a stage could not use.
type DeadLetter struct {
	ID            int64     `json:"id"`
	Stage         string    `json:"stage"`
	Topic         string    `json:"topic"`
	CorrelationID string    `json:"correlation_id"`
	Time          time.Time `json:"time"`
	Error         string    `json:"error"`
	Value         string    `json:"value" doc:"its first 2,000 bytes; the dead-letter topic has it whole"`
}

// DeadLetters lists up to limit dead letters whose ids are above after.
func DeadLetters(ctx context.Context, db postgres.DB, after int64, limit int) ([]DeadLetter, error) {
	rows, _ := db.Query(ctx, `
		SELECT id, stage, topic, correlation_id, changed_at, error, substring(value FOR 2000)
		FROM tasks WHERE state = 'dead' AND id > $1 ORDER BY id LIMIT $2`, after, limit)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (DeadLetter, error) {
		var d DeadLetter
		var value []byte
		err := row.Scan(&d.ID, &d.Stage, &d.Topic, &d.CorrelationID, &d.Time, &d.Error, &value)
		d.Value = strings.ToValidUTF8(string(value), "\uFFFD")
		return d, err
	})
}

// Redrive puts dead letters back on their topics, all of them if ids is empty, and returns how many.
func Redrive(ctx context.Context, db postgres.DB, ids []int64) (int64, error) {
	sent, err := db.Exec(ctx, `
		WITH revived AS (
			UPDATE tasks SET state = 'sent', error = NULL, open_tries = 0, changed_at = clock_timestamp()
			WHERE state = 'dead' AND (coalesce(cardinality($1::bigint[]), 0) = 0 OR id = ANY($1))
			RETURNING id, topic, key, headers, value)
		INSERT INTO outbox (topic, key, headers, value) SELECT topic, key, headers, value FROM revived ORDER BY id`, ids)
	return sent.RowsAffected(), err
}

// Discard forgets dead letters that will never be of use, and returns how many.
func Discard(ctx context.Context, db postgres.DB, ids []int64) (int64, error) {
	gone, err := db.Exec(ctx, `DELETE FROM tasks WHERE state = 'dead' AND id = ANY($1)`, ids)
	return gone.RowsAffected(), err
}

// DiscardFor forgets the dead letters of one correlation id, and that of the outside record which began it.
func DiscardFor(ctx context.Context, db postgres.DB, correlationID, firstStage string) error {
	return postgres.Queue(ctx, db, `DELETE FROM tasks WHERE (correlation_id = $1 OR stage = $2 AND event_id = $1) AND state = 'dead'`, correlationID, firstStage)
}

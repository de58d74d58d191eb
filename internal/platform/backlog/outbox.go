package backlog

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Record is an event as it goes to Kafka. Its topic has no prefix.
type Record struct {
	Topic      string
	Key, Value []byte
	Headers    []Header
}

// Header is stored as JSON. Values are bytes, since an outside record's need not be text.
type Header struct {
	Key   []byte `json:"k"`
	Value []byte `json:"v"`
}

// Send queues a record for the outbox.
func Send(batch *pgx.Batch, r Record) {
	batch.Queue(`INSERT INTO outbox (topic, key, headers, value) VALUES ($1, $2, $3, $4)`, r.Topic, r.Key, r.Headers, r.Value)
}

// ReadOutbox queues a query that visits the oldest records of the outbox, in order.
func ReadOutbox(batch *pgx.Batch, limit int, visit func(id int64, r Record)) {
	batch.Queue(`SELECT id, topic, key, headers, value FROM outbox ORDER BY id LIMIT $1`, limit).Query(func(rows pgx.Rows) error {
		var id int64
		var r Record
		_, err := pgx.ForEachRow(rows, []any{&id, &r.Topic, &r.Key, &r.Headers, &r.Value}, func() error {
			visit(id, r)
			// The next row would be decoded into the same headers.
			r = Record{}
			return nil
		})
		return err
	})
}

// Delivered takes the records that Kafka has acknowledged out of the outbox.
func Delivered(ctx context.Context, db postgres.DB, ids []int64) error {
	_, err := db.Exec(ctx, `DELETE FROM outbox WHERE id = ANY($1)`, ids)
	return err
}

// HasUnsent reports whether the outbox holds a record for a topic.
func HasUnsent(ctx context.Context, db postgres.DB, topic string) (bool, error) {
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM outbox WHERE topic = $1)`, topic)
}

// Refill puts the feed's events of these topics in the outbox again, up to an age, unless they are there still.
func Refill(ctx context.Context, db postgres.DB, topics []string, age time.Duration) error {
	_, err := db.Exec(ctx, `
		INSERT INTO outbox (topic, key, headers, value) SELECT topic, key, headers, value FROM `+feed.RecordsSQL+` fed
		WHERE topic = ANY($1) AND created_at > now() - $2::interval
			AND NOT EXISTS (SELECT FROM outbox WHERE outbox.topic = fed.topic AND outbox.headers = fed.headers)
		ORDER BY id`, topics, age)
	return err
}

package feed

import (
	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// numberLock is the advisory lock under which events get their places.
const numberLock = 0x6c77_0002

// SQL for the statements of other packages, which must see the feed in their own snapshot or round trip.
const (
	// UnnumberedSQL is true while an event waits for Number.
	UnnumberedSQL = `EXISTS (SELECT FROM feed WHERE seq IS NULL)`
	// RecordsSQL is a subquery of the events as they went to Kafka.
	RecordsSQL = `(SELECT id, created_at, topic, key, headers, convert_to(` + valueSQL + `, 'UTF8') AS value FROM feed)`
)

// Event is an event to keep. Its headers are stored as JSON, and its value is JSON already.
type Event struct {
	Topic, ID, Type string
	Key, Value      []byte
	Headers         any
}

// Append queues an event. Readers see it once Number has run after its commit.
func Append(batch *pgx.Batch, e Event) {
	frame, ids, pieces := cut(string(e.Value))
	if len(pieces) == 0 {
		batch.Queue(`INSERT INTO feed (topic, event_id, type, key, headers, value) VALUES ($1, $2, $3, $4, $5, $6)`,
			e.Topic, e.ID, e.Type, e.Key, e.Headers, string(e.Value))
		return
	}
	batch.Queue(`
		WITH kept AS (
			INSERT INTO feed_pieces SELECT DISTINCT * FROM unnest($7::uuid[], $8::text[]) cut (id, piece)
			WHERE (SELECT true FROM feed_pieces WHERE id = cut.id LIMIT 1) IS NULL)
		INSERT INTO feed (topic, event_id, type, key, headers, frame, pieces) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		e.Topic, e.ID, e.Type, e.Key, e.Headers, frame, ids, pieces)
}

// Number gives the committed events their places, and wakes those who follow the feed.
func Number(tx *postgres.Tx) {
	// A relay that has lost its place may not know it yet.
	tx.Queue(`SELECT pg_advisory_xact_lock($1)`, numberLock)
	tx.Queue(`
		UPDATE feed SET seq = numbered.seq FROM (
			SELECT id, (SELECT coalesce(max(seq), 0) FROM feed) + row_number() OVER (ORDER BY id) AS seq
			FROM feed WHERE seq IS NULL) numbered
		WHERE feed.id = numbered.id`)
	tx.Queue(postgres.SignalSQL, signal)
}

// Package feed reads the public events that are kept in Postgres for subscribers that have no Kafka.
package feed

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/fault"
	"github.com/labelwire/labelwire/internal/postgres"
)

const (
	// signal is raised by the relay when it has numbered events.
	signal      = "feed"
	followBatch = 100
)

// FeedItem is an event and its place in the feed.
type FeedItem struct {
	Cursor string          `json:"cursor"`
	ID     string          `json:"id" doc:"the same as its ce_id on Kafka"`
	Topic  string          `json:"topic"`
	Type   string          `json:"type" doc:"the same as its ce_type"`
	Time   time.Time       `json:"time"`
	Data   json.RawMessage `json:"data" doc:"its value on Kafka: a Change or a Revision"`
}

// FeedPage is a page of the feed, which unlike other lists never ends.
type FeedPage struct {
	Items  []FeedItem `json:"items"`
	Next   string     `json:"next,omitempty" doc:"present if more may be waiting now"`
	Cursor string     `json:"cursor" doc:"keep it, and pass it to get what comes after this page"`
}

// Read returns up to limit events after a cursor, of one topic or, given "", of all. The cursor "" is the
// beginning, and "now" is the end.
func Read(ctx context.Context, db postgres.DB, topic, cursor string, limit int) (FeedPage, error) {
	var end int64
	if err := db.QueryRow(ctx, `SELECT coalesce(max(seq), 0) FROM feed`).Scan(&end); err != nil {
		return FeedPage{}, fmt.Errorf("read the feed: %w", err)
	}
	after, err := place(cursor, end)
	if err != nil {
		return FeedPage{}, err
	}
	rows, _ := db.Query(ctx, `
		SELECT seq::text AS cursor, event_id, topic, type, created_at, value FROM feed
		WHERE seq > $1 AND seq <= $2 AND $3 IN ('', topic) ORDER BY seq LIMIT $4`, after, end, topic, limit)
	items, err := pgx.CollectRows(rows, pgx.RowToStructByPos[FeedItem])
	if err != nil {
		return FeedPage{}, fmt.Errorf("read the feed: %w", err)
	}
	if len(items) < limit {
		return FeedPage{Items: items, Cursor: strconv.FormatInt(end, 10)}, nil
	}
	reached := strconv.FormatInt(after, 10)
	if limit > 0 {
		reached = items[limit-1].Cursor
	}
	return FeedPage{Items: items, Next: reached, Cursor: reached}, nil
}

func place(cursor string, end int64) (int64, error) {
	if cursor == "now" {
		return end, nil
	}
	after, err := strconv.ParseInt(cmp.Or(cursor, "0"), 10, 64)
	switch {
	case err != nil || after < 0:
		return 0, fault.Invalid("the cursor is not one that the feed gave")
	case after > end:
		// Waiting for the feed to get there would skip events in silence.
		return 0, fault.Conflict("the feed ends at %d, before the cursor, which is from another server or from before a restore: read it again from the beginning", end)
	}
	return after, nil
}

// Follow calls visit with each event after a cursor, as they come, until ctx ends or there is an error.
func Follow(ctx context.Context, db postgres.DB, signals *postgres.Signals, topic, cursor string, visit func(FeedItem) error) error {
	return signals.Until(ctx, signal, func() (bool, error) {
		for {
			batch, err := Read(ctx, db, topic, cursor, followBatch)
			if err != nil {
				return false, err
			}
			for _, item := range batch.Items {
				if err := visit(item); err != nil {
					return false, err
				}
			}
			if cursor = batch.Cursor; batch.Next == "" {
				return false, nil
			}
		}
	})
}

// Package feed keeps the public events in Postgres, for subscribers that have no Kafka.
package feed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

const (
	// signal is raised when events have been numbered.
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
	end, err := find(ctx, db, `ORDER BY seq DESC LIMIT 1`)
	if err != nil {
		return FeedPage{}, err
	}
	after := end
	if cursor != "now" {
		if after, err = locate(ctx, db, cursor); err != nil {
			return FeedPage{}, err
		}
	}
	items, err := postgres.Rows[FeedItem](ctx, db, `
		SELECT `+cursorSQL+`, event_id, topic, type, created_at, `+valueSQL+`::json FROM feed
		WHERE seq > $1 AND seq <= $2 AND $3 IN ('', topic) ORDER BY seq LIMIT $4`, after.seq, end.seq, topic, limit)
	if err != nil {
		return FeedPage{}, fmt.Errorf("read the feed: %w", err)
	}
	if len(items) < limit {
		return FeedPage{Items: items, Cursor: end.cursor}, nil
	}
	reached := after.cursor
	if limit > 0 {
		reached = items[limit-1].Cursor
	}
	return FeedPage{Items: items, Next: reached, Cursor: reached}, nil
}

// cursorSQL spells a row's cursor. After a restore the same numbers go to other events, so it has the row's time too.
const cursorSQL = `seq || '-' || to_hex((extract(epoch FROM created_at) * 1000000)::bigint)`

type place struct {
	seq    int64
	cursor string
}

var beginning = place{0, "0"}

// find returns the place of the event that the rest of a query picks, or else the beginning.
func find(ctx context.Context, db postgres.DB, rest string, args ...any) (p place, err error) {
	err = db.QueryRow(ctx, `SELECT seq, `+cursorSQL+` FROM feed WHERE seq IS NOT NULL `+rest, args...).Scan(&p.seq, &p.cursor)
	if errors.Is(err, pgx.ErrNoRows) {
		return beginning, nil
	} else if err != nil {
		return p, fmt.Errorf("read the feed: %w", err)
	}
	return p, nil
}

func locate(ctx context.Context, db postgres.DB, cursor string) (place, error) {
	if cursor == "" || cursor == beginning.cursor {
		return beginning, nil
	}
	number, _, marked := strings.Cut(cursor, "-")
	seq, err := strconv.ParseInt(number, 10, 64)
	if err != nil || !marked {
		return place{}, apierr.Invalid("the cursor is not one that the feed gave")
	}
	p, err := find(ctx, db, `AND seq = $1`, seq)
	if err == nil && p.cursor != cursor {
		// Going on from its number would skip events in silence.
		err = apierr.Conflict("the feed has no event at this cursor, which is from another server or was undone by a restore: read it again from the beginning")
	}
	return p, err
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

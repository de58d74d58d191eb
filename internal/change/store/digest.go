package store

import (
	"context"
	"fmt"
	"time"

	"github.com/labelwire/labelwire/internal/change/digest"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Digest groups the changes that a filter chooses, and adds the coverage of its period.
func Digest(ctx context.Context, db postgres.DB, f Filter) (d digest.Digest, err error) {
	// Work is counted first, so that a document which finishes meanwhile is in the count or in the list.
	waiting, failed, err := backlog.Count(ctx, db, "parse", "chunk", "detect")
	if err != nil {
		return d, fmt.Errorf("count the documents under way: %w", err)
	}
	builder := digest.NewBuilder(f.Category)
	f.Full, f.Order = true, Oldest
	if err := Each(ctx, db, f, builder.Add); err != nil {
		return d, err
	}
	d = builder.Digest()
	d.Backlog = digest.DigestBacklog{Waiting: waiting, Failed: failed}
	// An absent day parses as the zero time, which is no limit.
	from, _ := time.Parse(time.DateOnly, f.Since)
	until, _ := time.Parse(time.DateOnly, f.Until)
	if !until.IsZero() {
		until = until.AddDate(0, 0, 1)
	}
	d.Coverage, err = poll.Coverage(ctx, db, from, until)
	return d, err
}

package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/labelwire/labelwire/internal/change/digest"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Digest groups the changes that a filter chooses, and adds the coverage of its period. With a limit, it is of only
// that many, the most severe after the cursor, and costs the same however many there are.
func Digest(ctx context.Context, db postgres.DB, f Filter) (d digest.Digest, err error) {
	// Work is counted first, so that a document which finishes meanwhile is in the count or in the list.
	waiting, failed, err := backlog.Count(ctx, db, "parse", "chunk", "detect")
	if err != nil {
		return d, fmt.Errorf("count the documents under way: %w", err)
	}
	builder := digest.NewBuilder(f.Category)
	var next string
	if f.Full = true; f.Limit == 0 {
		f.Order = Oldest
		err = Each(ctx, db, f, builder.Add)
	} else {
		next, err = mostSevere(ctx, db, f, builder.Add)
	}
	if err != nil {
		return d, err
	}
	d = builder.Digest()
	d.Next = next
	d.Backlog = digest.DigestBacklog{Waiting: waiting, Failed: failed}
	if d.LeftOut, err = leftOut(ctx, db, f); err != nil {
		return d, err
	}
	// An absent day parses as the zero time, which is no limit.
	from, _ := time.Parse(time.DateOnly, f.Since)
	until, _ := time.Parse(time.DateOnly, f.Until)
	if !until.IsZero() {
		until = until.AddDate(0, 0, 1)
	}
	d.Coverage, err = poll.Coverage(ctx, db, from, until)
	return d, err
}

// mostSevere visits one page of the most severe changes, oldest first, and returns the cursor of the next.
func mostSevere(ctx context.Context, db postgres.DB, f Filter, visit func(schemas.Change)) (next string, err error) {
	if f.Order != newsFirst {
		f.Order = alike
	}
	page, err := List(ctx, db, f)
	slices.SortStableFunc(page.Items, func(a, b schemas.Change) int {
		return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.SetID, b.SetID), a.ToVersion-b.ToVersion)
	})
	for _, change := range page.Items {
		visit(change)
	}
	if err != nil || page.Next == "" {
		return "", err
	}
	f.Cursor, f.Limit = page.Next, 1
	if more, err := List(ctx, db, f); err != nil || len(more.Items) == 0 {
		return "", err
	}
	return page.Next, nil
}

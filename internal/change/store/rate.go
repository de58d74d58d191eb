package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// RateStored gives importance and headlines to the changes that an earlier release recorded, newest first.
// Their edits and categories stay as they were announced.
func RateStored(ctx context.Context, db postgres.DB, labels *labelstore.Store) error {
	ids, err := postgres.Column[string](ctx, db, `SELECT id FROM changes WHERE headlines IS NULL ORDER BY day DESC`)
	for _, id := range ids {
		// One that is damaged says so when it is read, and must not hold up the others.
		if err := rateStored(ctx, db, labels, id); err != nil && !errors.Is(err, apierr.ErrDamaged) {
			return fmt.Errorf("find the headlines of change %s: %w", id, err)
		}
	}
	return err
}

func rateStored(ctx context.Context, db postgres.DB, labels *labelstore.Store, id string) error {
	change, err := Get(ctx, db, id)
	if err != nil || change.Headlines != nil {
		return err
	}
	var old, new *spl.Label
	if !OfWithdrawn(change) {
		if old, err = labels.LabelIn(ctx, db, change.SetID, change.FromVersion); err == nil {
			new, err = labels.LabelIn(ctx, db, cmp.Or(change.SuccessorSetID, change.SetID), cmp.Or(change.SuccessorVersion, change.ToVersion))
		}
		if err != nil && !errors.Is(err, apierr.ErrNotFound) {
			return err
		}
	}
	if news.Rate(&change, old, new); change.WithdrawnVersion != 0 {
		change.Importance = schemas.ImportanceMajor // as the version that it takes back may have been
	}
	_, err = db.Exec(ctx, `UPDATE changes SET importance = $2, headlines = $3 WHERE id = $1`, id, change.Importance, change.Headlines)
	return err
}

package app

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/change/recorder"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/ingest"
	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
	"github.com/labelwire/labelwire/topics"
)

// withdraw takes back a version that was ingested by mistake, with all that followed from it, in one transaction.
func (a *App) withdraw(ctx context.Context, setID string, order labelstore.WithdrawalOrder) (w labelstore.WithdrawalResult, err error) {
	if order.Reason = strings.TrimSpace(order.Reason); order.Reason == "" {
		return w, apierr.Invalid("a withdrawal needs a reason")
	}
	err = topics.InTx(ctx, a.Pool, func(tx *topics.Tx) error {
		current, err := lockQuietSet(ctx, tx, setID)
		if err != nil {
			return err
		}
		cause := recall.Cause{Kind: recall.Retracted, SetID: setID}
		if cause.Subjects, err = catalog.New(tx).Subjects(ctx, setID); err != nil {
			return err
		}
		changes := recorder.Recorder{Labels: a.labels, OnListing: a.detector.OnListing}
		if w, cause.ChangeID, err = changes.Withdraw(ctx, tx, setID, order); err != nil {
			return err
		}
		if current == w.Version {
			if err := a.refile(ctx, tx, setID, w.CurrentVersion); err != nil {
				return err
			}
		}
		serves, err := catalog.New(tx).Subjects(ctx, setID)
		cause.Subjects = append(cause.Subjects, serves...)
		return cmp.Or(err,
			backlog.DiscardFor(ctx, tx, w.SourceSHA256, ""),
			poll.WantAgain(ctx, tx, setID, w.Version, w.SourceSHA256),
			recall.Retract(ctx, tx, cause, w.Version, w.SourceSHA256))
	})
	if err != nil {
		return w, err
	}
	if err := recall.Expire(ctx, a.Pool); err != nil {
		return w, fmt.Errorf("the version is withdrawn, and a server will finish withdrawing the answers that were pinned to it: %w", err)
	}
	return w, nil
}

// lockQuietSet returns a set's current version. The events of a version that is on its way name its neighbours, which must stay.
func lockQuietSet(ctx context.Context, tx *topics.Tx, setID string) (int, error) {
	if err := changestore.Lock(ctx, tx, setID); err != nil {
		return 0, err
	}
	current, err := labelstore.LockSet(ctx, tx, setID)
	if err != nil {
		return 0, err
	}
	if busy, err := backlog.BusyWith(ctx, tx, ingest.Answerable, setID); err != nil || busy {
		return 0, cmp.Or(err, apierr.Conflict("a version of label %s is still being taken in; try again when `labelwire status` shows no such work", setID))
	}
	return current, nil
}

// refile makes a set findable as the version that it has gone back to, or not at all if that is zero.
func (a *App) refile(ctx context.Context, tx *topics.Tx, setID string, version int) error {
	if err := reindex.DistrustQdrant(ctx, tx); err != nil {
		return err
	}
	if version == 0 {
		return cmp.Or(watchlist.KeepKeys(ctx, tx, &spl.Label{SetID: setID}), catalog.Drop(ctx, tx, setID), phrasesearch.Drop(ctx, tx, setID))
	}
	label, err := a.labels.LabelIn(ctx, tx, setID, version)
	if err != nil {
		return err
	}
	return fileLabel(ctx, tx, label, true)
}

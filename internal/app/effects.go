package app

import (
	"context"

	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// What one event does across the groups, each in the transaction that records the event.

// only gives a stage its one effect. The stages' released fields are lists.
func only[F any](effect F) []F { return []F{effect} }

// fileLabel makes a set's new current version findable.
func fileLabel(ctx context.Context, tx *topics.Tx, label *spl.Label, current bool) error {
	if !current {
		return nil
	}
	// Watchlists read the keys that the catalogue is about to overwrite.
	if err := watchlist.KeepKeys(ctx, tx, label); err != nil {
		return err
	}
	if err := catalog.Put(ctx, tx, label); err != nil {
		return err
	}
	return phrasesearch.Put(ctx, tx, label)
}

// fileClasses stores one of FDA's class indexing files, and rechecks the questions about the classes that gain a member.
func fileClasses(ctx context.Context, tx *topics.Tx, index *spl.ClassIndex) error {
	if err := catalog.PutClassIndex(ctx, tx, index); err != nil {
		return err
	}
	cause := recall.Cause{Kind: schemas.EventAdded}
	for _, link := range drug.ClassLinks(index) {
		cause.Subjects = append(cause.Subjects, link.From)
	}
	return recall.Outdate(ctx, tx, cause)
}

// setListed records that DailyMed no longer lists a set, or lists it again.
func (a *App) setListed(ctx context.Context, tx *topics.Tx, setID string, listed bool) error {
	// A set that was only ever a gap has no label to withdraw.
	if set, err := poll.GetSet(ctx, tx, setID); err != nil || len(set.Stored) == 0 {
		return err
	}
	if err := catalog.SetListed(ctx, tx, setID, listed); err != nil {
		return err
	}
	if err := a.detector.SetListed(ctx, tx, setID, listed); err != nil {
		return err
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "label.listing", Subject: setID, Detail: map[string]bool{"listed": listed}})
}

// recallListing rechecks the answers that rest on a set that went, came back or was replaced, and those it could serve.
func recallListing(ctx context.Context, tx *topics.Tx, change schemas.Change) error {
	subjects, err := catalog.New(tx).Subjects(ctx, change.SetID)
	if err != nil {
		return err
	}
	return recall.Outdate(ctx, tx, recall.Cause{Kind: change.Event, ChangeID: change.ID, SetID: change.SetID, Subjects: subjects})
}

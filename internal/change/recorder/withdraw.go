package recorder

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/redline"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Withdraw takes back a version and retracts its changes. If subscribers were told that it is current, they are told
// of the way back, and noticeID is that change's id. Pass a transaction that holds changestore.Lock and labelstore.LockSet.
func (r *Recorder) Withdraw(ctx context.Context, tx *topics.Tx, setID string, order labelstore.WithdrawalOrder) (w labelstore.WithdrawalResult, noticeID string, err error) {
	below, above, err := labelstore.Neighbours(ctx, tx, setID, order.Version)
	if err != nil {
		return w, "", err
	}
	alerted, err := changestore.Retract(ctx, tx, setID, order.Version)
	if err != nil {
		return w, "", err
	}
	var notice schemas.Change
	if alerted {
		if notice, err = r.wayBack(ctx, tx, setID, order.Version, cmp.Or(above, below)); err != nil {
			return w, "", err
		}
	}
	if w, err = labelstore.Withdraw(ctx, tx, setID, order); err != nil {
		return w, "", err
	}
	if err := r.closeGap(ctx, tx, w, above); err != nil || notice.SetID == "" {
		return w, "", err
	}
	notice.ID, notice.WithdrawnVersion = fmt.Sprintf("%s_withdrawal_%d", setID, w.ID), w.Version
	notice.Summary = fmt.Sprintf("Version %d was loaded by mistake, and is withdrawn: %s", w.Version, w.Reason)
	if err := record(ctx, tx, notice); err != nil {
		return w, "", err
	}
	return w, notice.ID, announce(ctx, tx, notice.ID)
}

// wayBack is a change to the version that stands instead, or a removal if there is none. Both are events that subscribers know.
func (r *Recorder) wayBack(ctx context.Context, tx *topics.Tx, setID string, version, instead int) (schemas.Change, error) {
	if instead == 0 {
		label, err := r.Labels.LabelIn(ctx, tx, setID, version)
		if err != nil {
			return schemas.Change{}, err
		}
		change := redline.Listing(label, schemas.EventRemoved, "", "")
		change.FromVersion, change.FromDate = version, label.EffectiveDate
		return change, nil
	}
	change, err := changestore.Compare(ctx, tx, r.Labels, setID, version, setID, instead)
	if err != nil {
		return change, err
	}
	// Whoever was alerted to the version must hear of its end, though taking a warning out may grade lower than putting it in.
	forth, err := changestore.Compare(ctx, tx, r.Labels, setID, instead, setID, version)
	if forth.Severity > change.Severity {
		change.Category, change.Severity = forth.Category, forth.Severity
	}
	if slices.Contains(news.From(change.Importance), forth.Importance) {
		change.Importance = forth.Importance
	}
	// The labeler made no such edit, and so had nothing to declare.
	change.Undeclared = false
	for i := range change.Sections {
		change.Sections[i].Undeclared = false
	}
	return change, err
}

// closeGap records, silently, what the versions that remain call for.
func (r *Recorder) closeGap(ctx context.Context, tx *topics.Tx, w labelstore.WithdrawalResult, above int) error {
	if above != 0 {
		steps, err := r.unrecorded(ctx, tx, event.Chunked{SetID: w.SetID, Version: above}, Compared{})
		if err != nil {
			return err
		}
		for _, change := range steps {
			if err := record(ctx, tx, change); err != nil {
				return err
			}
			if err := changestore.Bridge(ctx, tx, change.ID); err != nil {
				return err
			}
		}
	}
	if err := changestore.Settle(ctx, tx, w.SetID); err != nil {
		return err
	}
	if err := changestore.LockReplacements(ctx, tx); err != nil {
		return err
	}
	if err := changestore.Unclaim(ctx, tx, w.SetID, w.Version); err != nil || w.CurrentVersion == 0 {
		return err
	}
	return r.recordReplacements(ctx, tx, event.Chunked{SetID: w.SetID, Version: w.CurrentVersion})
}

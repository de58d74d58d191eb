package recorder

import (
	"context"
	"fmt"
	"strings"

	"github.com/labelwire/labelwire/internal/change/redline"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// SetListed records and announces that DailyMed no longer lists a set, or lists it again. The caller must have confirmed
// it. Saying what is already known, or naming a set that is not loaded, does nothing.
func (r *Recorder) SetListed(ctx context.Context, tx *topics.Tx, setID string, listed bool) error {
	setID = strings.ToLower(setID)
	if err := changestore.Lock(ctx, tx, setID); err != nil {
		return err
	}
	times, gone, err := changestore.Removals(ctx, tx, setID)
	if err != nil || gone != listed {
		return err
	}
	version, err := labelstore.Current(ctx, tx, setID)
	if err != nil || version == 0 {
		return err
	}
	label, err := r.Labels.LabelIn(ctx, tx, setID, version)
	if err != nil {
		return err
	}
	change := redline.Listing(label, schemas.EventRemoved, fmt.Sprintf("%s_removed_%d", setID, times+1), "No longer listed on DailyMed")
	if listed {
		change = redline.Listing(label, schemas.EventAdded, fmt.Sprintf("%s_relisted_%d", setID, times), "Listed on DailyMed again")
		change.ToVersion, change.ToDate = version, label.EffectiveDate
	}
	change.FromVersion, change.FromDate = version, label.EffectiveDate
	return r.recordListing(ctx, tx, change, false)
}

// recordReplacements acts on a claim as soon as both sets are loaded, whichever came first.
func (r *Recorder) recordReplacements(ctx context.Context, tx *topics.Tx, v event.Chunked) error {
	label, err := r.Labels.LabelIn(ctx, tx, v.SetID, v.Version)
	if err != nil {
		return err
	}
	if len(label.Replaces) == 0 && v.Previous != 0 {
		return nil
	}
	if err := changestore.LockReplacements(ctx, tx); err != nil {
		return err
	}
	for _, replaced := range label.Replaces {
		if err := changestore.Claim(ctx, tx, v.SetID, replaced); err != nil {
			return err
		}
	}
	claims, err := changestore.Unrecorded(ctx, tx, v.SetID)
	if err != nil {
		return err
	}
	for _, claim := range claims {
		change, err := r.replacement(ctx, tx, claim)
		if err != nil {
			return err
		}
		if err := r.recordListing(ctx, tx, change, isBackfill(claim, v)); err != nil {
			return err
		}
	}
	return nil
}

// isBackfill judges by the replaced set. Its successor is always new, but to those who followed the old one it is news.
func isBackfill(claim changestore.Replacement, v event.Chunked) bool {
	unknown := !v.Quiet.UnknownAt.IsZero() && claim.FirstSeen.After(v.Quiet.UnknownAt)
	return v.Quiet.Backfill || !v.Current || unknown
}

// replacement compares the two sets, since for those who follow the old one this is its next version.
func (r *Recorder) replacement(ctx context.Context, tx *topics.Tx, claim changestore.Replacement) (schemas.Change, error) {
	old, err := r.Labels.LabelIn(ctx, tx, claim.SetID, claim.Version)
	if err != nil {
		return schemas.Change{}, err
	}
	version, err := labelstore.Current(ctx, tx, claim.SuccessorSetID)
	if err != nil {
		return schemas.Change{}, err
	}
	change, err := changestore.Compare(ctx, tx, r.Labels, claim.SetID, claim.Version, claim.SuccessorSetID, version)
	if err != nil {
		return change, err
	}
	if change.ID, err = changestore.FreeID(ctx, tx, claim.SetID, claim.SetID+"_replaced"); err != nil {
		return change, err
	}
	change.Event, change.ToVersion = schemas.EventReplaced, 0
	change.SetID, change.DrugName, change.GenericName, change.Labeler = old.SetID, old.DrugName, old.GenericName, old.Labeler
	change.SuccessorSetID, change.SuccessorVersion = claim.SuccessorSetID, version
	change.Summary = "Replaced by set " + claim.SuccessorSetID + ". " + change.Summary
	if change.Severity < redline.ListingSeverity {
		change.Category, change.Severity, change.Importance = schemas.CategoryOther, redline.ListingSeverity, schemas.ImportanceMinor
	}
	return change, nil
}

func (r *Recorder) recordListing(ctx context.Context, tx *topics.Tx, change schemas.Change, silent bool) error {
	if err := record(ctx, tx, change); err != nil {
		return err
	}
	for _, hook := range r.OnListing {
		if err := hook(ctx, tx, change); err != nil {
			return err
		}
	}
	if silent {
		return nil
	}
	return announce(ctx, tx, change.ID)
}

// Package recorder decides which changes a version or a listing calls for, records them, and announces those that are
// news on label.changed.
package recorder

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/labelwire/labelwire/internal/change/redline"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// maxEvent is the size of JSON above which an event carries only the change's summary.
const maxEvent = 256 << 10

// Recorder records and announces changes.
type Recorder struct {
	Labels *labelstore.Store
	// OnListing runs when a set is removed, listed again or replaced, silently or not, in the transaction that records it.
	OnListing []func(ctx context.Context, tx *topics.Tx, change schemas.Change) error
}

// Compared holds comparisons that are not yet recorded, by change id.
type Compared map[string]schemas.Change

// CompareAhead compares a version with its neighbours. That is the slow part, so it is done before Record takes its lock.
func (r *Recorder) CompareAhead(ctx context.Context, db postgres.DB, v event.Chunked) (Compared, error) {
	ahead := Compared{}
	_, err := r.unrecorded(ctx, db, v, ahead)
	return ahead, err
}

// Record records the steps to and from a version, and announces the one that moved its set's current version.
// It compares only a neighbour that has come since CompareAhead.
func (r *Recorder) Record(ctx context.Context, tx *topics.Tx, v event.Chunked, ahead Compared) error {
	if err := changestore.Lock(ctx, tx, v.SetID); err != nil {
		return err
	}
	steps, err := r.unrecorded(ctx, tx, v, ahead)
	if err != nil {
		return err
	}
	for _, change := range steps {
		if err := record(ctx, tx, change); err != nil {
			return err
		}
	}
	if err := r.alert(ctx, tx, v); err != nil {
		return err
	}
	if err := changestore.Settle(ctx, tx, v.SetID); err != nil {
		return err
	}
	return r.recordReplacements(ctx, tx, v)
}

// unrecorded returns the changes that a version calls for and the store lacks, and keeps each in compared.
func (r *Recorder) unrecorded(ctx context.Context, db postgres.DB, v event.Chunked, compared Compared) ([]schemas.Change, error) {
	below, above, err := labelstore.Neighbours(ctx, db, v.SetID, v.Version)
	if err != nil {
		return nil, err
	}
	steps := [][2]int{{below, v.Version}, {v.Version, above}}
	// The alert, and the answers that it recalls, name the move itself, even if a late version has split it by now.
	if v.Current && v.Previous != below {
		steps = append(steps, [2]int{v.Previous, v.Version})
	}
	var changes []schemas.Change
	for _, step := range slices.DeleteFunc(steps, func(step [2]int) bool { return step[0] == 0 || step[1] == 0 }) {
		id, err := changestore.FreeID(ctx, db, v.SetID, redline.ChangeID(v.SetID, step[0], step[1]))
		if err != nil {
			return nil, err
		}
		if recorded, err := changestore.Has(ctx, db, id); err != nil {
			return nil, err
		} else if recorded {
			continue
		}
		if _, ok := compared[id]; !ok {
			change, err := changestore.Compare(ctx, db, r.Labels, v.SetID, step[0], v.SetID, step[1])
			if err != nil {
				return nil, err
			}
			change.ID = id
			compared[id] = change
		}
		changes = append(changes, compared[id])
	}
	return changes, nil
}

func (r *Recorder) alert(ctx context.Context, tx *topics.Tx, v event.Chunked) error {
	if v.Silent || !v.Current {
		return nil
	}
	id, err := changestore.FreeID(ctx, tx, v.SetID, redline.ChangeID(v.SetID, v.Previous, v.Version))
	if err != nil {
		return err
	}
	if v.Previous == 0 {
		label, err := r.Labels.LabelIn(ctx, tx, v.SetID, v.Version)
		if err != nil {
			return err
		}
		added := redline.Added(label)
		added.ID = id
		if err := record(ctx, tx, added); err != nil {
			return err
		}
	}
	return announce(ctx, tx, id)
}

func record(ctx context.Context, tx *topics.Tx, change schemas.Change) error {
	if err := changestore.Put(ctx, tx, change); err != nil {
		return err
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "change.recorded", Subject: change.ID, Detail: map[string]any{
		"event": change.Event, "category": change.Category, "severity": change.Severity, "undeclared": change.Undeclared,
	}})
}

// announce publishes a recorded change, unless that has been done.
func announce(ctx context.Context, tx *topics.Tx, id string) error {
	if first, err := changestore.MarkAlerted(ctx, tx, id); err != nil || !first {
		return err
	}
	change, err := changestore.Get(ctx, tx, id)
	if err != nil {
		return err
	}
	change.Reviews, change.Assignment = nil, nil
	if exceeds(change) {
		change = changestore.Summary(change)
	}
	// Only paths of absurd length could leave a summary too large, and the alert matters more than they do.
	for exceeds(change) && len(change.Sections)+len(change.Headlines) > 0 {
		change.Sections, change.Headlines = change.Sections[:len(change.Sections)/2], change.Headlines[:len(change.Headlines)/2]
	}
	err = topics.LabelChanged.Publish(tx, topics.Message[schemas.Change]{
		ID: event.ID("change", id), Key: change.SetID, Type: "label." + change.Event, Value: change,
	})
	if err != nil {
		return err
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "change.announced", Subject: id})
}

func exceeds(change schemas.Change) bool {
	data, err := json.Marshal(change)
	return err != nil || len(data) > maxEvent
}

// Package recheck is the stage that queues rechecks of the answers that a new version may outdate.
// It follows spl.chunked rather than label.changed, because backfill raises no alert and still recalls answers.
package recheck

import (
	"context"

	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/change/redline"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes spl.chunked and publishes query.requested.
type Stage struct {
	// Subjects returns the catalogue keys of the questions that a set could serve.
	Subjects func(ctx context.Context, setID string) ([]string, error)
}

// Handle recalls for one version. A late one changes no current text.
func (s *Stage) Handle(ctx context.Context, e topics.Event[event.Chunked]) (topics.Apply, error) {
	v := e.Value
	if !v.Current {
		return nil, nil
	}
	subjects, err := s.Subjects(ctx, v.SetID)
	if err != nil {
		return nil, err
	}
	cause := recall.Cause{Kind: schemas.EventChanged, SetID: v.SetID, Subjects: subjects, ChangeID: redline.ChangeID(v.SetID, v.Previous, v.Version)}
	if v.Previous == 0 {
		cause.Kind = schemas.EventAdded
	}
	return func(ctx context.Context, tx *topics.Tx) (err error) {
		named := cause
		if named.ChangeID, err = changestore.FreeID(ctx, tx, v.SetID, cause.ChangeID); err != nil {
			return err
		}
		return recall.Outdate(ctx, tx, named)
	}, nil
}

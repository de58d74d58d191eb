// Package upsert is the stage that marks a version as indexed, and writes it to Qdrant if that is configured.
package upsert

import (
	"context"
	"fmt"

	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes spl.embedded.
type Stage struct {
	Labels  *labelstore.Store
	Vectors *vectors.Cache
	Ledger  *reindex.Ledger
}

// Handle indexes one version, if it is still its set's current one.
func (s *Stage) Handle(ctx context.Context, e topics.Event[event.Embedded]) (topics.Apply, error) {
	entry, err := s.Ledger.Wanted(ctx, e.Value.SetID)
	if err != nil || entry.Version != e.Value.Version {
		return nil, err
	}
	v := index.Version{RxCUI: entry.RxCUI, Pass: entry.Pass}
	if v.Chunks, err = s.Labels.Chunks(ctx, entry.SetID, entry.Version); err != nil {
		return nil, err
	}
	// After a change of model the vectors are not there yet, whatever the event says.
	if v.Vectors, err = s.Vectors.Get(cores.Background(ctx), v.Chunks, vectors.All); err != nil {
		return nil, fmt.Errorf("index label %s v%d: %w", entry.SetID, entry.Version, err)
	}
	if qdrant := s.Ledger.Qdrant; qdrant != nil {
		if v.Label, err = s.Labels.Label(ctx, entry.SetID, entry.Version); err != nil {
			return nil, err
		}
		if err := qdrant.Put(ctx, v); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, tx *topics.Tx) error { return s.Ledger.Mark(ctx, tx, entry, len(v.Chunks)) }, nil
}

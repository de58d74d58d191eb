// Package embed is the stage that computes the vectors that a version's chunks still lack.
package embed

import (
	"context"
	"errors"
	"fmt"

	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes spl.chunked and publishes spl.embedded.
type Stage struct {
	Labels  *labelstore.Store
	Vectors *vectors.Cache
}

// Handle embeds one version. Vectors are a cache, so they are stored as they come, and a repeat goes on from there.
func (s *Stage) Handle(ctx context.Context, e topics.Event[event.Chunked]) (topics.Apply, error) {
	setID, version := e.Value.SetID, e.Value.Version
	chunks, err := s.Labels.Chunks(ctx, setID, version)
	if errors.Is(err, apierr.ErrNotFound) {
		return nil, nil // it has been withdrawn
	}
	if err != nil {
		return nil, err
	}
	if _, err := s.Vectors.Get(cores.Background(ctx), chunks, vectors.All); err != nil {
		return nil, fmt.Errorf("embed label %s v%d: %w", setID, version, err)
	}
	return func(_ context.Context, tx *topics.Tx) error {
		return topics.SPLEmbedded.Publish(tx, topics.Message[event.Embedded]{
			Key: setID, Value: event.Embedded{SetID: setID, Version: version, Model: s.Vectors.Model()},
		})
	}, nil
}

// Package detect is the stage that records what each version changed, and announces it on label.changed.
package detect

import (
	"context"
	"errors"

	"github.com/labelwire/labelwire/internal/change/recorder"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes spl.chunked and publishes label.changed.
type Stage struct {
	DB     postgres.DB
	Labels *labelstore.Store
	// OnListing runs when a set is removed, listed again or replaced, silently or not, in the transaction that records it.
	OnListing []func(ctx context.Context, tx *topics.Tx, change schemas.Change) error
}

func (s *Stage) recorder() *recorder.Recorder {
	return &recorder.Recorder{Labels: s.Labels, OnListing: s.OnListing}
}

// Handle records the steps to and from one version, and announces the one that moved its set's current version.
func (s *Stage) Handle(ctx context.Context, e topics.Event[event.Chunked]) (topics.Apply, error) {
	ahead, err := s.recorder().CompareAhead(ctx, s.DB, e.Value)
	if errors.Is(err, apierr.ErrNotFound) {
		// A version was withdrawn while this event was a dead letter.
		return nil, topics.Bad(err)
	}
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, tx *topics.Tx) error { return s.recorder().Record(ctx, tx, e.Value, ahead) }, nil
}

// SetListed records and announces that DailyMed no longer lists a set, or lists it again. The caller must have confirmed it.
func (s *Stage) SetListed(ctx context.Context, tx *topics.Tx, setID string, listed bool) error {
	return s.recorder().SetListed(ctx, tx, setID, listed)
}

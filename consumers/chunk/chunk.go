// Package chunk is the stage that divides a version into chunks and makes it answerable.
package chunk

import (
	"context"

	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes spl.parsed and publishes spl.chunked.
type Stage struct {
	Labels *labelstore.Store
	// OnAdmit runs for each new version, in the transaction that holds its set's lock.
	OnAdmit []func(ctx context.Context, tx *topics.Tx, label *spl.Label, current bool) error
}

// Handle chunks one version, and moves its set's current version if it is the highest.
func (s *Stage) Handle(ctx context.Context, e topics.Event[event.Parsed]) (topics.Apply, error) {
	cut, err := s.Labels.Cut(ctx, e.Value.SetID, e.Value.Version)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, tx *topics.Tx) error {
		if err := cut.Save(ctx, tx); err != nil {
			return err
		}
		move, err := labelstore.Admit(ctx, tx, cut.Label)
		if err != nil {
			return err
		}
		for _, hook := range s.OnAdmit {
			if err := hook(ctx, tx, cut.Label, move.Current); err != nil {
				return err
			}
		}
		quiet := e.Value.Quiet
		unknown := !quiet.UnknownAt.IsZero() && move.FirstSeen.After(quiet.UnknownAt)
		return topics.SPLChunked.Publish(tx, topics.Message[event.Chunked]{Key: e.Value.SetID, Value: event.Chunked{
			SetID: e.Value.SetID, Version: e.Value.Version, Previous: move.Previous,
			Current: move.Current, Silent: !move.Current || quiet.Backfill || unknown, Quiet: quiet,
		}})
	}, nil
}

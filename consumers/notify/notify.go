// Package notify is the stage that queues each announced change for the webhooks that want it.
// Sending is apart from it, so that no endpoint can hold up the topic.
package notify

import (
	"context"
	"errors"

	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes label.changed.
type Stage struct{ DB postgres.DB }

// Handle stores a delivery for each webhook that wants the change.
func (s *Stage) Handle(ctx context.Context, e topics.Event[schemas.Change]) (topics.Apply, error) {
	hooks, err := s.wanting(ctx, e.Value)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, tx *topics.Tx) error {
		for _, hook := range hooks {
			if err := webhook.Queue(ctx, tx, hook, e.Value); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func (s *Stage) wanting(ctx context.Context, change schemas.Change) (wanting []webhook.Webhook, err error) {
	hooks, err := webhook.List(ctx, s.DB, "", 0)
	if err != nil || len(hooks) == 0 {
		return nil, err
	}
	if change.Truncated {
		// A guideline's change is not in that store, and is judged by its summary.
		if whole, err := changestore.Get(ctx, s.DB, change.ID); err == nil {
			change = whole
		} else if !errors.Is(err, apierr.ErrNotFound) {
			return nil, err
		}
	}
	wantedBy := map[string]bool{"": true}
	for _, hook := range hooks {
		if !(watchlist.Rules{Category: hook.Category}).Judge()(change) {
			continue
		}
		if _, judged := wantedBy[hook.Watchlist]; !judged {
			scope, err := watchlist.Open(ctx, s.DB, hook.Watchlist)
			if err != nil {
				return nil, err
			}
			wantedBy[hook.Watchlist] = scope.Wants(change)
		}
		if wantedBy[hook.Watchlist] {
			wanting = append(wanting, hook)
		}
	}
	return wanting, nil
}

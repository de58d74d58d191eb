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
	hooks, err := webhook.List(ctx, s.DB, "", 0)
	if err != nil {
		return nil, err
	}
	change := e.Value
	if change.Truncated && len(hooks) > 0 {
		// A guideline's change is not in that store, and is judged by its summary.
		if whole, err := changestore.Get(ctx, s.DB, change.ID); err == nil {
			change = whole
		} else if !errors.Is(err, apierr.ErrNotFound) {
			return nil, err
		}
	}
	hooks, lists, err := s.wanting(ctx, hooks, change)
	return func(ctx context.Context, tx *topics.Tx) error {
		for _, hook := range hooks {
			if err := webhook.Queue(ctx, tx, hook, e.Value, change, lists[hook.Watchlist].Watched()); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// wanting also returns the watchlists that it opened, by name.
func (s *Stage) wanting(ctx context.Context, hooks []webhook.Webhook, change schemas.Change) (wanting []webhook.Webhook, lists map[string]watchlist.Scope, err error) {
	lists = map[string]watchlist.Scope{"": {}}
	for _, hook := range hooks {
		if hook.Digest != "" || !(watchlist.Rules{Category: hook.Category, Importance: hook.Importance}).Judge()(change) {
			continue
		}
		if _, open := lists[hook.Watchlist]; !open {
			if lists[hook.Watchlist], err = watchlist.Open(ctx, s.DB, hook.Watchlist); err != nil {
				return nil, nil, err
			}
		}
		if hook.Watchlist == "" || lists[hook.Watchlist].Wants(change) {
			wanting = append(wanting, hook)
		}
	}
	return wanting, lists, nil
}

package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// FeedQuery says which events a subscriber wants.
type FeedQuery struct {
	Topic  string `query:"topic" enum:"label.changed,answer.revised" doc:"both by default"`
	Cursor string `query:"cursor" pattern:"^(0|[0-9]{1,18}-[0-9a-f]{1,16}|now)$" doc:"give the events after this one; now skips all so far, and the default is the beginning"`
}

// Feed adds the routes for subscribers that have no Kafka.
func Feed(api huma.API, db postgres.DB, signals *postgres.Signals) {
	route(api, op(http.MethodGet, "/feed", "list-feed", "List label changes and answer revisions from a cursor"), func(ctx context.Context, in *struct {
		FeedQuery
		Limit int `query:"limit" default:"200" minimum:"1" maximum:"1000"`
	},
	) (feed.FeedPage, error) {
		return feed.Read(ctx, db, in.Topic, in.Cursor, in.Limit)
	})

	entry := schemaOf[feed.FeedItem](api.OpenAPI())
	stream := streaming(api, op(http.MethodGet, "/feed/events", "stream-feed", "Stream label changes and answer revisions from a cursor"),
		"A `start` event with the cursor, then each event under its topic's name, with its cursor as id.",
		map[string]*huma.Schema{"start": schemaOf[feedStart](api.OpenAPI()), "label.changed": entry, "answer.revised": entry})
	register(api, stream, func(ctx context.Context, in *struct {
		FeedQuery
		Resume string `header:"Last-Event-ID" pattern:"^(0|[0-9]{1,18}-[0-9a-f]{1,16})$" doc:"sent by a client that reconnects; it takes the place of cursor"`
	},
	) (*huma.StreamResponse, error) {
		start, err := feed.Read(ctx, db, in.Topic, cmp.Or(in.Resume, in.Cursor), 0)
		return eventStream(func(ctx context.Context, emit emit) error {
			// This gives a reader that began at `now` a place to come back to, before anything has happened.
			if err := emit("start", start.Cursor, feedStart{start.Cursor}); err != nil {
				return err
			}
			return feed.Follow(ctx, db, signals, in.Topic, start.Cursor, func(e feed.FeedItem) error { return emit(e.Topic, e.Cursor, e) })
		}), err
	})
}

type feedStart struct {
	Cursor string `json:"cursor"`
}

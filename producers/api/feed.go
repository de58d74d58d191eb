package api

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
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
		page, err := feed.Read(ctx, db, in.Topic, in.Cursor, in.Limit)
		if err == nil {
			page.Items, err = forTeam(ctx, db, page.Items...)
		}
		return page, err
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
			return feed.Follow(ctx, db, signals, in.Topic, start.Cursor, func(e feed.FeedItem) error {
				if shown, err := forTeam(ctx, db, e); err != nil || len(shown) == 0 {
					return err
				}
				return emit(e.Topic, e.Cursor, e)
			})
		}), err
	})
}

type feedStart struct {
	Cursor string `json:"cursor"`
}

// forTeam leaves out the revisions of other teams' answers.
func forTeam(ctx context.Context, db postgres.DB, items ...feed.FeedItem) ([]feed.FeedItem, error) {
	if access.CallerOf(ctx).Team() == "" {
		return items, nil
	}
	answerOf := map[string]string{}
	for _, item := range items {
		var revision schemas.Revision
		if item.Topic != topics.AnswerRevised.Name() {
			continue
		}
		if err := json.Unmarshal(item.Data, &revision); err != nil {
			return nil, err
		}
		answerOf[item.Cursor] = revision.AnswerID
	}
	hidden, err := answers.Hidden(ctx, db, slices.Collect(maps.Values(answerOf))...)
	return slices.DeleteFunc(items, func(item feed.FeedItem) bool { return hidden[answerOf[item.Cursor]] }), err
}

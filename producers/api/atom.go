package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

const (
	atomType = "application/atom+xml"
	atomDays = 30
)

type atomQuery struct {
	Watchlist  string `query:"watchlist" maxLength:"100" doc:"by default, all labels"`
	Category   string `query:"category" enum:"safety,use,other,packaging,editorial,none" doc:"the lowest wanted; by default the watchlist's, or else other"`
	Importance string `query:"importance" enum:"major,minor,nothing" doc:"the lowest wanted; by default the watchlist's, or else all"`
	Limit      int    `query:"limit" default:"500" minimum:"1" maximum:"5000"`
}

type atomReply struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

// Atom adds the feed of announced changes.
func Atom(api huma.API, db postgres.DB) {
	get := op(http.MethodGet, "/changes.atom", "get-change-feed", "Get the changes announced in the last 30 days, as an Atom feed")
	get.Responses = map[string]*huma.Response{"200": {
		Description: "The feed, newest first.", Content: map[string]*huma.MediaType{atomType: {Schema: &huma.Schema{Type: "string"}}},
	}}
	register(api, get, func(ctx context.Context, in *atomQuery) (*atomReply, error) {
		feed, err := in.feed(ctx, db)
		if err != nil {
			return nil, err
		}
		body, err := feed.XML()
		return &atomReply{ContentType: atomType + "; charset=utf-8", Body: body}, err
	})
}

func (q atomQuery) feed(ctx context.Context, db postgres.DB) (*wording.Feed, error) {
	feed := &wording.Feed{Key: q.Watchlist + "/" + q.Category, Title: "Label changes"}
	choice := changestore.Choice{
		Since: time.Now().UTC().AddDate(0, 0, -atomDays).Format(time.DateOnly), Watchlist: q.Watchlist, Category: q.Category, Importance: q.Importance,
	}
	filter, scope, err := choice.Filter(ctx, db)
	if err != nil {
		return nil, err
	}
	filter.Category = cmp.Or(filter.Category, watchlist.DefaultCategory)
	if q.Importance != "" {
		feed.Key += "/" + q.Importance
	}
	if q.Watchlist != "" {
		feed.Title += ": " + scope.Name
	}
	scope.Category, scope.Importance = filter.Category, filter.Importance
	feed.Subtitle = "Announced in the last 30 days: " + scope.Rules.String()
	watched := scope.Watched()
	ids, err := changestore.Announced(ctx, db, filter)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		change, err := changestore.Get(ctx, db, id)
		if err != nil {
			return nil, err
		}
		if filter.Keep == nil || filter.Keep(change) {
			feed.Add(change, watched)
		}
		if feed.Len() == q.Limit {
			break
		}
	}
	return feed, nil
}

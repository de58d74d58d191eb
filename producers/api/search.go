package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Search adds the routes that find words in labels and date them.
func Search(api huma.API, db postgres.DB, labels *labelstore.Store) {
	route(api, op(http.MethodGet, "/search", "search-labels", "List the labels that hold a phrase"), func(ctx context.Context, in *struct {
		Phrase    string `query:"phrase" required:"true" maxLength:"2000"`
		Watchlist string `query:"watchlist" maxLength:"100" doc:"only this watchlist's labels"`
		Paging
	},
	) (none paging.Page[phrasesearch.SearchHit], err error) {
		q := phrasesearch.Query{Phrase: in.Phrase, After: in.Cursor, Limit: in.Limit}
		if in.Watchlist != "" {
			scope, err := watchlist.Open(ctx, db, in.Watchlist)
			if err != nil {
				return none, err
			}
			q.SetIDs = scope.SetIDs
		}
		return phrasesearch.Find(ctx, db, labels, q)
	})

	route(api, op(http.MethodGet, "/labels/{set_id}/origins", "get-label-origins", "Get the version that brought in each sentence of a label"), func(ctx context.Context, in *struct {
		SetID   string `path:"set_id" maxLength:"100"`
		Version int    `query:"version" minimum:"0" doc:"the current one by default"`
	},
	) (none phrasesearch.Origins, err error) {
		setID, err := labelstore.FullID(ctx, db, in.SetID)
		if err != nil {
			return none, err
		}
		version, err := labelstore.Pick(ctx, db, setID, in.Version, "")
		if err != nil {
			return none, err
		}
		return phrasesearch.Trace(ctx, db, labels, setID, version, func(from, to int) (schemas.Change, error) {
			return changestore.Between(ctx, db, labels, setID, from, to)
		})
	})
}

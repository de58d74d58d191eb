package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/ask/recall"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Recalls adds the route that leads from a change to its answers. It names no answer that the feed does not.
func Recalls(api huma.API, db postgres.DB) {
	route(api, op(http.MethodGet, "/changes/{id}/answers", "list-recalled-answers", "List the answers that a change superseded or withdrew"), func(ctx context.Context, in *struct {
		ChangePath
		Paging
	},
	) (none paging.Page[schemas.Answer], err error) {
		id, err := changestore.FullID(ctx, db, in.ID)
		if err != nil {
			return none, err
		}
		list, err := recall.Recalled(ctx, db, id, in.Cursor, in.Limit)
		return paging.Of(list, in.Limit, func(a schemas.Answer) string { return a.ID }), err
	})
}

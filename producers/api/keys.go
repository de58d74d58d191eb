package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/paging"
)

// Keys adds the routes that make, list and revoke API keys.
func Keys(api huma.API, pool *pgxpool.Pool) {
	create := unstored(op(http.MethodPost, "/keys", "create-key", "Make a key"))
	create.DefaultStatus = http.StatusCreated
	route(api, create, func(ctx context.Context, in *struct{ Body access.KeyOrder }) (access.IssuedKey, error) {
		return access.CreateKey(ctx, pool, in.Body)
	})

	route(api, op(http.MethodGet, "/keys", "list-keys", "List keys, revoked ones too"), func(ctx context.Context, in *Paging) (paging.Page[access.Key], error) {
		keys, err := access.Keys(ctx, pool, in.Cursor, in.Limit)
		return paging.Of(keys, in.Limit, func(k access.Key) string { return k.ID }), err
	})

	route(api, op(http.MethodPost, "/keys/{id}/revoke", "revoke-key", "Revoke a key"), func(ctx context.Context, in *struct {
		ID string `path:"id" maxLength:"64" doc:"its id or name"`
	},
	) (access.Key, error) {
		return access.RevokeKey(ctx, pool, in.ID)
	})
}

package api

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/topics"
)

// NamePath names a watchlist or a webhook.
type NamePath struct {
	Name string `path:"name" maxLength:"100"`
}

type watchUpload struct {
	NamePath
	watchlist.Upload
	body io.Reader
}

func (u *watchUpload) Resolve(ctx huma.Context) []error {
	u.body = ctx.BodyReader()
	return nil
}

// Watchlists adds the routes that keep watchlists.
func Watchlists(api huma.API, pool *pgxpool.Pool) {
	route(api, op(http.MethodGet, "/watchlists", "list-watchlists", "List watchlists"), func(ctx context.Context, in *Paging) (paging.Page[watchlist.Watchlist], error) {
		lists, err := watchlist.List(ctx, pool, in.Cursor, in.Limit)
		return paging.Of(lists, in.Limit, func(l watchlist.Watchlist) string { return l.Name }), err
	})

	route(api, op(http.MethodGet, "/watchlists/{name}", "get-watchlist", "Get a watchlist, and what each item matches"), func(ctx context.Context, in *NamePath) (watchlist.WatchReport, error) {
		return watchlist.Describe(ctx, pool, in.Name)
	})

	route(api, op(http.MethodGet, "/watchlists/{name}/coverage", "get-watchlist-coverage", "Get each item's labels, and when polls last checked them"), func(ctx context.Context, in *NamePath) (paging.Page[watchlist.ItemCoverage], error) {
		items, err := watchlist.Coverage(ctx, pool, in.Name)
		return paging.Page[watchlist.ItemCoverage]{Items: items}, err
	})

	edit := op(http.MethodPatch, "/watchlists/{name}", "edit-watchlist", "Edit a watchlist, or make one by adding items")
	edit.MaxBodyBytes = 8 << 20
	route(api, edit, func(ctx context.Context, in *struct {
		NamePath
		Body watchlist.WatchEdit
	},
	) (watchlist.WatchReport, error) {
		return committed(ctx, pool, func(tx *topics.Tx) (watchlist.WatchReport, error) { return watchlist.Edit(ctx, tx, in.Name, in.Body) })
	})

	upload := op(http.MethodPost, "/watchlists/{name}/import", "import-watchlist", "Add a sheet's rows to a watchlist, or make one of them")
	upload.MaxBodyBytes = watchlist.MaxSheetBytes
	upload.RequestBody = &huma.RequestBody{
		Description: "XLSX, CSV, TSV, JSON lines or one drug a line, told by content.", Required: true,
		Content: map[string]*huma.MediaType{"application/octet-stream": {Schema: &huma.Schema{Type: "string", Format: "binary"}}},
	}
	route(api, upload, func(ctx context.Context, in *watchUpload) (none watchlist.WatchReport, err error) {
		file, err := io.ReadAll(io.LimitReader(in.body, watchlist.MaxSheetBytes+1))
		if err != nil {
			return none, apierr.Invalid("receive the sheet: %w", err)
		}
		if len(file) > watchlist.MaxSheetBytes {
			return none, apierr.Invalid("the sheet is larger than %d MiB, which is the limit", watchlist.MaxSheetBytes>>20)
		}
		return committed(ctx, pool, func(tx *topics.Tx) (watchlist.WatchReport, error) {
			return watchlist.Import(ctx, tx, in.Name, file, in.Upload)
		})
	})

	register(api, op(http.MethodDelete, "/watchlists/{name}", "delete-watchlist", "Delete a watchlist"), func(ctx context.Context, in *NamePath) (*struct{}, error) {
		return nil, topics.InTx(ctx, pool, func(tx *topics.Tx) error { return watchlist.Delete(ctx, tx, in.Name) })
	})
}

package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/audit"
	"github.com/labelwire/labelwire/internal/indexing"
)

// Index adds the routes that watch and rebuild the vector index.
func Index(api huma.API, ledger *indexing.Ledger) {
	route(api, op(http.MethodGet, "/index", "get-index", "Get how many labels are indexed"), func(ctx context.Context, _ *struct{}) (indexing.State, error) {
		return ledger.State(ctx)
	})
	rebuild := op(http.MethodPost, "/reindex", "reindex", "Begin to rebuild the index from Postgres, unless that is under way")
	rebuild.DefaultStatus = http.StatusAccepted
	route(api, rebuild, func(ctx context.Context, _ *struct{}) (indexing.State, error) {
		if err := ledger.Rebuild(ctx); err != nil {
			return indexing.State{}, err
		}
		if err := audit.Record(ctx, ledger.Pool, audit.Entry{Kind: "index.rebuild_requested", Subject: "index"}); err != nil {
			return indexing.State{}, err
		}
		return ledger.State(ctx)
	})
}

package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
)

// Index adds the routes that watch and rebuild the vector index.
func Index(api huma.API, ledger *reindex.Ledger) {
	route(api, op(http.MethodGet, "/index", "get-index", "Get how many labels are indexed"), func(ctx context.Context, _ *struct{}) (reindex.State, error) {
		return ledger.State(ctx)
	})
	rebuild := op(http.MethodPost, "/reindex", "reindex", "Begin to rebuild the index from Postgres, unless that is under way")
	rebuild.DefaultStatus = http.StatusAccepted
	route(api, rebuild, func(ctx context.Context, _ *struct{}) (reindex.State, error) {
		if err := ledger.Rebuild(ctx); err != nil {
			return reindex.State{}, err
		}
		if err := audit.Record(ctx, ledger.Pool, audit.Entry{Kind: "index.rebuild_requested", Subject: "index"}); err != nil {
			return reindex.State{}, err
		}
		return ledger.State(ctx)
	})
}

package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/app/status"
)

// Status adds the route that reports on the whole system.
func Status(api huma.API, report func(context.Context) (status.Report, error)) {
	route(api, op(http.MethodGet, "/status", "get-status", "Get counts, lag, gaps, freshness and the models in use"), func(ctx context.Context, _ *struct{}) (status.Report, error) {
		return report(ctx)
	})
}

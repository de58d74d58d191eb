package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/labelwire/labelwire/internal/audit"
	"github.com/labelwire/labelwire/internal/fault"
	"github.com/labelwire/labelwire/internal/page"
	"github.com/labelwire/labelwire/internal/postgres"
)

// Audit adds the routes that read the audit trail.
func Audit(api huma.API, db postgres.DB) {
	route(api, op(http.MethodGet, "/audit/subjects/{id}", "get-audit-steps", "List the records about a question, label or change"), func(ctx context.Context, in *struct {
		ID string `path:"id"`
	},
	) (page.Page[audit.Step], error) {
		steps, err := audit.Steps(ctx, db, in.ID)
		if err == nil && len(steps) == 0 {
			err = fault.NotFound("the audit trail holds nothing about %q", in.ID)
		}
		return page.Page[audit.Step]{Items: steps}, err
	})
}

package api

import (
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/labelwire/labelwire/internal/platform/access"
)

const keyScheme = "key"

// scopeOf errs on the closed side: a new route that writes is for admins until it says otherwise.
func scopeOf(operation *huma.Operation) access.Scope {
	if len(operation.Security) > 0 {
		return access.Scope(operation.Security[0][keyScheme][0])
	}
	switch part := partOf(operation); {
	case part == "audit", part == "keys", part == "dead-letters", part == "webhooks", part == "deliveries":
		return access.Admin
	case part == "jobs", strings.HasPrefix(operation.Path, "/v1/guideline/conversations"):
		// Reading these shows what others asked.
		return access.Ask
	case operation.Method == http.MethodGet:
		return access.Read
	case part == "questions", strings.HasSuffix(operation.Path, "/reviews"), strings.HasSuffix(operation.Path, "/assignment"):
		return access.Ask
	default:
		return access.Admin
	}
}

// partOf returns the first step of a route's path under /v1.
func partOf(operation *huma.Operation) string {
	part, _, _ := strings.Cut(strings.TrimPrefix(operation.Path, "/v1/"), "/")
	return part
}

func requireScope(ctx huma.Context, next func(huma.Context)) {
	if err := access.Require(ctx.Context(), scopeOf(ctx.Operation())); err != nil {
		r, w := humago.Unwrap(ctx)
		fail(w, r, err)
		return
	}
	next(ctx)
}

func describeScope(_ *huma.OpenAPI, operation *huma.Operation) {
	operation.Security = []map[string][]string{{keyScheme: {string(scopeOf(operation))}}}
	operation.Tags = []string{partOf(operation)}
}

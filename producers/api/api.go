// Package api is the HTTP API under /v1. Each file adds the routes of one part of the product.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// New returns an API with no routes yet, served by mux. What it sets up here applies to every route.
// Requests must come with a caller, from an access.Guard or access.AsOwner.
func New(mux *http.ServeMux, version string, db postgres.DB, log *slog.Logger) huma.API {
	config := huma.DefaultConfig("labelwire", version)
	config.OpenAPIPath, config.SchemasPath = "/v1/openapi", ""
	// The built-in docs page loads scripts from another host, and the hook adds a $schema field to each body.
	config.DocsPath, config.CreateHooks = "", nil
	// A misspelt filter must not pass for a list that was filtered.
	config.RejectUnknownQueryParameters = true
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{keyScheme: {
		Type: "http", Scheme: "bearer", Description: "A key from `labelwire keys create`. On loopback none is needed.",
	}}
	config.OnAddOperation = append(config.OnAddOperation, describeProblems, describeScope, describeIdempotency)
	api := humago.New(mux, config)
	api.UseMiddleware(reportFailures(log), requireScope, limitBody, replayRepeats(db))
	return api
}

type middleware = func(ctx huma.Context, next func(huma.Context))

// reply is a response that is only a JSON body.
type reply[T any] struct{ Body T }

// attachment is a response that is a file to save.
type attachment struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

// Paging is the query of a route that returns a paging.Page.
type Paging struct {
	Cursor string `query:"cursor" maxLength:"500" doc:"the next value of the page before"`
	Limit  int    `query:"limit" default:"200" minimum:"1" maximum:"1000"`
}

// number reads a cursor that is a number.
func (p Paging) number() (int64, error) {
	if p.Cursor == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(p.Cursor, 10, 64)
	if err != nil || n < 0 {
		return 0, apierr.Invalid("the cursor is not one that this list gave")
	}
	return n, nil
}

// op describes a route. id is its name in generated clients.
func op(method, path, id, summary string) huma.Operation {
	return huma.Operation{Method: method, Path: "/v1" + path, OperationID: id, Summary: summary}
}

// route adds a route that returns a JSON body.
func route[I, O any](api huma.API, operation huma.Operation, handler func(context.Context, *I) (O, error)) {
	register(api, operation, func(ctx context.Context, in *I) (*reply[O], error) {
		body, err := handler(ctx, in)
		return &reply[O]{body}, err
	})
}

// register adds a route whose handler shapes the whole response.
func register[I, O any](api huma.API, operation huma.Operation, handler func(context.Context, *I) (*O, error)) {
	huma.Register(api, operation, func(ctx context.Context, in *I) (*O, error) {
		out, err := handler(ctx, in)
		if err != nil {
			return nil, problemFor(ctx, err)
		}
		return out, nil
	})
}

// committed returns the result of work that is done in one transaction.
func committed[T any](ctx context.Context, pool *pgxpool.Pool, work func(*topics.Tx) (T, error)) (result T, err error) {
	err = topics.InTx(ctx, pool, func(tx *topics.Tx) error {
		result, err = work(tx)
		return err
	})
	return result, err
}

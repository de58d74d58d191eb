// Package api is the HTTP API under /v1. Each file adds the routes of one part of the product.
package api

import (
	"context"
	"errors"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/labelwire/labelwire/internal/backlog"
	"github.com/labelwire/labelwire/internal/fault"
)

// New returns an API with no routes yet, served by mux.
func New(mux *http.ServeMux, version string) huma.API {
	config := huma.DefaultConfig("labelwire", version)
	config.OpenAPIPath, config.SchemasPath = "/v1/openapi", ""
	// The built-in docs page loads scripts from another host, and the hook adds a $schema field to each body.
	config.DocsPath, config.CreateHooks = "", nil
	return humago.New(mux, config)
}

// reply is a response that is only a JSON body.
type reply[T any] struct{ Body T }

// Paging is the query of a route that returns a page.Page.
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
	if err != nil {
		return 0, fault.Invalid("the cursor is not one that this list gave")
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
			return nil, problem(err)
		}
		return out, nil
	})
}

// problem gives an error its HTTP status.
func problem(err error) huma.StatusError {
	var shaped huma.StatusError
	var refusal *pgconn.PgError
	var unreachable *pgconn.ConnectError
	switch {
	case errors.As(err, &shaped):
		return shaped
	case errors.Is(err, fault.ErrNotFound):
		return huma.Error404NotFound(err.Error())
	case errors.Is(err, fault.ErrInvalid):
		return huma.Error422UnprocessableEntity(err.Error())
	case errors.Is(err, fault.ErrConflict):
		return huma.Error409Conflict(err.Error())
	case errors.As(err, &refusal) && refusal.Code[:2] == "22":
		return huma.Error422UnprocessableEntity("a value cannot be used: " + refusal.Message)
	case errors.Is(err, backlog.ErrOutage), errors.As(err, &unreachable):
		return huma.Error503ServiceUnavailable(err.Error())
	default:
		return huma.Error500InternalServerError(err.Error())
	}
}

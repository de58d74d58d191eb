package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/backlog"
)

const problemType = "application/problem+json"

// problem gives an error its HTTP status.
func problem(err error) huma.StatusError {
	var statusErr huma.StatusError
	var pgErr *pgconn.PgError
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &statusErr):
		return statusErr
	case errors.As(err, &tooLarge):
		return bodyTooLarge(tooLarge.Limit)
	case errors.Is(err, access.ErrForbidden):
		return huma.Error403Forbidden(err.Error())
	case errors.Is(err, apierr.ErrNotFound):
		return huma.Error404NotFound(err.Error())
	case errors.Is(err, apierr.ErrInvalid):
		return huma.Error422UnprocessableEntity(err.Error())
	case errors.Is(err, apierr.ErrConflict):
		return huma.Error409Conflict(err.Error())
	case errors.As(err, &pgErr) && pgErr.Code[:2] == "22":
		return huma.Error422UnprocessableEntity("a value cannot be used: " + pgErr.Message)
	case errors.Is(err, context.Canceled):
		return huma.Error503ServiceUnavailable("the request was ended early, because the server is stopping or the key was revoked")
	case isOutage(err):
		return huma.Error503ServiceUnavailable(err.Error())
	default:
		return huma.Error500InternalServerError(err.Error())
	}
}

// isOutage reports whether the same request may succeed later.
func isOutage(err error) bool {
	// The classes of SQLSTATE for a lost connection, a deadlock, a lack of resources, a shutdown and failed I/O.
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && slices.Contains([]string{"08", "40", "53", "57", "58"}, pgErr.Code[:2]) {
		return true
	}
	return errors.Is(err, backlog.ErrOutage) || errors.As(err, new(*pgconn.ConnectError)) || errors.As(err, new(net.Error)) ||
		errors.Is(err, io.ErrUnexpectedEOF) || pgconn.SafeToRetry(err)
}

type logKey struct{}

// problemFor is problem for a handler's error. It logs what the operator, and not the caller, has to fix.
func problemFor(ctx context.Context, err error) error {
	statusErr := problem(err)
	if log, ok := ctx.Value(logKey{}).(*slog.Logger); ok && statusErr.GetStatus() >= 500 && ctx.Err() == nil {
		log.ErrorContext(ctx, "request failed", "status", statusErr.GetStatus(), "error", err)
	}
	header := http.Header{}
	if carrier, ok := errors.AsType[huma.HeadersError](err); ok {
		header = carrier.GetHeaders()
	}
	if statusErr.GetStatus() == http.StatusServiceUnavailable {
		header.Set("Retry-After", "5")
	}
	return huma.ErrorWithHeaders(statusErr, header)
}

// fail answers with an error from outside a handler.
func fail(w http.ResponseWriter, r *http.Request, err error) {
	err = problemFor(r.Context(), err)
	if carrier, ok := errors.AsType[huma.HeadersError](err); ok {
		maps.Copy(w.Header(), carrier.GetHeaders())
	}
	statusErr := problem(err)
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(statusErr.GetStatus())
	_ = json.NewEncoder(w).Encode(statusErr)
}

// reportFailures logs them by the route's name alone, because an address or a body may hold a question.
func reportFailures(log *slog.Logger) middleware {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		log := log.With("operation", ctx.Operation().OperationID)
		w.Header().Set("Cache-Control", "no-store")
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			if cause != http.ErrAbortHandler && r.Context().Err() == nil { //nolint:errorlint // it is never wrapped
				log.ErrorContext(r.Context(), "panic", "cause", cause, "stack", string(debug.Stack()))
			}
			if w.Header().Get("Content-Type") != "" {
				// The status may have gone out, and only a broken connection can take it back.
				panic(http.ErrAbortHandler)
			}
			fail(w, r, errors.New("an internal fault, which the server's log describes"))
		}()
		next(humago.NewContext(ctx.Operation(), r.WithContext(context.WithValue(r.Context(), logKey{}, log)), w))
	}
}

func describeProblems(spec *huma.OpenAPI, operation *huma.Operation) {
	operation.Responses["default"] = &huma.Response{
		Description: "A problem, as in RFC 9457. After 429 and 503, try again when Retry-After says.",
		Content:     map[string]*huma.MediaType{problemType: {Schema: schemaOf[huma.ErrorModel](spec)}},
	}
}

func schemaOf[T any](spec *huma.OpenAPI) *huma.Schema {
	return spec.Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

// Handler serves mux, and answers with a problem where no route under /v1 matches.
func Handler(mux *http.ServeMux) http.Handler {
	routed := func(r http.Request, method string) bool {
		r.Method = method
		_, pattern := mux.Handler(&r)
		return strings.Contains(pattern, "/v1/")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/v1/") || routed(*r, r.Method) {
			mux.ServeHTTP(w, r)
			return
		}
		allowed := slices.DeleteFunc([]string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
			func(method string) bool { return !routed(*r, method) })
		if len(allowed) == 0 {
			fail(w, r, apierr.NotFound("there is no such route; /v1/openapi.json lists them"))
			return
		}
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		fail(w, r, huma.Error405MethodNotAllowed(fmt.Sprintf("this route takes %s", strings.Join(allowed, " or "))))
	})
}

package api

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/idempotency"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

const (
	idempotencyHeader = "Idempotency-Key"
	maxIdempotencyKey = 255
	unstoredMark      = "unstored"
)

var errKeyReused = apierr.Invalid("this %s was used before, for another request", idempotencyHeader)

// unstored keeps a route's responses from being stored for replay, as those with a secret or a question must be.
func unstored(operation huma.Operation) huma.Operation {
	operation.Metadata = map[string]any{unstoredMark: true}
	return operation
}

func replayable(operation *huma.Operation) bool {
	return operation.Method != http.MethodGet && operation.Metadata[unstoredMark] == nil
}

// replayRepeats answers a write that repeats an Idempotency-Key with what the first one got, if that succeeded.
func replayRepeats(db postgres.DB) middleware {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		key := r.Header.Get(idempotencyHeader)
		if key == "" || !replayable(ctx.Operation()) {
			next(ctx)
			return
		}
		if len(key) > maxIdempotencyKey {
			fail(w, r, apierr.Invalid("%s has more than %d characters", idempotencyHeader, maxIdempotencyKey))
			return
		}
		out := &recorder{ResponseWriter: w, fingerprint: fingerprinter(r)}
		earlier, err := idempotency.Once(r.Context(), db, event.ID("request", audit.Actor(r.Context()), key), func() *idempotency.Response {
			next(humago.NewContext(ctx.Operation(), r, out))
			return out.kept
		})
		switch {
		case out.kept != nil:
			// The work is done, so the caller is told so even if the response could not be stored.
			if err != nil {
				_ = problemFor(r.Context(), err)
			}
			send(w, out.kept)
		case err != nil:
			fail(w, r, err)
		case earlier == nil:
		case !bytes.Equal(earlier.Fingerprint, out.fingerprint()):
			fail(w, r, errKeyReused)
		default:
			w.Header().Set("Idempotent-Replayed", "true")
			send(w, earlier)
		}
	}
}

func send(w http.ResponseWriter, response *idempotency.Response) {
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.Status)
	_, _ = w.Write(response.Body)
}

// fingerprinter hashes a request's body as it is read, since a sheet may be too large to hold. The function that it
// returns reads what is left, and gives the hash.
func fingerprinter(r *http.Request) func() []byte {
	sum := sha256.New()
	fmt.Fprintln(sum, r.Method, r.URL.EscapedPath(), r.URL.Query().Encode())
	r.Body = io.NopCloser(io.TeeReader(r.Body, sum))
	return func() []byte {
		_, _ = io.Copy(io.Discard, r.Body)
		return sum.Sum(nil)
	}
}

// recorder holds back a successful JSON or empty response until it is stored, so that a repeat never finds it
// missing. Failures and streams pass straight through.
type recorder struct {
	http.ResponseWriter
	fingerprint func() []byte
	kept        *idempotency.Response
}

func (r *recorder) WriteHeader(status int) {
	kind := r.Header().Get("Content-Type")
	if status >= 300 || kind != "" && !strings.HasPrefix(kind, "application/json") {
		r.ResponseWriter.WriteHeader(status)
		return
	}
	r.kept = &idempotency.Response{Fingerprint: r.fingerprint(), Status: status, Header: r.Header().Clone()}
}

func (r *recorder) Write(p []byte) (int, error) {
	if r.kept == nil {
		return r.ResponseWriter.Write(p)
	}
	r.kept.Body = append(r.kept.Body, p...)
	return len(p), nil
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func describeIdempotency(_ *huma.OpenAPI, operation *huma.Operation) {
	if replayable(operation) {
		operation.Parameters = append(operation.Parameters, &huma.Param{
			Name: idempotencyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString, MaxLength: new(maxIdempotencyKey)},
			Description: "For 24 hours, the same request with the same value gets the first response again, and is not done twice.",
		})
	}
}

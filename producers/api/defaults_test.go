package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type upload struct{ body io.Reader }

func (u *upload) Resolve(ctx huma.Context) []error {
	u.body = ctx.BodyReader()
	return nil
}

// TestWhatEveryRouteGets adds a route that asks for nothing, as a new feature's would.
func TestWhatEveryRouteGets(t *testing.T) {
	mux, pool := http.NewServeMux(), pgtest.Pool(t)
	var runs atomic.Int64
	work := func() error { return nil }
	route(New(mux, "test", pool, slog.New(slog.DiscardHandler)), op(http.MethodPost, "/things", "add-thing", ""), func(_ context.Context, in *upload) (int64, error) {
		if _, err := io.ReadAll(in.body); err != nil {
			return 0, err
		}
		return runs.Add(1), work()
	})
	owner := access.AsOwner(t.Context())
	send := func(ctx context.Context, method, path, key, body string) *httptest.ResponseRecorder {
		// The wrapper hides the length, as a chunked upload does.
		r, w := httptest.NewRequestWithContext(ctx, method, path, io.MultiReader(strings.NewReader(body))), httptest.NewRecorder()
		r.Header.Set(idempotencyHeader, key)
		Handler(mux).ServeHTTP(w, r)
		return w
	}
	post := func(key, body string) *httptest.ResponseRecorder {
		return send(owner, http.MethodPost, "/v1/things", key, body)
	}
	wantProblem := func(t *testing.T, got *httptest.ResponseRecorder, status int) {
		t.Helper()
		if got.Code != status || got.Header().Get("Content-Type") != problemType || !strings.Contains(got.Body.String(), fmt.Sprintf(`"status":%d`, status)) {
			t.Errorf("want a problem with status %d, got %d %v %s", status, got.Code, got.Header(), got.Body)
		}
	}

	t.Run("refusals", func(t *testing.T) {
		wantProblem(t, send(t.Context(), http.MethodPost, "/v1/things", "", ""), 403)
		wantProblem(t, send(owner, http.MethodGet, "/v1/thongs", "", ""), 404)
		wantProblem(t, send(owner, http.MethodGet, "/v1/things", "", ""), 405)
		wantProblem(t, send(owner, http.MethodPost, "/v1/things?sinse=1", "", ""), 422)
		wantProblem(t, post("", strings.Repeat("x", defaultBodyLimit+1)), 413)
		if runs.Load() != 0 {
			t.Error("a refused request was carried out")
		}
	})

	t.Run("errors", func(t *testing.T) {
		for cause, status := range map[error]int{
			apierr.NotFound("x"): 404, apierr.Conflict("x"): 409, apierr.Invalid("x"): 422, &pgconn.PgError{Code: "22021"}: 422,
			backlog.ErrOutage: 503, &pgconn.PgError{Code: "57P01"}: 503, &pgconn.PgError{Code: "53100"}: 503, io.ErrUnexpectedEOF: 503,
			errors.New("a bug"): 500,
		} {
			work = func() error { return fmt.Errorf("add a thing: %w", cause) }
			got := post("freed by each failure", "")
			wantProblem(t, got, status)
			if retry := got.Header().Get("Retry-After") != ""; retry != (status == 503) {
				t.Errorf("%v: got the header %v", cause, got.Header())
			}
		}
		work = func() error { panic("a bug") }
		wantProblem(t, post("freed by each failure", ""), 500)
		wantProblem(t, post("freed by each failure", ""), 500)
	})

	t.Run("idempotency keys", func(t *testing.T) {
		runs.Store(0)
		hangingUp, hangUp := context.WithCancel(owner)
		work = func() error {
			work = func() error { return nil }
			wantProblem(t, post("k", "sheet"), 409)
			hangUp()
			return nil
		}
		send(hangingUp, http.MethodPost, "/v1/things", "k", "sheet")
		if again := post("k", "sheet"); again.Code != 200 || again.Body.String() != "1\n" || again.Header().Get("Idempotent-Replayed") != "true" {
			t.Errorf("the repeat got %d %v %q", again.Code, again.Header(), again.Body)
		}
		wantProblem(t, post("k", "another sheet"), 422)
		if other := send(audit.WithActor(owner, "another"), http.MethodPost, "/v1/things", "k", "sheet"); other.Body.String() != "2\n" {
			t.Errorf("another caller with the same value got %q", other.Body)
		}
		if _, err := pool.Exec(t.Context(), `UPDATE idempotent_requests SET expires_at = now()`); err != nil {
			t.Fatal(err)
		}
		if later := post("k", "sheet"); later.Body.String() != "3\n" {
			t.Errorf("after its time the value got %q", later.Body)
		}
	})
}

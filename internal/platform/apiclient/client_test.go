package apiclient_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labelwire/labelwire/internal/platform/apiclient"
)

// limited turns so many requests away for ten minutes each, and then echoes the body.
type limited int

func (l *limited) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if *l--; *l >= 0 {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	}
	_, err := io.Copy(w, r.Body)
	return w.Result(), err
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, got := time.Now(), ""
		err := apiclient.Remote("example.test", "", new(limited(3))).Post(t.Context(), "/echo", "dose", &got)
		if err != nil || got != "dose" || time.Since(start) != 30*time.Minute {
			t.Errorf("got %q, %v after %s", got, err, time.Since(start))
		}
	})
}

func TestTheWaitEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := apiclient.Remote("example.test", "", new(limited(1))).Post(ctx, "/echo", "dose", nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAStreamIsNotSentTwice(t *testing.T) {
	stream := io.MultiReader(strings.NewReader("dose"))
	_, err := apiclient.Remote("example.test", "", new(limited(1))).Do(t.Context(), http.MethodPost, "/echo", nil, "text/plain", stream)
	if problem, ok := errors.AsType[*apiclient.Error](err); !ok || problem.Status != http.StatusTooManyRequests {
		t.Errorf("got %v", err)
	}
}

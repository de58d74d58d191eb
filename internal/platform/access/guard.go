package access

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/time/rate"

	"github.com/labelwire/labelwire/internal/platform/wait"
)

// recheckEvery bounds how long a stream or a wait outlives its key.
const recheckEvery = 2 * time.Second

var errNoKey = errors.New("this server needs a key, sent as `Authorization: Bearer KEY` or with --key; `labelwire keys create` makes one")

// Guard stands before everything that is served on the network. Set it up before it serves.
type Guard struct {
	Pool *pgxpool.Pool
	// KeysRequired is false only on loopback, where whoever is on the machine may do anything.
	KeysRequired bool
	// SignInPage, if set, is where a browser without a session is sent, with the page that it wanted as `next`.
	// If it was sending a form, `unsent` is set, and a form without a file is posted there, so that what was typed is not lost.
	SignInPage string

	open []string
	// limiters holds a *rate.Limiter by key id. Each server counts for itself.
	limiters sync.Map
}

// Open lets paths be reached without a key. One that ends in a slash covers all below it.
func (g *Guard) Open(paths ...string) { g.open = append(g.open, paths...) }

func (g *Guard) isOpen(requested string) bool {
	requested = path.Clean(requested)
	return slices.ContainsFunc(g.open, func(open string) bool {
		return requested == open || strings.HasSuffix(open, "/") && strings.HasPrefix(requested, open)
	})
}

// Wrap admits requests to next, each with its Caller. Any key passes; next must Require what is more than reading.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch {
		case !g.KeysRequired && !namesLoopback(r.Host):
			refuse(w, http.StatusForbidden, "this server answers only to localhost and loopback addresses; to serve it under another name, start it with --require-keys")
		case crossOrigin(r):
			refuse(w, http.StatusForbidden, "requests from pages of another origin are refused")
		case g.KeysRequired && g.isOpen(r.URL.Path):
			next.ServeHTTP(w, r)
		default:
			g.admit(w, r, next)
		}
	})
}

func (g *Guard) admit(w http.ResponseWriter, r *http.Request, next http.Handler) {
	key, err := g.keyOf(r.Context(), r)
	switch {
	case errors.Is(err, errNoKey) && !g.KeysRequired:
		next.ServeHTTP(w, r.WithContext(withCaller(r.Context(), Caller{Scope: Admin})))
	case errors.Is(err, errNoKey), errors.Is(err, ErrUnknownKey):
		g.challenge(w, r, err)
	case err != nil:
		// The cause may name hosts and users, and the caller is not known yet.
		w.Header().Set("Retry-After", "5")
		refuse(w, http.StatusServiceUnavailable, "the key cannot be checked, because Postgres does not answer")
	default:
		if delay := g.throttle(key); delay > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(delay.Seconds()))))
			refuse(w, http.StatusTooManyRequests, fmt.Sprintf("the key %s may make %d requests a minute", key.Name, key.RateLimit))
			return
		}
		ctx, cancel := context.WithCancel(withCaller(r.Context(), Caller{Scope: key.Scope, Key: &key}))
		defer cancel()
		go g.untilRevoked(ctx, r.Clone(ctx), cancel)
		next.ServeHTTP(w, r.WithContext(ctx))
	}
}

// keyOf returns the key that a request carries. One that is offered counts even where none is needed, so that the
// audit trail names it.
func (g *Guard) keyOf(ctx context.Context, r *http.Request) (Key, error) {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return keyWithSecret(ctx, g.Pool, secret)
	}
	// Feed readers can send nothing else. Any other password is meant for a proxy.
	if _, password, _ := r.BasicAuth(); strings.HasPrefix(password, secretPrefix) {
		return keyWithSecret(ctx, g.Pool, password)
	}
	// All ports of a host share its cookies, so on a server without keys this one is another server's.
	if cookie, err := r.Cookie(cookieName); err == nil && g.KeysRequired {
		return g.keyOfSession(ctx, cookie.Value)
	}
	return Key{}, errNoKey
}

func (g *Guard) untilRevoked(ctx context.Context, r *http.Request, end func()) {
	for wait.For(ctx, recheckEvery) == nil {
		if _, err := g.keyOf(ctx, r); errors.Is(err, ErrUnknownKey) {
			end()
		}
	}
}

// throttle counts a request, or returns how long its caller must wait. A minute's worth may come at once.
func (g *Guard) throttle(key Key) time.Duration {
	limiter, _ := g.limiters.LoadOrStore(key.ID, rate.NewLimiter(rate.Limit(key.RateLimit)/60, key.RateLimit))
	if limiter.(*rate.Limiter).Allow() {
		return 0
	}
	return time.Minute / time.Duration(key.RateLimit)
}

func (g *Guard) challenge(w http.ResponseWriter, r *http.Request, cause error) {
	if g.KeysRequired && g.SignInPage != "" && !forAPI(r) && strings.Contains(r.Header.Get("Accept"), "text/html") {
		next := g.SignInPage + "?next=" + url.QueryEscape(r.URL.RequestURI())
		switch {
		case r.Method == http.MethodGet:
			http.Redirect(w, r, next, http.StatusSeeOther)
		case r.Header.Get("Content-Type") == "application/x-www-form-urlencoded":
			http.Redirect(w, r, next+"&unsent=1", http.StatusTemporaryRedirect)
		default:
			http.Redirect(w, r, g.SignInPage+"?unsent=1", http.StatusSeeOther)
		}
		return
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="labelwire"`)
	if path.Ext(r.URL.Path) == ".atom" {
		// Offered anywhere else, it would make browsers open a password box.
		w.Header().Set("WWW-Authenticate", `Basic realm="labelwire"`)
	}
	refuse(w, http.StatusUnauthorized, cause.Error())
}

// refuse writes an RFC 9457 problem.
func refuse(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"title": http.StatusText(status), "status": status, "detail": detail})
}

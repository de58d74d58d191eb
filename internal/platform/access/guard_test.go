package access_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var whoAmI = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, audit.Actor(r.Context()), " ", access.CallerOf(r.Context()).Scope)
})

// call hands a request such as "GET /" straight to a handler. Each header is written "Name: value".
func call(h http.Handler, line string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	r, w := httptest.NewRequest(method, "http://127.0.0.1:8080"+path, nil), httptest.NewRecorder()
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			r.Host = value
		} else {
			r.Header.Set(name, value)
		}
	}
	h.ServeHTTP(w, r)
	return w
}

func newKey(t *testing.T, pool *pgxpool.Pool, name string, rateLimit int) (access.IssuedKey, string) {
	t.Helper()
	key, err := access.CreateKey(t.Context(), pool, access.KeyOrder{Name: name, Scope: access.Ask, RateLimit: rateLimit})
	if err != nil {
		t.Fatal(err)
	}
	return key, "Authorization: Bearer " + key.Secret
}

func revoke(t *testing.T, pool *pgxpool.Pool, name string) {
	t.Helper()
	if _, err := access.RevokeKey(t.Context(), pool, name); err != nil {
		t.Error(err)
	}
}

func TestLoopbackRefusesOtherOriginsAndHosts(t *testing.T) {
	h := new(access.Guard).Wrap(whoAmI)
	for _, test := range []struct {
		want    int
		line    string
		headers []string
	}{
		{200, "POST /v1/questions", nil},
		{200, "GET /", []string{"Host: LOCALHOST:9"}},
		{200, "GET /", []string{"Host: [::1]:8080"}},
		{200, "POST /", []string{"Origin: http://127.0.0.1:8080"}},
		{200, "POST /", []string{"Origin: null", "Sec-Fetch-Site: same-origin"}},
		{200, "GET /changes", []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"}},
		{403, "GET /", []string{"Host: site.example"}},
		{403, "GET /", []string{"Host: 127.0.0.1.site.example"}},
		{403, "GET /", []string{"Host: 0.0.0.0:8080"}},
		{403, "POST /", []string{"Host: site.example", "Origin: http://site.example", "Sec-Fetch-Site: same-origin"}},
		{403, "GET /v1/labels", []string{"Origin: https://site.example"}},
		{403, "POST /", []string{"Origin: http://127.0.0.1:3000"}},
		{403, "POST /", []string{"Origin: null"}},
		{403, "POST /", []string{"Sec-Fetch-Site: same-site", "Sec-Fetch-Dest: document"}},
		{403, "GET /changes", []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: iframe"}},
		{403, "GET /v1/audit/export", []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"}},
	} {
		if got := call(h, test.line, test.headers...); got.Code != test.want {
			t.Errorf("%s %q: got %d, want %d", test.line, test.headers, got.Code, test.want)
		}
	}
}

func TestKeys(t *testing.T) {
	pool := pgtest.Pool(t)
	guard := &access.Guard{Pool: pool, KeysRequired: true}
	guard.Open("/healthz", "/static/")
	h := guard.Wrap(whoAmI)
	key, bearer := newKey(t, pool, "portal", 100)
	named := "key:portal:" + key.ID + " ask"

	t.Run("are needed for all but the open paths", func(t *testing.T) {
		for path, want := range map[string]int{"/": 401, "/v1/labels": 401, "/healthz": 200, "/healthz/x": 401, "/static/a.css": 200, "/static/../metrics": 401} {
			if got := call(h, "GET "+path); got.Code != want {
				t.Errorf("%s: got %d, want %d", path, got.Code, want)
			}
		}
		if got := call(h, "GET /", bearer+"x"); got.Code != 401 || got.Header().Get("WWW-Authenticate") == "" {
			t.Errorf("a wrong key got %d %v", got.Code, got.Header())
		}
	})
	t.Run("name the caller, on loopback too", func(t *testing.T) {
		basic := httptest.NewRequest(http.MethodGet, "/", nil)
		basic.SetBasicAuth("reader", key.Secret)
		for _, got := range []*httptest.ResponseRecorder{
			call(h, "GET /", bearer, "Host: labels.example"),
			call(h, "GET /", "Authorization: "+basic.Header.Get("Authorization")),
			call((&access.Guard{Pool: pool}).Wrap(whoAmI), "GET /", bearer),
		} {
			if got.Body.String() != named {
				t.Errorf("got %s, want %s", got.Body, named)
			}
		}
	})
	t.Run("are stored hashed", func(t *testing.T) {
		var all string
		err := pool.QueryRow(t.Context(), `SELECT k::text || encode(secret_hash, 'escape') || a.body FROM api_keys k JOIN audit a ON a.subject = k.id`).Scan(&all)
		if err != nil || strings.Contains(all, key.Secret[len(key.Secret)-20:]) {
			t.Errorf("%v: %s", err, all)
		}
	})
	t.Run("each have a rate limit", func(t *testing.T) {
		_, slow := newKey(t, pool, "slow", 2)
		first, second, third := call(h, "GET /", slow), call(h, "GET /", slow), call(h, "GET /", slow)
		got := fmt.Sprint(first.Code, second.Code, third.Code, third.Header()["Retry-After"], call(h, "GET /", bearer).Code)
		if want := "200 200 429 [30] 200"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
	t.Run("end with their open requests when revoked", func(t *testing.T) {
		if _, err := access.CreateKey(t.Context(), pool, access.KeyOrder{Name: "portal", Scope: access.Read, RateLimit: 1}); !errors.Is(err, apierr.ErrConflict) {
			t.Errorf("a second key of the same name: %v", err)
		}
		call(guard.Wrap(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			revoke(t, pool, "portal")
			select {
			case <-r.Context().Done():
			case <-time.After(time.Minute):
				t.Error("the request outlived its key")
			}
		})), "GET /", bearer)
		_, successor := newKey(t, pool, "portal", 100)
		if old, fresh := call(h, "GET /", bearer).Code, call(h, "GET /", successor).Code; old != 401 || fresh != 200 {
			t.Errorf("the revoked key got %d, and a new one of its name %d", old, fresh)
		}
	})
	t.Run("cannot be checked in an outage", func(t *testing.T) {
		pool.Close()
		if got := call(h, "GET /", bearer); got.Code != 503 {
			t.Errorf("got %d", got.Code)
		}
	})
}

func TestBrowserSessions(t *testing.T) {
	pool := pgtest.Pool(t)
	guard := &access.Guard{Pool: pool, KeysRequired: true, SignInPage: "/sign-in"}
	h := guard.Wrap(whoAmI)
	key, _ := newKey(t, pool, "ana", 100)
	signIn := func() string {
		got := call(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if err := guard.SignIn(w, r, "lw_wrong"); !errors.Is(err, access.ErrUnknownKey) {
				t.Errorf("a wrong key: %v", err)
			}
			if err := guard.SignIn(w, r, key.Secret+"\n"); err != nil {
				t.Fatal(err)
			}
		}), "POST /sign-in", "X-Forwarded-Proto: https")
		cookie, err := http.ParseSetCookie(got.Header().Get("Set-Cookie"))
		if err != nil || !cookie.HttpOnly || !cookie.Secure || strings.Contains(key.Secret, cookie.Value) {
			t.Fatalf("got the cookie %v, %v", cookie, err)
		}
		return "Cookie: " + cookie.Name + "=" + cookie.Value
	}

	if got := call(h, "GET /changes?set=1", "Accept: text/html").Header().Get("Location"); got != "/sign-in?next=%2Fchanges%3Fset%3D1" {
		t.Errorf("a stranger was sent to %q", got)
	}
	if got := call(h, "POST /v1/questions", signIn(), "Origin: https://site.example"); got.Code != 403 {
		t.Errorf("another site's form got %d", got.Code)
	}
	for _, end := range []struct {
		name string
		do   func(cookie string)
	}{
		{"signing out", func(cookie string) {
			call(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _ = guard.SignOut(w, r) }), "POST /", cookie)
		}},
		{"expiry", func(string) { _, _ = pool.Exec(t.Context(), `UPDATE sign_ins SET expires_at = now()`) }},
		{"revocation", func(string) { revoke(t, pool, key.ID) }},
	} {
		cookie := signIn()
		before := call(h, "GET /v1/labels", cookie)
		end.do(cookie)
		if after := call(h, "GET /v1/labels", cookie); before.Body.String() != "key:ana:"+key.ID+" ask" || after.Code != 401 {
			t.Errorf("%s: before it %s, and after it %d", end.name, before.Body, after.Code)
		}
	}
}

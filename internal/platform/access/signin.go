package access

import (
	"context"
	"net/http"
	"time"

	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

const (
	cookieName = "labelwire_session"
	signInFor  = 12 * time.Hour
)

// SignIn gives a browser a cookie that acts as the key with that secret, or returns ErrUnknownKey.
// The cookie holds a token of its own, so the secret is not kept in the browser.
func (g *Guard) SignIn(w http.ResponseWriter, r *http.Request, secret string) error {
	ctx := r.Context()
	key, err := keyWithSecret(ctx, g.Pool, secret)
	if err != nil {
		return err
	}
	token := newToken()
	err = postgres.InTx(ctx, g.Pool, func(tx *postgres.Tx) error {
		_, err := tx.Exec(ctx, `
			WITH expired AS (DELETE FROM sign_ins WHERE expires_at < now())
			INSERT INTO sign_ins VALUES ($1, $2, now() + $3::interval)`, hashOf(token), key.ID, signInFor)
		if err != nil {
			return err
		}
		return audit.Record(withCaller(ctx, Caller{Key: &key}), tx, audit.Entry{Kind: "key.signed_in", Subject: key.ID})
	})
	if err == nil {
		setCookie(w, r, token, int(signInFor.Seconds()))
	}
	return err
}

// SignOut ends the browser's session.
func (g *Guard) SignOut(w http.ResponseWriter, r *http.Request) (err error) {
	if cookies := r.CookiesNamed(cookieName); len(cookies) > 0 {
		_, err = g.Pool.Exec(r.Context(), `DELETE FROM sign_ins WHERE token_hash = $1`, hashOf(cookies[0].Value))
	}
	setCookie(w, r, "", -1)
	return err
}

func (g *Guard) keyOfSession(ctx context.Context, token string) (Key, error) {
	return oneKey(ctx, g.Pool, `
		SELECT `+keyColumns+` FROM sign_ins JOIN api_keys ON id = key_id
		WHERE token_hash = $1 AND expires_at > now() AND revoked_at IS NULL`, hashOf(token))
}

func setCookie(w http.ResponseWriter, r *http.Request, token string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: token, Path: "/", MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		// The proxy's header can be trusted here, since a false one only makes the cookie stricter.
		Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

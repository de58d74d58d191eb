// Package idempotency remembers responses in Postgres, so that a request that is sent again, to any server, is done once.
package idempotency

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

const (
	keptFor = 24 * time.Hour
	// lease is how long a request stays claimed after its server was last heard from.
	lease = 30 * time.Second
)

// Response is what a request got.
type Response struct {
	// Fingerprint identifies the request, so that the reuse of a key for another can be refused.
	Fingerprint []byte
	Status      int
	Header      http.Header
	Body        []byte
}

// Once returns the response that is remembered under id, if there is one. Otherwise it calls do, and remembers what
// that returns; nil leaves the id free for another try. While do runs, other calls get an apierr.ErrConflict.
func Once(ctx context.Context, db postgres.DB, id string, do func() *Response) (earlier *Response, err error) {
	attempt := rand.Text()
	if _, err := db.Exec(ctx, `DELETE FROM idempotent_requests WHERE expires_at < now()`); err != nil {
		return nil, fmt.Errorf("forget old idempotency keys: %w", err)
	}
	claimed, err := db.Exec(ctx, `
		INSERT INTO idempotent_requests (id, attempt, expires_at) VALUES ($1, $2, now() + $3::interval) ON CONFLICT DO NOTHING`,
		id, attempt, lease)
	if err != nil {
		return nil, fmt.Errorf("claim the idempotency key: %w", err)
	}
	if claimed.RowsAffected() == 0 {
		return remembered(ctx, db, id)
	}

	// A caller that hangs up is the one that will try again, so its outcome must be stored all the same.
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	go renew(ctx, db, id, attempt)
	var r *Response
	defer func() {
		if r == nil {
			// If this fails, the lease runs out.
			_, _ = db.Exec(ctx, `DELETE FROM idempotent_requests WHERE id = $1 AND attempt = $2`, id, attempt)
		}
	}()
	if r = do(); r == nil {
		return nil, nil
	}
	_, err = db.Exec(ctx, `
		UPDATE idempotent_requests SET expires_at = now() + $3::interval, fingerprint = $4, status = $5, header = $6, body = $7
		WHERE id = $1 AND attempt = $2`, id, attempt, keptFor, r.Fingerprint, r.Status, r.Header, r.Body)
	if err != nil {
		return nil, fmt.Errorf("store the response for its idempotency key: %w", err)
	}
	return nil, nil
}

// Forget drops the responses that were stored before a time. A job's may repeat words of its sheet.
func Forget(ctx context.Context, db postgres.DB, before time.Time) error {
	_, err := db.Exec(ctx, `DELETE FROM idempotent_requests WHERE status IS NOT NULL AND expires_at - $2::interval < $1`, before, keptFor)
	return err
}

// ForgetAbout drops the responses that name an id.
func ForgetAbout(ctx context.Context, db postgres.DB, id string) error {
	_, err := db.Exec(ctx, `DELETE FROM idempotent_requests WHERE position($1::bytea IN body) > 0`, []byte(id))
	return err
}

func remembered(ctx context.Context, db postgres.DB, id string) (*Response, error) {
	var r Response
	err := db.QueryRow(ctx, `SELECT fingerprint, status, header, body FROM idempotent_requests WHERE id = $1 AND status IS NOT NULL`, id).
		Scan(&r.Fingerprint, &r.Status, &r.Header, &r.Body)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return nil, apierr.Conflict("a request with this Idempotency-Key is still running; try again in a moment")
	case err != nil:
		return nil, fmt.Errorf("read the response for the idempotency key: %w", err)
	}
	return &r, nil
}

func renew(ctx context.Context, db postgres.DB, id, attempt string) {
	for wait.For(ctx, lease/3) == nil {
		_, _ = db.Exec(ctx, `
			UPDATE idempotent_requests SET expires_at = now() + $3::interval WHERE id = $1 AND attempt = $2 AND status IS NULL`,
			id, attempt, lease)
	}
}

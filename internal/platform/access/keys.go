package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Requests a minute.
const (
	DefaultRateLimit = 600
	maxRateLimit     = 1_000_000
)

// secretPrefix lets scanners find a leaked secret. The id that follows it says which key to revoke.
const secretPrefix = "lw_"

// ErrUnknownKey says that a secret is not that of a key in force. It does not tell a wrong key from a revoked one.
var ErrUnknownKey = errors.New("the key is unknown or revoked")

var keyName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$`)

// Key describes an API key, without its secret.
type Key struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Scope     Scope      `json:"scope" enum:"read,ask,admin"`
	RateLimit int        `json:"rate_limit" doc:"requests a minute"`
	CreatedAt time.Time  `json:"created_at"`
	RevokedAt *time.Time `json:"revoked_at,omitempty"`
	Team      string     `json:"team,omitempty"`
}

const keyColumns = `id, name, scope, rate_limit, created_at, revoked_at, team`

// KeyOrder asks for a key.
type KeyOrder struct {
	Name      string `json:"name" pattern:"^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$" doc:"who or what will use it, as the audit trail will say"`
	Scope     Scope  `json:"scope" enum:"read,ask,admin" doc:"each includes those before it"`
	RateLimit int    `json:"rate_limit,omitempty" minimum:"1" maximum:"1000000" default:"600" doc:"requests a minute"`
	Team      string `json:"team,omitempty" maxLength:"64" doc:"it then sees only the questions, answers and jobs of this team's keys"`
}

// Check returns what is wrong with the order, if anything.
func (o KeyOrder) Check() error {
	switch {
	case !keyName.MatchString(o.Name):
		return apierr.Invalid("a key's name has up to 64 letters, digits and . _ @ -, and starts with a letter or digit")
	case !Admin.Allows(o.Scope):
		return apierr.Invalid("the scope must be read, ask or admin")
	case o.Team != "" && !keyName.MatchString(o.Team):
		return apierr.Invalid("a team's name has up to 64 letters, digits and . _ @ -, and starts with a letter or digit")
	case o.Team != "" && o.Scope == Admin:
		return apierr.Invalid("an admin key cannot belong to a team, since it reads the audit trail and makes other keys")
	case o.RateLimit < 1 || o.RateLimit > maxRateLimit:
		return apierr.Invalid("the rate limit must be from 1 to %d requests a minute", maxRateLimit)
	}
	return nil
}

// IssuedKey is a new key with its secret.
type IssuedKey struct {
	Key
	Secret string `json:"secret" doc:"shown this once; only its hash is stored"`
}

// CreateKey makes a key, and records that.
func CreateKey(ctx context.Context, pool *pgxpool.Pool, order KeyOrder) (issued IssuedKey, err error) {
	if err := order.Check(); err != nil {
		return issued, err
	}
	id := strings.ToLower(rand.Text()[:10])
	issued.Secret = secretPrefix + id + "_" + newToken()
	err = postgres.InTx(ctx, pool, func(tx *postgres.Tx) error {
		issued.Key, err = oneKey(ctx, tx, `
			INSERT INTO api_keys (id, name, secret_hash, scope, rate_limit, team) VALUES ($1, $2, $3, $4, $5, lower($6))
			ON CONFLICT (name) WHERE revoked_at IS NULL DO NOTHING RETURNING `+keyColumns,
			id, order.Name, hashOf(issued.Secret), order.Scope, order.RateLimit, order.Team)
		if errors.Is(err, ErrUnknownKey) {
			return apierr.Conflict("a key named %q is in force: revoke it, or choose another name", order.Name)
		}
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Entry{Kind: "key.created", Subject: id, Detail: order})
	})
	return issued, err
}

// Keys lists up to limit keys whose ids sort above after, revoked ones too.
func Keys(ctx context.Context, db postgres.DB, after string, limit int) ([]Key, error) {
	return postgres.Rows[Key](ctx, db, `SELECT `+keyColumns+` FROM api_keys WHERE id > $1 ORDER BY id LIMIT $2`, after, limit)
}

// RevokeKey ends the key with that id, or the one in force with that name, and with it its browser sessions.
func RevokeKey(ctx context.Context, pool *pgxpool.Pool, idOrName string) (key Key, err error) {
	err = postgres.InTx(ctx, pool, func(tx *postgres.Tx) error {
		key, err = oneKey(ctx, tx, `
			SELECT `+keyColumns+` FROM api_keys WHERE $1 IN (id, name)
			ORDER BY id = $1 DESC, revoked_at DESC NULLS FIRST LIMIT 1 FOR UPDATE`, idOrName)
		if errors.Is(err, ErrUnknownKey) {
			return apierr.NotFound("no key has that id or name; `labelwire keys list` shows them")
		}
		if err != nil || key.RevokedAt != nil {
			return err
		}
		key, err = oneKey(ctx, tx, `UPDATE api_keys SET revoked_at = clock_timestamp() WHERE id = $1 RETURNING `+keyColumns, key.ID)
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Entry{Kind: "key.revoked", Subject: key.ID, Detail: map[string]string{"name": key.Name}})
	})
	return key, err
}

func keyWithSecret(ctx context.Context, db postgres.DB, secret string) (Key, error) {
	return oneKey(ctx, db, `SELECT `+keyColumns+` FROM api_keys WHERE secret_hash = $1 AND revoked_at IS NULL`, hashOf(strings.TrimSpace(secret)))
}

func oneKey(ctx context.Context, db postgres.DB, sql string, args ...any) (Key, error) {
	rows, _ := db.Query(ctx, sql, args...)
	key, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Key])
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return key, ErrUnknownKey
	case err != nil:
		return key, fmt.Errorf("read the keys: %w", err)
	}
	return key, nil
}

func newToken() string { return strings.ToLower(rand.Text() + rand.Text()) }

func hashOf(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

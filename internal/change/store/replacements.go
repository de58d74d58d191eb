package store

import (
	"context"
	"time"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Replacement is a label's claim to replace another set.
type Replacement struct {
	SetID          string
	Version        int // the replaced set's current one
	FirstSeen      time.Time
	SuccessorSetID string
}

// chain lists a set, $1, and then each set that replaces the one before.
const chain = `
	WITH RECURSIVE chain (set_id, depth) AS (
		SELECT $1::text, 0
		UNION ALL SELECT r.successor_set_id, depth + 1 FROM chain JOIN label_replacements r USING (set_id) WHERE depth < 100
	)`

// LockReplacements holds off, until tx ends, all others who make claims or act on them. Without it, a set and its successor
// that arrive together could each miss the other, or both record the replacement.
func LockReplacements(ctx context.Context, tx postgres.DB) error {
	return Lock(ctx, tx, "replacements")
}

// Claim notes that a label says it replaces a set. A claim that would close a circle is dropped.
func Claim(ctx context.Context, tx postgres.DB, successor, replaced string) error {
	_, err := tx.Exec(ctx, chain+`
		INSERT INTO label_replacements SELECT $2, $1 WHERE NOT EXISTS (SELECT FROM chain WHERE set_id = $2)
		ON CONFLICT DO NOTHING`, successor, replaced)
	return err
}

// Unrecorded returns the claims by or on a set whose replaced set is loaded, and has no change yet that says so.
func Unrecorded(ctx context.Context, db postgres.DB, setID string) ([]Replacement, error) {
	return postgres.Rows[Replacement](ctx, db, `
		SELECT set_id, s.current_version, s.first_seen_at, successor_set_id
		FROM label_replacements r JOIN label_sets s USING (set_id)
		WHERE $1 IN (set_id, successor_set_id) AND s.current_version > 0
			AND NOT EXISTS (SELECT FROM changes c WHERE c.set_id = r.set_id AND c.event = 'replaced' AND c.retraction = '')
		ORDER BY set_id`, setID)
}

// Replaced returns those of the sets that another has replaced.
func Replaced(ctx context.Context, db postgres.DB, setIDs []string) ([]string, error) {
	return postgres.Column[string](ctx, db, `SELECT set_id FROM label_replacements WHERE set_id = ANY($1)`, setIDs)
}

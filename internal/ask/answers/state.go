package answers

import (
	"context"
	"time"

	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Revise moves an answer to a new state, and returns the number of that revision.
func Revise(ctx context.Context, db postgres.DB, id, state, supersededBy string) (int, error) {
	return postgres.Value[int](ctx, db, `
		UPDATE answers SET state = $2, superseded_by = $3, revision = revision + 1, revised_at = clock_timestamp()
		WHERE id = $1 RETURNING revision`, id, state, supersededBy)
}

// Ending says when an answer was superseded, and by which, or else when it was withdrawn.
type Ending struct {
	ID, SupersededBy string
	At               time.Time
}

// Endings returns the endings of these answers, and of all that have followed them.
func Endings(ctx context.Context, db postgres.DB, ids []string) ([]Ending, error) {
	return postgres.Rows[Ending](ctx, db, `
		WITH RECURSIVE chain AS (
			SELECT id, state, superseded_by, revised_at FROM answers WHERE id = ANY($1)
			UNION
			SELECT a.id, a.state, a.superseded_by, a.revised_at FROM chain JOIN answers a ON a.id = chain.superseded_by)
		SELECT id, superseded_by, coalesce(revised_at, now()) FROM chain WHERE state IN ('superseded', 'withdrawn')`, ids)
}

// WhyWithdrawn tells a reader why a withdrawn answer must not be relied on.
func WhyWithdrawn(a schemas.Answer) string {
	switch {
	case a.LiveUntil != nil && a.LiveUntil.Before(time.Now()):
		return "this answer is past its time limit, and is no longer checked. Ask again."
	case a.Question == "":
		return "its question was erased, so this answer is no longer checked."
	case a.Currency != nil && a.Currency.SourceWithdrawn:
		return "the version that it rests on was loaded by mistake, and has been withdrawn."
	default:
		return "the source no longer answers this question."
	}
}

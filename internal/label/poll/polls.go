// Package poll keeps the DailyMed poller's place, its work and its gaps in Postgres.
package poll

import (
	"context"
	"time"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Place is the unbroken run of publication days for which a scope has been listed.
type Place struct {
	Scope string
	// Since is zero if the run goes back to the beginning.
	Since, Through time.Time
	// Began is what Through was when the scope was first listed.
	Began time.Time
}

// Places returns the place of each scope that was ever listed.
func Places(ctx context.Context, db postgres.DB) ([]Place, error) {
	return postgres.Rows[Place](ctx, db, `SELECT scope, since, through, began FROM poll_scopes ORDER BY scope`)
}

// Advance records that a scope was listed for these days. Days that do not touch its run leave the place
// where it is, so that the days between are still caught up on.
func Advance(ctx context.Context, db postgres.DB, scope string, since, through time.Time) error {
	_, err := db.Exec(ctx, `
		INSERT INTO poll_scopes AS s (scope, since, through, began) VALUES ($1, least($2::date, $3::date), $3, $3)
		ON CONFLICT (scope) DO UPDATE SET since = least(s.since, $2), through = greatest(s.through, $3)
		WHERE $2 <= s.through`, scope, since, through)
	return err
}

// Begin records the start of a poll.
func Begin(ctx context.Context, db postgres.DB, scopes []string) (id int64, at time.Time, err error) {
	err = db.QueryRow(ctx, `INSERT INTO polls (scopes) VALUES ($1) RETURNING id, started_at`, scopes).Scan(&id, &at)
	return id, at, err
}

// Finish records the end of a poll. It was a good one if failure is nil.
func Finish(ctx context.Context, db postgres.DB, id int64, listed, fetched int, failure error) error {
	_, err := db.Exec(ctx, `UPDATE polls SET finished_at = clock_timestamp(), listed = $2, fetched = $3, error = $4 WHERE id = $1`,
		id, listed, fetched, errorText(failure))
	return err
}

// SinceGoodPoll returns the time since the last good poll ended, or since the first attempt if none was good.
// It reports false if there was never a poll.
func SinceGoodPoll(ctx context.Context, db postgres.DB) (time.Duration, bool, error) {
	age, err := postgres.Value[*time.Duration](ctx, db, `
		SELECT clock_timestamp() - coalesce(
			(SELECT finished_at FROM polls WHERE error = '' AND finished_at IS NOT NULL ORDER BY id DESC LIMIT 1),
			(SELECT min(started_at) FROM polls))`)
	if age == nil {
		return 0, false, err
	}
	return *age, true, err
}

package poll

import (
	"context"
	"time"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// PollCoverage says what was checked on DailyMed, when, and what could not be had.
type PollCoverage struct {
	Scopes []PollScope `json:"scopes"`
	// Gaps holds the oldest maxGaps.
	Gaps     []PollGap `json:"gaps"`
	GapCount int       `json:"gap_count"`
	Waiting  int       `json:"waiting" doc:"versions that are listed and not yet tried"`
	Missing  int       `json:"missing" doc:"sets found gone once, which the next poll confirms or clears"`
	Removed  int       `json:"removed" doc:"sets that DailyMed no longer lists"`
	Unlisted int       `json:"never_listed" doc:"stored sets that DailyMed was never seen to list"`
}

// PollScope is one thing that is polled. The days are as of now; the rest is for the period asked about.
type PollScope struct {
	Scope     string     `json:"scope" doc:"all, or drug:, labeler:, ndc: or set: and a value"`
	Since     string     `json:"since,omitempty" doc:"the first publication day covered; absent if there is no limit"`
	Through   string     `json:"through,omitempty" doc:"the last publication day covered; absent if no listing has worked"`
	Good      int        `json:"good_polls"`
	Failed    int        `json:"failed_polls"`
	LastGood  *time.Time `json:"last_good_poll,omitempty"`
	LastError string     `json:"last_error,omitempty" doc:"why the latest poll failed, if it did"`
}

// PollGap is something that DailyMed would not give.
type PollGap struct {
	SetID    string    `json:"set_id"`
	Title    string    `json:"title"`
	Version  int       `json:"version"`
	History  bool      `json:"history,omitempty" doc:"what is lacking is the list of the versions before this one"`
	Error    string    `json:"error"`
	Attempts int       `json:"attempts"`
	Since    time.Time `json:"since"`
	RetryAt  time.Time `json:"retry_at"`
}

const maxGaps = 1000

// open leaves out a version that has since come from a file.
const open = `(i.history OR NOT EXISTS (SELECT FROM label_versions v WHERE (v.set_id, v.version) = (i.set_id, i.version)))`

// Coverage describes the polls that began from one time until another, with the gaps that are open now.
// A zero time is no limit.
func Coverage(ctx context.Context, db postgres.DB, from, until time.Time) (c PollCoverage, err error) {
	c.Scopes, err = postgres.Rows[PollScope](ctx, db, `
		SELECT scope, coalesce(nullif(s.since, '0001-01-01')::text, ''), coalesce(s.through::text, ''),
			count(id) FILTER (WHERE error = ''), count(id) FILTER (WHERE error <> ''),
			max(finished_at) FILTER (WHERE error = ''), coalesce((array_agg(error ORDER BY id DESC))[1], '')
		FROM poll_scopes s FULL JOIN (
			SELECT id, unnest(scopes) AS scope, finished_at, error FROM polls
			WHERE finished_at IS NOT NULL AND started_at >= $1 AND ($3 OR started_at < $2)
		) p USING (scope)
		GROUP BY scope, s.since, s.through ORDER BY scope`, from, until, until.IsZero())
	if err != nil {
		return c, err
	}
	c.Gaps, err = postgres.Rows[PollGap](ctx, db, `
		SELECT set_id, s.title, i.version, history, error, attempts, failing_since, retry_at
		FROM poll_items i JOIN poll_sets s USING (set_id)
		WHERE i.state = 'gap' AND `+open+` ORDER BY failing_since, set_id, i.version LIMIT $1`, maxGaps)
	if err != nil {
		return c, err
	}
	err = db.QueryRow(ctx, `
		SELECT * FROM (
			SELECT count(*) FILTER (WHERE state = 'gap'), count(*) FILTER (WHERE state = 'wanted' AND NOT history)
			FROM poll_items i WHERE state <> 'done' AND `+open+`
		) items, (
			SELECT count(*) FILTER (WHERE state = 'missing'), count(*) FILTER (WHERE state = 'removed'),
				count(*) FILTER (WHERE state = 'never listed')
			FROM poll_sets
		) sets`).Scan(&c.GapCount, &c.Waiting, &c.Missing, &c.Removed, &c.Unlisted)
	return c, err
}

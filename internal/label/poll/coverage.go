package poll

import (
	"context"
	"slices"
	"time"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// PollCoverage says what was checked on DailyMed, when, and what could not be had.
type PollCoverage struct {
	Scopes []PollScope `json:"scopes"`
	// Gaps holds the oldest maxGaps.
	Gaps         []PollGap `json:"gaps"`
	GapCount     int       `json:"gap_count"`
	Waiting      int       `json:"waiting" doc:"versions that are listed and not yet tried"`
	Missing      int       `json:"missing" doc:"sets found gone once, which the next poll confirms or clears"`
	Removed      int       `json:"removed" doc:"sets that DailyMed no longer lists"`
	Unchecked    int       `json:"unchecked" doc:"stored sets that no poll has asked after"`
	Acknowledged []PollGap `json:"acknowledged,omitempty" doc:"gaps that someone has accepted, which gaps and gap_count leave out"`
	Unlisted     int       `json:"never_listed" doc:"stored sets that DailyMed was never seen to list"`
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

// AllGaps returns the open gaps, and then the acknowledged ones.
func (c PollCoverage) AllGaps() []PollGap { return slices.Concat(c.Gaps, c.Acknowledged) }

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
	if c.Gaps, err = gaps(ctx, db, false); err != nil {
		return c, err
	}
	if c.Acknowledged, err = gaps(ctx, db, true); err != nil {
		return c, err
	}
	err = db.QueryRow(ctx, `
		SELECT * FROM (
			SELECT count(*) FILTER (WHERE state = 'gap' AND accepted_at IS NULL), count(*) FILTER (WHERE state = 'wanted' AND NOT history)
			FROM poll_items i WHERE state <> 'done' AND `+open+`
		) items, (
			SELECT count(*) FILTER (WHERE state = 'missing'), count(*) FILTER (WHERE state = 'removed'),
				count(*) FILTER (WHERE state = 'never listed')
			FROM poll_sets
		) sets, (
			SELECT count(*) FROM label_sets l WHERE current_version > 0 AND NOT EXISTS (SELECT FROM poll_sets WHERE set_id = l.set_id)
		) stored`).Scan(&c.GapCount, &c.Waiting, &c.Missing, &c.Removed, &c.Unlisted, &c.Unchecked)
	return c, err
}

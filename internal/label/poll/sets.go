package poll

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// State is what DailyMed last said about a set.
type State string

// A listed set that is gone becomes Missing, and Removed only if a later poll finds it gone too.
const (
	Listed      State = "listed"
	Missing     State = "missing"
	Removed     State = "removed"
	NeverListed State = "never listed"
)

// Set is what is known of one set, from the poller and from the label store.
type Set struct {
	State State
	// Listed is the version last seen in the listing.
	Listed int
	Title  string
	// Stored holds the versions that are in the label store, however they came.
	Stored []int
	// Highest is the highest version that is stored or on its way. It is zero for an unknown set.
	Highest int
}

// GetSet returns the zero Set for one that was never heard of.
func GetSet(ctx context.Context, db postgres.DB, setID string) (Set, error) {
	rows, _ := db.Query(ctx, `
		SELECT coalesce(s.state, ''), coalesce(s.version, 0), coalesce(s.title, ''), stored.versions,
			coalesce(greatest(stored.highest, (SELECT max(version) FROM poll_items WHERE set_id = $1)), 0)
		FROM (SELECT array_agg(version) AS versions, max(version) AS highest FROM label_versions WHERE set_id = $1) stored
		LEFT JOIN poll_sets s ON s.set_id = $1`, setID)
	return pgx.CollectOneRow(rows, pgx.RowToStructByPos[Set])
}

// Saw records that a scope's listing holds an entry.
func Saw(ctx context.Context, db postgres.DB, scope string, entry dailymed.Entry) error {
	_, err := db.Exec(ctx, `
		INSERT INTO poll_sets AS s (set_id, version, title, scopes, state, checked_at)
		VALUES ($1, $2, $3, ARRAY[$4::text], 'listed', clock_timestamp())
		ON CONFLICT (set_id) DO UPDATE SET version = $2, title = $3, state = 'listed', checked_at = clock_timestamp(),
			scopes = array_remove(s.scopes, $4) || $4::text`,
		entry.SetID, entry.Version, storable(entry.Title), scope)
	return err
}

// SetState records the outcome of checking a set that a listing lacked.
func SetState(ctx context.Context, db postgres.DB, setID string, state State) error {
	_, err := db.Exec(ctx, `
		INSERT INTO poll_sets (set_id, state, checked_at) VALUES ($1, $2, clock_timestamp())
		ON CONFLICT (set_id) DO UPDATE SET state = $2, checked_at = clock_timestamp()`, setID, state)
	return err
}

// Unseen returns the sets that a scope's listing once held, and that nothing has checked since a time.
func Unseen(ctx context.Context, db postgres.DB, scope string, since time.Time) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT set_id FROM poll_sets WHERE $1 = ANY(scopes) AND state IN ('listed', 'missing') AND checked_at < $2
		ORDER BY set_id`, scope, since)
}

// Stale returns the stored sets that were last checked before one time, or, if they are missing, before another.
func Stale(ctx context.Context, db postgres.DB, before, missingBefore time.Time) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT set_id FROM label_sets LEFT JOIN poll_sets s USING (set_id)
		WHERE current_version > 0 AND (s.checked_at IS NULL OR s.checked_at < $1 OR s.state = 'missing' AND s.checked_at < $2)
		ORDER BY s.checked_at NULLS LAST, set_id`, before, missingBefore)
}

// Outside returns those of the sets that none of these scopes' listings has held.
func Outside(ctx context.Context, db postgres.DB, setIDs []string, scopes []Scope) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT DISTINCT id FROM unnest($1::text[]) id WHERE NOT EXISTS (SELECT FROM poll_sets WHERE set_id = id AND scopes && $2) ORDER BY id`, setIDs, Names(scopes))
}

// LabelCheck says when DailyMed was last asked about a loaded label.
type LabelCheck struct {
	SetID     string     `json:"set_id"`
	Name      string     `json:"drug_name"`
	Labeler   string     `json:"labeler"`
	State     State      `json:"state,omitempty" enum:"listed,missing,removed,never listed" doc:"what DailyMed said"`
	CheckedAt *time.Time `json:"checked_at,omitempty" doc:"absent if it never was"`
}

// Checks returns those of the loaded labels among these sets, by set id.
func Checks(ctx context.Context, db postgres.DB, setIDs []string) (map[string]LabelCheck, error) {
	rows, err := postgres.Rows[LabelCheck](ctx, db, `
		SELECT set_id, coalesce(entry->>'name', ''), coalesce(entry->>'labeler', ''), coalesce(state, ''), checked_at
		FROM catalog_entries LEFT JOIN poll_sets USING (set_id) WHERE set_id = ANY($1)`, setIDs)
	checks := map[string]LabelCheck{}
	for _, check := range rows {
		checks[check.SetID] = check
	}
	return checks, err
}

// String gives the time of the check, and what it found unless the label was listed.
func (c LabelCheck) String() string {
	if c.CheckedAt == nil {
		return "never checked"
	}
	text := "checked " + c.CheckedAt.UTC().Format("2006-01-02 15:04 UTC")
	if c.State != Listed {
		text += ", " + string(c.State)
	}
	return text
}

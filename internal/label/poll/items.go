package poll

import (
	"context"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Item is one thing to fetch: a version, or the history that names the versions below it.
type Item struct {
	SetID    string
	Version  int
	History  bool
	Backfill bool
	// Guess marks a number that is tried in place of a broken history.
	Guess bool

	// A history item wants the versions over Above that were published since Since,
	// and with Baseline the one before them.
	Above    int
	Since    time.Time
	Baseline bool

	// Attempts counts its failures.
	Attempts int
}

// Want records items. One that is recorded already stays as it is, unless a history is now wanted from
// further back, or a number that was only a guess has since been named by DailyMed.
func Want(ctx context.Context, db postgres.DB, items ...Item) error {
	for _, item := range items {
		_, err := db.Exec(ctx, `
			INSERT INTO poll_items AS i (set_id, version, history, backfill, guess, above, since, baseline)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (set_id, version, history) DO UPDATE
			SET state = 'wanted', guess = $5, above = least(i.above, $6), since = least(i.since, $7)
			WHERE i.above > $6 OR i.since > $7 OR i.guess AND NOT $5`,
			item.SetID, item.Version, item.History, item.Backfill, item.Guess, item.Above, item.Since, item.Baseline)
		if err != nil {
			return err
		}
	}
	return nil
}

// WantAgain asks for DailyMed's own file of a version that was withdrawn, unless that is the one with the given hash.
// If DailyMed has yet to list that number, its listing will bring it.
func WantAgain(ctx context.Context, db postgres.DB, setID string, version int, withdrawnSHA256 string) error {
	return postgres.Queue(ctx, db, `
		INSERT INTO poll_items AS i (set_id, version, history, backfill, guess, above, since, baseline)
		SELECT set_id, $2, false, false, version <> $2, 0, '0001-01-01', false FROM poll_sets WHERE set_id = $1 AND version >= $2
		ON CONFLICT (set_id, version, history) DO UPDATE SET state = 'wanted' WHERE i.source_sha256 IS DISTINCT FROM $3`,
		setID, version, withdrawnSHA256)
}

const due = `state <> 'done' AND (state = 'wanted' OR retry_at <= clock_timestamp() OR $1)`

// SetsWithWork returns the sets that have an item due, those with only gaps last. With allGaps, backoff is ignored.
func SetsWithWork(ctx context.Context, db postgres.DB, allGaps bool) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT set_id FROM poll_items WHERE `+due+`
		GROUP BY set_id ORDER BY bool_and(state = 'gap'), bool_and(backfill), set_id`, allGaps)
}

// Due returns a set's history items or its version items that are due, lowest first.
func Due(ctx context.Context, db postgres.DB, setID string, history, allGaps bool) ([]Item, error) {
	return postgres.Rows[Item](ctx, db, `
		SELECT set_id, version, history, backfill, guess, above, since, baseline, attempts FROM poll_items
		WHERE `+due+` AND set_id = $2 AND history = $3 ORDER BY version`, allGaps, setID, history)
}

// Done closes an item, and with it any gap.
func Done(ctx context.Context, db postgres.DB, item Item) error {
	_, err := db.Exec(ctx, `UPDATE poll_items SET state = 'done', error = '' WHERE (set_id, version, history) = ($1, $2, $3)`,
		item.SetID, item.Version, item.History)
	return err
}

// Published closes a version's item with the SHA-256 under which it entered the pipeline.
func Published(ctx context.Context, db postgres.DB, item Item, sha256 string) error {
	_, err := db.Exec(ctx, `UPDATE poll_items SET state = 'done', error = '', source_sha256 = $3 WHERE (set_id, version) = ($1, $2) AND NOT history`,
		item.SetID, item.Version, sha256)
	return err
}

// InPipeline returns the SHA-256 of each polled version that one of these stages has yet to handle,
// whichever poll brought it.
func InPipeline(ctx context.Context, db postgres.DB, stages []string) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT DISTINCT source_sha256 FROM `+backlog.PendingSQL+` t JOIN poll_items ON source_sha256 = t.correlation_id
		WHERE t.stage = ANY($1)`, stages)
}

// Fail makes an item a gap. It is due again after a quarter of an hour, doubling up to a day, for ever.
func Fail(ctx context.Context, db postgres.DB, item Item, cause error) error {
	_, err := db.Exec(ctx, `
		UPDATE poll_items SET state = 'gap', attempts = attempts + 1, error = $4,
			failing_since = coalesce(failing_since, clock_timestamp()),
			retry_at = clock_timestamp() + least(interval '15 minutes' * 2 ^ least(attempts, 7), interval '1 day')
		WHERE (set_id, version, history) = ($1, $2, $3)`, item.SetID, item.Version, item.History, errorText(cause))
	return err
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return storable(err.Error())
}

// storable keeps a server's stray bytes from failing the statement that records them.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")
}

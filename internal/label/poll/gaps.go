package poll

import (
	"context"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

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

	AcknowledgedAt *time.Time `json:"acknowledged_at,omitempty"`
	AcknowledgedBy string     `json:"acknowledged_by,omitempty"`
	Reason         string     `json:"reason,omitempty" doc:"why it was acknowledged"`
}

const maxGaps = 1000

// open leaves out a version that has since come from a file.
const open = `(i.history OR NOT EXISTS (SELECT FROM label_versions v WHERE (v.set_id, v.version) = (i.set_id, i.version)))`

func gaps(ctx context.Context, db postgres.DB, acknowledged bool) ([]PollGap, error) {
	return postgres.Rows[PollGap](ctx, db, `
		SELECT set_id, s.title, i.version, history, error, attempts, failing_since, retry_at, accepted_at, accepted_by, accepted_for
		FROM poll_items i JOIN poll_sets s USING (set_id)
		WHERE i.state = 'gap' AND (accepted_at IS NOT NULL) = $2 AND `+open+` ORDER BY failing_since, set_id, i.version LIMIT $1`, maxGaps, acknowledged)
}

// GapAcknowledgement accepts that a gap may never close.
type GapAcknowledgement struct {
	SetID   string `json:"set_id" minLength:"8" maxLength:"100" doc:"8 characters of it will do"`
	Version int    `json:"version" minimum:"1"`
	History bool   `json:"history,omitempty" doc:"the gap is the list of the versions before this one"`
	Reason  string `json:"reason" maxLength:"2000"`
}

// Acknowledge keeps a gap from raising alarms, in a transaction. It stays in the record, and is still tried.
func Acknowledge(ctx context.Context, tx postgres.DB, a GapAcknowledgement) error {
	if a.Reason = strings.TrimSpace(a.Reason); a.Reason == "" {
		return apierr.Invalid("say why the gap is acknowledged")
	}
	sets, err := postgres.Column[string](ctx, tx, `
		UPDATE poll_items i SET accepted_at = clock_timestamp(), accepted_by = $4, accepted_for = $5
		WHERE starts_with(set_id, lower($1)) AND version = $2 AND history = $3 AND state = 'gap' AND `+open+` RETURNING set_id`,
		a.SetID, a.Version, a.History, audit.Actor(ctx), a.Reason)
	switch {
	case err != nil:
		return err
	case len(sets) == 0:
		return apierr.NotFound("there is no such gap at version %d of %s; `labelwire gaps list` shows them", a.Version, a.SetID)
	case len(sets) > 1:
		return apierr.Invalid("%d sets with such a gap start with %s: give more of the id", len(sets), a.SetID)
	}
	a.SetID = sets[0]
	return audit.Record(ctx, tx, audit.Entry{Kind: "poll.gap_acknowledged", Subject: a.SetID, Detail: a})
}

// Unfetched counts the versions of some scopes that began to fail after the last poll that fetched any, and are not acknowledged.
func Unfetched(ctx context.Context, db postgres.DB, scopes []Scope) (int, error) {
	return postgres.Value[int](ctx, db, `
		SELECT count(*) FROM poll_items i JOIN poll_sets s USING (set_id)
		WHERE i.state = 'gap' AND NOT history AND accepted_at IS NULL AND `+open+` AND (s.scopes && $1 OR 'all' = ANY($1))
			AND failing_since > coalesce((SELECT finished_at FROM polls WHERE fetched > 0 AND scopes && $1 ORDER BY id DESC LIMIT 1), '-infinity')`, Names(scopes))
}

// Lacking is a set of which a version is listed and not fetched, with the scopes that listed it.
type Lacking struct {
	SetID  string
	Scopes []string
}

// Lacks returns all such sets.
func Lacks(ctx context.Context, db postgres.DB) ([]Lacking, error) {
	return postgres.Rows[Lacking](ctx, db, `
		SELECT DISTINCT set_id, s.scopes FROM poll_items i JOIN poll_sets s USING (set_id) WHERE i.state <> 'done' AND NOT guess AND `+open)
}

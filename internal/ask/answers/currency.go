package answers

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// recheckingSQL has the answer_id of each live answer that may be out of date. A new version counts from the moment that
// it is current, until the recheck stage has queued what it must.
const recheckingSQL = `(
	SELECT answer_id FROM live_answers JOIN cohorts ON cohorts.id = cohort_id
	WHERE recheck_id IS NOT NULL OR EXISTS (
		SELECT FROM jsonb_path_query(basis, '$.versions[*]') searched JOIN label_sets ON set_id = searched->>'set_id'
		WHERE current_version <> (searched->>'version')::bigint
			AND convert_to(set_id, 'UTF8') IN (SELECT key FROM ` + backlog.KeysSQL + ` unhandled WHERE stage = 'recheck')))`

// AddCurrency notes on each answer how it stands to today's labels, if there is anything to say.
func AddCurrency(ctx context.Context, db postgres.DB, list ...*schemas.Answer) error {
	ids, sets := make([]string, len(list)), []string{}
	for i, a := range list {
		ids[i] = a.ID
		for _, searched := range labelsOf(*a) {
			sets = append(sets, searched.SetID)
		}
	}
	found, current, err := readCurrency(ctx, db, ids, sets)
	if err != nil {
		return fmt.Errorf("read how answers stand: %w", err)
	}
	for _, a := range list {
		c := found[a.ID]
		if a.State != schemas.StateReconfirmed {
			c.ConfirmedBy = nil
		}
		if a.Corpus == schemas.CorpusGuideline {
			c.ChangeID = "" // an edition has no redline under that id
		}
		for _, searched := range labelsOf(*a) {
			if now := current[searched.SetID]; c.Pinned && now > searched.Version {
				c.Newer = append(c.Newer, schemas.SetVersion{SetID: searched.SetID, Version: now})
			}
		}
		if c.Rechecking || c.Pinned || !c.RevisedAt.IsZero() {
			a.Currency = &c
		}
	}
	return nil
}

func labelsOf(a schemas.Answer) []schemas.LabelChoice {
	if len(a.LabelChoices) > 0 {
		return a.LabelChoices
	}
	return []schemas.LabelChoice{a.LabelChoice}
}

// readCurrency also returns the current version of each of the sets.
func readCurrency(ctx context.Context, db postgres.DB, ids, sets []string) (found map[string]schemas.Currency, current map[string]int, err error) {
	rows, _ := db.Query(ctx, `
		SELECT a.id, q.request, a.revised_at, EXISTS (SELECT FROM `+recheckingSQL+` rechecking WHERE answer_id = a.id),
			coalesce((SELECT change_id FROM revisions WHERE answer_id = a.id AND revision = a.revision), ''),
			EXISTS (SELECT FROM revisions WHERE answer_id = a.id AND revision = a.revision AND cause = 'version_withdrawn'),
			(SELECT basis->'versions' FROM live_answers JOIN cohorts ON cohorts.id = cohort_id WHERE answer_id = a.id),
			(SELECT json_object_agg(set_id, current_version) FROM label_sets WHERE set_id = ANY($2))
		FROM answers a JOIN questions q USING (id) WHERE a.id = ANY($1)`, ids, sets)
	found = map[string]schemas.Currency{}
	var id string
	var body []byte
	var revised *time.Time
	var c schemas.Currency
	_, err = pgx.ForEachRow(rows, []any{&id, &body, &revised, &c.Rechecking, &c.ChangeID, &c.SourceWithdrawn, &c.ConfirmedBy, &current}, func() error {
		var request schemas.Request
		err := json.Unmarshal(body, &request)
		if c.Pinned, c.AsOf = request.Version != 0 || request.AsOf != "", request.AsOf; revised != nil {
			c.RevisedAt = revised.UTC().Truncate(time.Millisecond)
		}
		found[id], c = c, schemas.Currency{}
		return apierr.Damaged("the stored question", err)
	})
	return found, current, err
}

// Caution tells a reader why an answer that is not withdrawn or superseded may still not be today's, or returns "".
func Caution(a schemas.Answer) string {
	switch c := a.Currency; {
	case c == nil:
		return ""
	case c.Rechecking:
		return "The source has changed, and this answer is being checked again. It may be out of date."
	case len(c.Newer) == 1:
		return fmt.Sprintf("This answer is pinned to an earlier version of the label. Version %d is the current one.", c.Newer[0].Version)
	case len(c.Newer) > 1:
		return "This answer is pinned to earlier versions of its labels. Newer ones exist."
	}
	return ""
}

// Confirmation names the versions that a reconfirmed answer was last checked against, or returns "".
func Confirmation(a schemas.Answer) (text string) {
	if a.Currency == nil || len(a.Currency.ConfirmedBy) == 0 {
		return ""
	}
	text = "Reconfirmed on " + a.Currency.RevisedAt.Format(time.DateOnly) + " against"
	for i, v := range a.Currency.ConfirmedBy {
		if i > 0 {
			text += ","
		}
		if text += fmt.Sprintf(" version %d", v.Version); len(a.Currency.ConfirmedBy) > 1 {
			text += " of set " + v.SetID
		}
	}
	return text + "."
}

package recall

import (
	"context"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Recalled lists, in the order of their ids, the answers of the caller's team that a change superseded or withdrew.
func Recalled(ctx context.Context, db postgres.DB, changeID, after string, limit int) ([]schemas.Answer, error) {
	// A revision may name a longer step that holds this one.
	set, from, to, _ := redline.ParseChangeID(changeID)
	named, err := postgres.Column[string](ctx, db, `SELECT DISTINCT change_id FROM revisions WHERE starts_with(change_id, $1)`, set+"_v")
	if err != nil {
		return nil, fmt.Errorf("list the answers that %s recalled: %w", changeID, err)
	}
	named = slices.DeleteFunc(named, func(id string) bool {
		_, first, last, _ := redline.ParseChangeID(id)
		// With the same span, it is a retracted change or its replacement.
		return first > from || last < to || first == from && last == to
	})
	ids, err := postgres.Column[string](ctx, db, `
		SELECT DISTINCT answer_id FROM revisions r JOIN questions q ON q.id = answer_id
		WHERE `+access.ActorInTeamSQL+` AND change_id = ANY($2) AND r.state IN ($3, $4) AND answer_id > $5 ORDER BY 1 LIMIT $6`,
		access.CallerOf(ctx).Team(), append(named, changeID), schemas.StateSuperseded, schemas.StateWithdrawn, after, limit)
	if err != nil {
		return nil, fmt.Errorf("list the answers that %s recalled: %w", changeID, err)
	}
	byID, err := answers.GetAll(ctx, db, ids)
	var list []schemas.Answer
	for _, id := range ids {
		list = append(list, byID[id])
	}
	return list, err
}

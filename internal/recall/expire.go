package recall

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/answers"
	"github.com/labelwire/labelwire/internal/query"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

const expireBatch = 200

// Expire withdraws the answers that have reached their live_until. Nothing will tell their holders when they
// stop being true, so they must not be held.
func Expire(ctx context.Context, pool *pgxpool.Pool) error {
	for more := true; more; {
		err := topics.InTx(ctx, pool, func(tx *topics.Tx) error {
			rows, _ := tx.Query(ctx, `
				DELETE FROM live_answers WHERE answer_id IN (
					SELECT answer_id FROM live_answers WHERE live_until < now() LIMIT $1 FOR UPDATE SKIP LOCKED)
				RETURNING answer_id, (SELECT basis FROM cohorts WHERE id = cohort_id)`, expireBatch)
			expired, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
				ID    string
				Basis query.Basis
			}])
			if err != nil {
				return err
			}
			more = len(expired) == expireBatch
			for _, one := range expired {
				answer, err := answers.Get(ctx, tx, one.ID)
				if err != nil {
					return err
				}
				revision := schemas.Revision{State: schemas.StateWithdrawn, Cause: Expired, SetIDs: setsOf(one.Basis)}
				if err := revise(ctx, tx, answer, revision, ""); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

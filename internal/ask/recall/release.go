package recall

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

const expireBatch = 200

// Expire withdraws the answers that have reached their live_until. Nothing will tell their holders when they
// stop being true, so they must not be held. It also finishes what Retract began.
func Expire(ctx context.Context, pool *pgxpool.Pool) error {
	for more := true; more; {
		err := topics.InTx(ctx, pool, func(tx *topics.Tx) error {
			// No answer may be joining a cohort as it is disbanded.
			tx.Queue(`SELECT pg_advisory_xact_lock($1) WHERE EXISTS (SELECT FROM live_answers WHERE live_until < now())`, causeLock)
			rows, _ := tx.Query(ctx, `
				DELETE FROM live_answers WHERE answer_id IN (
					SELECT answer_id FROM live_answers WHERE live_until < now() LIMIT $1 FOR UPDATE SKIP LOCKED)
				RETURNING answer_id, cohort_id, (SELECT basis FROM cohorts WHERE id = cohort_id),
					CASE WHEN live_until = 'epoch' THEN $2 ELSE $3 END`, expireBatch, Retracted, Expired)
			expired, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
				ID, Cohort string
				Basis      corpus.Basis
				Cause      string
			}])
			if err != nil {
				return err
			}
			more = len(expired) == expireBatch
			for _, one := range expired {
				if err := release(ctx, tx, one.ID, one.Basis, one.Cause); err != nil {
					return err
				}
				if err := disband(ctx, tx, one.Cohort); err != nil {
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

// Erase erases a question as answers.Erase does, from all the answers that it has had. With no question left to ask,
// the last of them cannot be checked again, so it is withdrawn.
func Erase(ctx context.Context, tx *topics.Tx, id string) error {
	// This waits for a recheck that is concluding, which could give the question one more answer.
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, causeLock); err != nil {
		return err
	}
	first, err := First(ctx, tx, id)
	if err != nil {
		return err
	}
	last, err := follow(ctx, tx, id, func(a schemas.Answer) string { return a.SupersededBy })
	if err != nil {
		return err
	}
	var cohort string
	var basis corpus.Basis
	err = tx.QueryRow(ctx, `DELETE FROM live_answers WHERE answer_id = $1 RETURNING cohort_id, (SELECT basis FROM cohorts WHERE id = cohort_id)`, last).
		Scan(&cohort, &basis)
	if err == nil {
		err = release(ctx, tx, last, basis, Erased)
	}
	if err == nil {
		err = disband(ctx, tx, cohort)
	}
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	return Forget(ctx, tx, first)
}

// Forget erases a question that was not live when the caller looked, and tells no subscriber. Should its answer
// have become live since, it is no longer checked. Pass a transaction.
func Forget(ctx context.Context, tx postgres.DB, id string) error {
	return answers.Erase(ctx, tx, id, func(id string) error {
		cohort, err := postgres.Value[string](ctx, tx, `DELETE FROM live_answers WHERE answer_id = $1 RETURNING cohort_id`, id)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
		return disband(ctx, tx, cohort)
	})
}

// disband removes a cohort that has no members left, whose id is a hash of their question, and the copy of that
// question in its recheck. A recheck that a stage is committing is left to finish, and then drops its own.
func disband(ctx context.Context, tx postgres.DB, cohort string) error {
	recheckID, err := postgres.Value[string](ctx, tx, `
		DELETE FROM cohorts WHERE id = $1 AND NOT EXISTS (SELECT FROM live_answers WHERE cohort_id = $1)
		RETURNING coalesce(recheck_id, '')`, cohort)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err != nil || recheckID == "" {
		return err
	}
	return answers.Abort(ctx, tx, recheckID)
}

// First returns the id under which an answer's question was asked.
func First(ctx context.Context, tx *topics.Tx, id string) (string, error) {
	return follow(ctx, tx, id, func(a schemas.Answer) string { return a.Supersedes })
}

// follow returns the id at one end of a line of answers. A question that has no answer yet is its own end.
func follow(ctx context.Context, tx *topics.Tx, id string, next func(schemas.Answer) string) (string, error) {
	for {
		answer, err := answers.Get(ctx, tx, id)
		if errors.Is(err, apierr.ErrNotFound) {
			return id, nil
		}
		if err != nil || next(answer) == "" {
			return id, err
		}
		id = next(answer)
	}
}

// release withdraws an answer that will not be checked again.
func release(ctx context.Context, tx *topics.Tx, id string, basis corpus.Basis, cause string) error {
	answer, err := answers.Get(ctx, tx, id)
	if err != nil {
		return err
	}
	return revise(ctx, tx, answer, schemas.Revision{State: schemas.StateWithdrawn, Cause: cause, SetIDs: setsOf(basis)}, "")
}

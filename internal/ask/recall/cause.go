// Package recall keeps track of live answers, and checks them again when what they rest on changes.
//
// Outdate notes a cause and queues a recheck for the answers that it touches. The recheck is a question like any
// other, and Conclude compares its result with those answers. An answer that is stored after a cause was noted, but
// was retrieved before it, finds the cause as it is stored. A lock makes sure that one of the two sees the other.
package recall

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/wait"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// causeLock is taken alone to note a cause, and shared to store live answers.
const causeLock = 0x6c77_0003

// The causes for which an answer is withdrawn although its source has not changed.
const (
	Expired = "expired"
	Erased  = "erased"
)

// Cause is an event that may outdate answers.
type Cause struct {
	// Kind is one of the values of schemas.Change.Event, or Retracted.
	Kind     string `json:"kind"`
	ChangeID string `json:"change_id,omitempty"`
	// SetID reaches the answers that searched this label or guideline. Subjects reach those that it could now serve.
	SetID    string   `json:"set_id,omitempty"`
	Subjects []string `json:"-"`
}

func setSubject(setID string) string { return "searched " + setID }

// Outdate queues a recheck of the live answers that a cause touches. Call it in the transaction that makes the
// change, or in a later one.
func Outdate(ctx context.Context, tx *topics.Tx, cause Cause) error {
	subjects := append([]string{setSubject(cause.SetID)}, cause.Subjects...)
	tx.Queue(`SELECT pg_advisory_xact_lock($1)`, causeLock)
	touched, err := postgres.Value[[]string](ctx, tx, `
		WITH noted AS (INSERT INTO recall_causes (subjects, cause) VALUES ($1, $2)),
			aged AS (DELETE FROM recall_causes WHERE created_at < now() - interval '1 day')
		SELECT ARRAY(SELECT id FROM cohorts WHERE subjects && $1 ORDER BY id)`, subjects, cause)
	for _, cohort := range touched {
		if err == nil {
			err = queue(ctx, tx, cohort, cause)
		}
	}
	if err != nil {
		return fmt.Errorf("recall the answers from %s: %w", cause.SetID, err)
	}
	return nil
}

// queue starts a recheck of a cohort, unless one is under way. That one will find this cause when it concludes.
func queue(ctx context.Context, tx *topics.Tx, cohort string, cause Cause) error {
	member, err := postgres.Value[string](ctx, tx, `SELECT answer_id FROM live_answers WHERE cohort_id = $1 LIMIT 1`, cohort)
	if errors.Is(err, pgx.ErrNoRows) {
		_, err := tx.Exec(ctx, `DELETE FROM cohorts WHERE id = $1`, cohort)
		return err
	}
	if err != nil {
		return err
	}
	// The recheck under way may yet read this change, and then a label that was searched is the better reason.
	_, err = tx.Exec(ctx, `UPDATE cohorts SET cause = $2 WHERE id = $1 AND recheck_id IS NOT NULL AND $3 = ANY(subjects)`,
		cohort, cause, setSubject(cause.SetID))
	if err != nil {
		return err
	}
	id := event.ID("recheck", cohort, rand.Text())
	// A recheck that has no task pending became a dead letter, which may have been discarded. But one that
	// this transaction queued gets its task only at the commit.
	failed, err := postgres.Value[string](ctx, tx, `
		UPDATE cohorts SET recheck_id = $2, cause = $3, outdated_at = coalesce(outdated_at, clock_timestamp())
		FROM (SELECT coalesce(recheck_id, '') AS earlier FROM cohorts WHERE id = $1) before
		WHERE id = $1 AND (recheck_id IS NULL OR recheck_id = earlier
			AND NOT EXISTS (SELECT FROM `+backlog.PendingSQL+` pending WHERE correlation_id = earlier)
			AND NOT EXISTS (SELECT FROM questions WHERE questions.id = earlier AND accepted_at >= now()))
		RETURNING earlier`, cohort, id, cause)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err == nil && failed != "" {
		err = answers.Abort(ctx, tx, failed)
	}
	if err != nil {
		return err
	}
	asked, err := answers.Question(ctx, tx, member)
	if errors.Is(err, apierr.ErrDamaged) {
		// This cohort stays marked as outdated, which raises an alert, and the label's other cohorts go on.
		return nil
	}
	if err != nil {
		return err
	}
	return answers.SubmitRecheck(ctx, tx, id, essence(asked.Request), cause.SetID)
}

// essence is the part of a request that decides its answer.
func essence(r schemas.Request) schemas.Request {
	return schemas.Request{Question: r.Question, Drug: r.Drug, SetID: r.SetID, Corpus: r.Corpus}
}

// missed returns a cause that touches these subjects and came after the one that was seen, or nil.
func missed(ctx context.Context, db postgres.DB, seen int64, subjects, sets []string) (*Cause, error) {
	// A cause on a label that was searched explains more than one on its neighbours.
	// If the one that was seen has aged out, so may others, and any cause is taken to touch.
	cause, err := postgres.Value[Cause](ctx, db, `
		SELECT cause FROM recall_causes WHERE id > $1 AND (subjects && $2 OR $1 + 1 < (SELECT min(id) FROM recall_causes))
		ORDER BY cause->>'set_id' = ANY($3) DESC NULLS LAST, id DESC LIMIT 1`, seen, subjects, sets)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return &cause, err
}

// Counts says how many answers are live, and how many rechecks are under way.
type Counts struct {
	Live     int `json:"live_answers"`
	Rechecks int `json:"rechecks"`
}

const underWay = `cohorts JOIN ` + backlog.PendingSQL + ` pending ON pending.correlation_id = cohorts.recheck_id`

// Count counts live answers and rechecks.
func Count(ctx context.Context, db postgres.DB) (c Counts, err error) {
	err = db.QueryRow(ctx, `SELECT (SELECT count(*) FROM live_answers), (SELECT count(*) FROM `+underWay+`)`).Scan(&c.Live, &c.Rechecks)
	return c, err
}

// Await returns when no recheck is under way, or fails in an outage.
func Await(ctx context.Context, db postgres.DB) error {
	since := time.Now()
	return wait.Until(ctx, 50*time.Millisecond, func() (bool, error) {
		var busy bool
		if err := db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+underWay+`)`).Scan(&busy); err != nil || !busy {
			return true, err
		}
		if err := backlog.Outage(ctx, db, answers.Stages, since); err != nil {
			return false, fmt.Errorf("recheck earlier answers: %w", err)
		}
		return false, nil
	})
}

// Package answers keeps questions, their progress through the stages, their conversations and their answers in Postgres.
package answers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Origin says where a question came from.
type Origin string

// The origins. Only a question from the API or from Kafka has someone waiting for it alone.
const (
	FromAPI     Origin = "api"
	FromKafka   Origin = "kafka"
	FromBulk    Origin = "bulk"
	FromEval    Origin = "eval"
	FromRecheck Origin = "recheck"
)

// Stages are those that a question passes.
var Stages = []string{"retrieve", "extract", "validate"}

// Asked is a stored question.
type Asked struct {
	corpus.Question
	Origin Origin
	Actor  string
	// SeenCause is the last recall cause that was known when retrieval began.
	SeenCause int64
	// Passed is the last stage that it has passed, and State is what that stage left.
	Passed string
	State  json.RawMessage

	request []byte // as it was read
}

// Submit stores a question and publishes it. id becomes the answer's id; if it is taken, nothing happens and fresh
// is false. Bulk rows are held, so that single questions pass them.
func Submit(ctx context.Context, tx *topics.Tx, id string, request schemas.Request, origin Origin) (fresh bool, err error) {
	return submit(ctx, tx, id, request, origin, string(origin))
}

// SubmitRecheck is Submit for a recheck. It is held too, and takes turns with those that other labels have caused.
func SubmitRecheck(ctx context.Context, tx *topics.Tx, id string, request schemas.Request, setID string) error {
	_, err := submit(ctx, tx, id, request, FromRecheck, "recall "+setID)
	return err
}

func submit(ctx context.Context, tx *topics.Tx, id string, request schemas.Request, origin Origin, share string) (fresh bool, err error) {
	if fresh, err = Accept(ctx, tx, id, request, origin); err != nil || !fresh {
		return false, err
	}
	message := topics.Message[schemas.Request]{ID: id, Key: id, CorrelationID: id, Value: request}
	if request.Corpus == schemas.CorpusGuideline {
		// A case stays in Postgres.
		message.Value.Question, message.Value.Case = "", nil
		if request.SessionID != "" {
			message.Key = event.ID("conversation", request.SessionID)
		}
	}
	switch origin {
	case FromBulk:
		message.Pace, message.Share = topics.Later, share
	case FromRecheck:
		message.Pace, message.Share = topics.Soon, share
	}
	return true, topics.QueryRequested.Publish(tx, message)
}

// Accept stores a question without publishing it, and reports whether its id was free.
func Accept(ctx context.Context, db postgres.DB, id string, request schemas.Request, origin Origin) (bool, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return false, err
	}
	// A message to the guideline joins its conversation as it is stored, so that it expires even if it is never answered.
	isTurn := request.Corpus == schemas.CorpusGuideline && origin != FromRecheck
	conversation := request.SessionID
	if !isTurn || conversation == "" || corpus.Check(request) != nil {
		conversation = id
	}
	added, err := db.Exec(ctx, `
		WITH added AS (INSERT INTO questions (id, request, origin, actor) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING id),
			turn AS (INSERT INTO guideline_turns (question_id, conversation, party) SELECT id, $6, $7 FROM added WHERE $5)
		SELECT FROM added`, id, body, origin, audit.Actor(ctx), isTurn, conversation, partyOf(ctx))
	if err != nil {
		return false, fmt.Errorf("store question %s: %w", id, err)
	}
	return added.RowsAffected() == 1, nil
}

// Cancel deletes those of the questions that are still held, which no stage has seen. Pass a transaction.
func Cancel(ctx context.Context, tx postgres.DB, ids []string) error {
	held, err := backlog.Cancel(ctx, tx, ids)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `DELETE FROM questions WHERE id = ANY($1) AND passed = ''`, held)
	return err
}

// Question returns a stored question.
func Question(ctx context.Context, db postgres.DB, id string) (Asked, error) {
	q := Asked{Question: corpus.Question{ID: id}}
	err := db.QueryRow(ctx, `
		SELECT request, origin, actor, coalesce(seen_cause, (SELECT max(id) FROM recall_causes), 0), passed, state
		FROM questions WHERE id = $1`, id).
		Scan(&q.request, &q.Origin, &q.Actor, &q.SeenCause, &q.Passed, (*[]byte)(&q.State))
	if err != nil {
		return q, questionError(id, err)
	}
	q.Recheck = q.Origin == FromRecheck
	q.Thorough = q.Origin != FromAPI && q.Origin != FromKafka
	return q, apierr.Damaged("the stored question", json.Unmarshal(q.request, &q.Request))
}

// questionError explains why a question's row could not be read.
func questionError(id string, err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return apierr.NotFound("no question has the id %q", id)
	}
	return fmt.Errorf("read question %s: %w", id, err)
}

// Signal names the signal that is raised when a question passes its last stage. One from the API, whose asker may be
// following it, raises it at each stage.
func Signal(id string) string { return "question " + id }

// Pass records that a question has passed a stage, with the state for the next and the step's audit record.
// It returns false, and records nothing, if the question has moved on since it was read.
func Pass(ctx context.Context, tx *topics.Tx, q Asked, stage string, step corpus.Step, took time.Duration) (bool, error) {
	erased, err := postgres.Value[bool](ctx, tx, `UPDATE questions SET passed = $2, state = $3, seen_cause = $4 WHERE id = $1 AND passed = $5 RETURNING request <> $6`,
		q.ID, stage, []byte(step.State), q.SeenCause, q.Passed, q.request)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return false, nil
	case err != nil:
		return false, err
	case erased:
		// The step holds the words that were erased. The stage tries again, on what is left.
		return false, fmt.Errorf("question %s was erased during %s", q.ID, stage)
	}
	if q.Origin == FromAPI || stage == Stages[len(Stages)-1] {
		tx.Signal(Signal(q.ID))
	}
	if q.Origin == FromRecheck {
		// The asker's words stay with the answers that are being rechecked, where erasing finds them.
		step.Trace.Private = nil
	}
	return true, audit.Record(audit.WithActor(ctx, q.Actor), tx, audit.Entry{
		Kind: stage, Subject: q.ID, Duration: took, Detail: step.Trace.Detail, Private: step.Trace.Private,
	})
}

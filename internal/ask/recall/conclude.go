package recall

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// recheck is a cohort and the fresh result of its question.
type recheck struct {
	id     string
	cohort string
	cause  Cause
	old    corpus.Result
	fresh  corpus.Result
	// next is the cohort that the fresh result belongs to.
	next string
}

// Conclude revises the answers that a recheck was made for.
func Conclude(ctx context.Context, tx *topics.Tx, q answers.Asked, fresh corpus.Result) error {
	if err := conclude(ctx, tx, q, fresh); err != nil {
		return fmt.Errorf("conclude recheck %s: %w", q.ID, err)
	}
	// Its copy of the question is of no more use, and erasing the original would not find it.
	return answers.DropRequest(ctx, tx, q.ID)
}

func conclude(ctx context.Context, tx *topics.Tx, q answers.Asked, fresh corpus.Result) error {
	if fresh.Answer.Status == schemas.StatusError {
		// This says nothing about the label, so it must neither withdraw nor reconfirm.
		return topics.Bad(errors.New(fresh.Answer.Answer))
	}
	shareLock(tx)
	r := recheck{id: q.ID, fresh: fresh}
	var cited []byte
	err := tx.QueryRow(ctx, `UPDATE cohorts SET recheck_id = NULL WHERE recheck_id = $1 RETURNING id, answer, basis, cause`, q.ID).
		Scan(&r.cohort, &cited, &r.old.Basis, &r.cause)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(cited, &r.old.Answer); err != nil {
		return topics.Bad(err)
	}
	if r.next, err = form(tx, q.Request, fresh); err != nil {
		return err
	}
	if r.next == r.cohort {
		tx.Queue(`UPDATE cohorts SET outdated_at = NULL WHERE id = $1`, r.cohort)
	} else if err := r.reviseMembers(ctx, tx, len(cited)); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `DELETE FROM cohorts WHERE id IN ($1, $2) AND NOT EXISTS (SELECT FROM live_answers WHERE cohort_id = id)`, r.cohort, r.next)
	if err != nil {
		return err
	}
	return catchUp(ctx, tx, r.next, q.SeenCause, fresh.Basis)
}

// changeID spans all the versions that came while the recheck was on its way, since any of them may be the reason.
func (r *recheck) changeID() string {
	set, from, to, ok := redline.ParseChangeID(r.cause.ChangeID)
	before, after := versionIn(r.old.Basis, set), versionIn(r.fresh.Basis, set)
	if !ok || r.cause.Kind != schemas.EventChanged || before == 0 || after <= before || from <= before && after <= to {
		return r.cause.ChangeID
	}
	return redline.ChangeID(set, min(from, before), max(to, after))
}

func versionIn(basis corpus.Basis, setID string) int {
	for _, v := range basis.Versions {
		if v.SetID == setID {
			return v.Version
		}
	}
	return 0
}

// outcome returns the state to which an answer moves, or "" if it stays as it is.
func (r *recheck) outcome(a schemas.Answer) string {
	answered := r.fresh.Answer.Status == schemas.StatusValidated
	// An answer warns that its label has left DailyMed, so the same quotes need a new answer when it goes or returns.
	sameListing := slices.Equal(r.old.Basis.Removed, r.fresh.Basis.Removed)
	// The same words under another title, such as "Children" for "Adults", say something else.
	sameWords := slices.Equal(quotedWords(r.old.Answer), quotedWords(r.fresh.Answer)) && rank.SameQuotes(r.old.Answer.Quotes, r.fresh.Answer.Quotes)
	switch {
	case answered && sameListing && sameWords:
		return schemas.StateReconfirmed
	case answered:
		return schemas.StateSuperseded
	case a.State == schemas.StateWithdrawn:
		return ""
	case a.Status == schemas.StatusValidated:
		return schemas.StateWithdrawn
	default:
		return schemas.StateReconfirmed
	}
}

// One transaction revises at most batchAnswers answers, and about batchBytes of them.
const batchAnswers, batchBytes = 200, 4 << 20

// reviseMembers revises one batch of the cohort's answers, each of about oldSize bytes. The rest get another recheck.
func (r *recheck) reviseMembers(ctx context.Context, tx *topics.Tx, oldSize int) error {
	batch := min(batchAnswers, 1+batchBytes/(oldSize+2*len(r.fresh.Answer.Answer)))
	members, err := postgres.Column[string](ctx, tx, `
		DELETE FROM live_answers WHERE answer_id IN (SELECT answer_id FROM live_answers WHERE cohort_id = $1 LIMIT $2) RETURNING answer_id`,
		r.cohort, batch)
	if err != nil {
		return err
	}
	for _, id := range members {
		if err := r.reviseMember(ctx, tx, id); err != nil {
			return fmt.Errorf("answer %s: %w", id, err)
		}
	}
	return queue(ctx, tx, r.cohort, r.cause)
}

func (r *recheck) reviseMember(ctx context.Context, tx *topics.Tx, id string) error {
	q, err := answers.Question(ctx, tx, id)
	if err != nil {
		return err
	}
	answer, err := answers.Get(ctx, tx, id)
	if err != nil {
		return err
	}
	revision := schemas.Revision{
		State: r.outcome(answer), SetIDs: setsOf(r.old.Basis, r.fresh.Basis),
		NewQuotes: r.fresh.Answer.Quotes, Cause: r.cause.Kind, ChangeID: r.changeID(),
	}
	live := answer
	if revision.State == schemas.StateSuperseded {
		if live, err = r.succeed(ctx, tx, q, answer); err != nil {
			return err
		}
		revision.SupersededBy = live.ID
	}
	if revision.State != "" {
		if err := revise(ctx, tx, answer, revision, r.id); err != nil {
			return err
		}
	}
	if r.fresh.Answer.Status == schemas.StatusValidated || q.Standing {
		join(tx, r.next, live)
	}
	return nil
}

// succeed gives the fresh result as a new answer to the old one's question.
func (r *recheck) succeed(ctx context.Context, tx *topics.Tx, q answers.Asked, old schemas.Answer) (schemas.Answer, error) {
	q.ID = event.ID("successor", old.ID)
	if _, err := answers.Accept(audit.WithActor(ctx, q.Actor), tx, q.ID, q.Request, answers.FromRecheck); err != nil {
		return old, err
	}
	successor := answers.Complete(r.fresh.Answer, q.Question)
	successor.Supersedes, successor.LiveUntil = old.ID, old.LiveUntil
	if err := answers.Give(tx, successor); err != nil {
		return old, err
	}
	return successor, audit.Record(ctx, tx, audit.Entry{Kind: "succeed", Subject: q.ID, Detail: map[string]any{
		"supersedes": old.ID, "recheck": r.id, "validation": r.fresh.Trace.Detail,
	}})
}

// revise moves an answer to a new state, and tells subscribers.
func revise(ctx context.Context, tx *topics.Tx, a schemas.Answer, r schemas.Revision, recheckID string) error {
	r.AnswerID, r.Ref, r.OldQuotes, r.Timestamp = a.ID, a.Ref, a.Quotes, time.Now().UTC().Truncate(time.Millisecond)
	r.NewQuotes = append([]schemas.Quote{}, r.NewQuotes...)
	var err error
	if r.Revision, err = answers.Revise(ctx, tx, a.ID, r.State, r.SupersededBy); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO revisions (answer_id, revision, state, cause, change_id) VALUES ($1, $2, $3, $4, $5)`,
		a.ID, r.Revision, r.State, r.Cause, r.ChangeID)
	if err != nil {
		return err
	}
	// The key is that of the answer on answer.validated, and is the same for all its revisions.
	key := cmp.Or(a.Metadata.SetID, a.LabelChoice.SetID, a.ID)
	err = topics.AnswerRevised.Publish(tx, topics.Message[schemas.Revision]{
		ID: event.ID("revision", a.ID, strconv.Itoa(r.Revision)), Key: key, CorrelationID: a.ID, Value: answers.AbridgeRevision(r),
	})
	if err != nil {
		return err
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "revise", Subject: a.ID, Detail: map[string]any{
		"state": r.State, "revision": r.Revision, "cause": r.Cause, "change_id": r.ChangeID, "superseded_by": r.SupersededBy, "recheck": recheckID,
	}})
}

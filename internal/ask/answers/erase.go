package answers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Erase removes the asker's words from a question, its answer and its audit records, and records that it did.
// The answers that superseded it lose them too. The quotes and the hash chain stay. With no question left to ask,
// an answer cannot be rechecked, so stopChecking is called for each question as soon as it is locked.
// Pass a transaction.
func Erase(ctx context.Context, tx postgres.DB, id string, stopChecking func(id string) error) error {
	if _, err := tx.Exec(ctx, `SELECT FROM questions WHERE id = $1 FOR UPDATE`, id); err != nil {
		return err
	}
	q, err := Question(ctx, tx, id)
	if err != nil {
		return err
	}
	// A request from Kafka may have any words in any field.
	kept := schemas.Request{Ref: q.Ref, Standing: q.Standing}
	if corpus.Check(schemas.Request{Question: "erased", Corpus: q.Corpus, Version: q.Version, AsOf: q.AsOf}) == nil {
		kept.Corpus, kept.Version, kept.AsOf = q.Corpus, q.Version, q.AsOf
	}
	request, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	err = errors.Join(backlog.DiscardFor(ctx, tx, id, Stages[0]), stopChecking(id))
	if err == nil {
		_, err = tx.Exec(ctx, `
			WITH left_conversation AS (DELETE FROM guideline_turns WHERE question_id = $1)
			UPDATE questions SET request = $2, state = NULL, erased_at = now() WHERE id = $1`, id, request)
	}
	if err == nil {
		err = eraseAnswer(ctx, tx, id, stopChecking)
	}
	if err != nil {
		return fmt.Errorf("erase question %s: %w", id, err)
	}
	return audit.Erase(ctx, tx, id)
}

func eraseAnswer(ctx context.Context, tx postgres.DB, id string, stopChecking func(id string) error) error {
	a, err := Get(ctx, tx, id)
	if errors.Is(err, apierr.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	a = withoutAskersWords(a)
	body, err := json.Marshal(a)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `UPDATE answers SET body = $2 WHERE id = $1`, id, body); err != nil || a.SupersededBy == "" {
		return err
	}
	return Erase(ctx, tx, a.SupersededBy, stopChecking)
}

// withoutAskersWords keeps of an answer's prose only the label's. Any sentence of ours may repeat words of the question,
// and the pointers tell its drug and its subject.
func withoutAskersWords(a schemas.Answer) schemas.Answer {
	a.Question, a.FetchCommand, a.SeeAlso, a.Case, a.Notes, a.FollowUpQuestions = "", "", nil, nil, []string{}, []string{}
	a.LabelChoice.Why, a.LabelChoice.Warning = "", ""
	for _, choices := range [][]schemas.LabelChoice{a.LabelChoices, a.Alternatives} {
		for i := range choices {
			choices[i].Why, choices[i].Warning = "", ""
		}
	}
	if a.Corpus != schemas.CorpusGuideline {
		a.Corpus = corpus.CorpusOf(schemas.Request{})
	}
	if len(a.Quotes) == 0 {
		a.Answer = "This reply may have repeated words of the question, and was erased with it."
	} else if preface, _, quoted := strings.Cut(a.Answer, a.Quotes[0].Text); quoted && strings.Contains(preface, "\n\n") {
		a.Answer = a.Answer[strings.LastIndex(preface, "\n\n")+2:]
	}
	return a
}

// DiscardUnread forgets the dead letters from before a time that came from Kafka and never became questions.
func DiscardUnread(ctx context.Context, db postgres.DB, before time.Time) error {
	ids, err := postgres.Column[int64](ctx, db, `
		SELECT id FROM `+backlog.DeadSQL+` dead
		WHERE stage = $1 AND created_at < $2 AND NOT EXISTS (SELECT FROM questions WHERE questions.id = event_id)`, Stages[0], before)
	if err == nil {
		_, err = backlog.Discard(ctx, db, ids)
	}
	return err
}

// ErasureState reports whether a question is erased, and whether a stage has yet to handle it.
func ErasureState(ctx context.Context, db postgres.DB, id string) (erased, pending bool, err error) {
	err = db.QueryRow(ctx, `
		SELECT erased_at IS NOT NULL, EXISTS (SELECT FROM `+backlog.PendingSQL+` pending WHERE correlation_id = $1 AND stage = ANY($2))
		FROM questions WHERE id = $1`, id, Stages).Scan(&erased, &pending)
	if err != nil {
		return false, false, questionError(id, err)
	}
	return erased, pending, nil
}

// Unerased returns, in order, up to limit ids above after of questions that were accepted before a time and still have
// their words. It leaves out what rechecks have made, which is erased with the question that it was made from.
func Unerased(ctx context.Context, db postgres.DB, before time.Time, after string, limit int) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT id FROM questions WHERE id > $1 AND accepted_at < $2 AND erased_at IS NULL AND origin <> $3 ORDER BY id LIMIT $4`,
		after, before, FromRecheck, limit)
}

// DropRequest empties the request of a recheck that has concluded.
func DropRequest(ctx context.Context, db postgres.DB, id string) error {
	_, err := db.Exec(ctx, `UPDATE questions SET request = '{}' WHERE id = $1`, id)
	return err
}

// Abort stops a recheck and erases its request, unless a stage is committing it. Pass a transaction.
func Abort(ctx context.Context, tx postgres.DB, id string) error {
	if _, err := backlog.Abort(ctx, tx, id); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `
		UPDATE questions SET request = '{}', state = NULL, erased_at = now()
		WHERE id = $1 AND NOT EXISTS (SELECT FROM `+backlog.PendingSQL+` pending WHERE correlation_id = $1)`, id)
	return err
}

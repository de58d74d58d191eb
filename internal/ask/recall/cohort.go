package recall

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Give stores and publishes the answer to a question, and keeps it live unless it is pinned to a version or date,
// or is a refusal that was not asked to stand. liveFor, if not zero, limits how long.
func Give(ctx context.Context, tx *topics.Tx, q answers.Asked, result corpus.Result, liveFor time.Duration) error {
	answer := answers.Complete(result.Answer, q.Question)
	live := q.Version == 0 && q.AsOf == "" && (answer.Status == schemas.StatusValidated || q.Standing) &&
		len(result.Basis.Versions)+len(result.Basis.Subjects) > 0
	if live && liveFor > 0 {
		until := answer.Timestamp.Add(liveFor)
		answer.LiveUntil = &until
	}
	if err := answers.Give(tx, answer); err != nil || !live {
		return err
	}
	shareLock(tx)
	cohort, err := form(tx, q.Request, result)
	if err == nil {
		join(tx, cohort, answer)
		err = catchUp(ctx, tx, cohort, q.SeenCause, result.Basis)
	}
	if err != nil {
		return fmt.Errorf("keep answer %s live: %w", answer.ID, err)
	}
	return nil
}

func shareLock(tx *topics.Tx) { tx.Queue(`SELECT pg_advisory_xact_lock_shared($1)`, causeLock) }

// form returns the cohort for a result, which it makes if need be, and locks.
func form(tx *topics.Tx, request schemas.Request, result corpus.Result) (string, error) {
	// After a withdrawal, two files have had one version number.
	var sources []string
	for _, q := range result.Answer.Quotes {
		sources = append(sources, q.Metadata.SourceSHA256)
	}
	identity, err := json.Marshal([]any{essence(request), result.Basis.Versions, sources, result.Basis.Removed, result.Answer.Status, quotedWords(result.Answer)})
	if err != nil {
		return "", err
	}
	cited, err := json.Marshal(result.Answer)
	if err != nil {
		return "", err
	}
	id := event.ID("cohort", string(identity))
	tx.Queue(`
		INSERT INTO cohorts AS c (id, answer, basis, subjects) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET subjects = ARRAY(SELECT DISTINCT unnest(c.subjects || excluded.subjects))`,
		id, cited, corpus.Basis{Versions: result.Basis.Versions, Removed: result.Basis.Removed}, subjectsOf(result.Basis))
	return id, nil
}

func join(tx *topics.Tx, cohort string, answer schemas.Answer) {
	tx.Queue(`INSERT INTO live_answers VALUES ($1, $2, $3) ON CONFLICT (answer_id) DO UPDATE SET cohort_id = $2`,
		answer.ID, cohort, answer.LiveUntil)
}

// catchUp queues a recheck if a cause came while the question was on its way.
func catchUp(ctx context.Context, tx *topics.Tx, cohort string, seen int64, basis corpus.Basis) error {
	cause, err := missed(ctx, tx, seen, subjectsOf(basis), setsOf(basis))
	if err != nil || cause == nil {
		return err
	}
	return queue(ctx, tx, cohort, *cause)
}

func setsOf(bases ...corpus.Basis) []string {
	sets := []string{}
	for _, basis := range bases {
		for _, v := range basis.Versions {
			if !slices.Contains(sets, v.SetID) {
				sets = append(sets, v.SetID)
			}
		}
	}
	return sets
}

func subjectsOf(basis corpus.Basis) []string {
	subjects := append([]string{}, basis.Subjects...)
	for _, set := range setsOf(basis) {
		subjects = append(subjects, setSubject(set))
	}
	return subjects
}

// quoteKey is what a quote says, and where, apart from the version that it was cut from.
type quoteKey struct {
	Role, Text, SetID, Section, Rule string
}

func quotedWords(a schemas.Answer) []quoteKey {
	var said []quoteKey
	for _, q := range a.Quotes {
		said = append(said, quoteKey{q.Role, q.Text, q.Metadata.SetID, q.Metadata.LOINCCode, q.Metadata.RuleID})
	}
	return said
}

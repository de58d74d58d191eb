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
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Complete fills in the parts of an answer that come from its question. Lists become empty, never null.
func Complete(a schemas.Answer, q corpus.Question) schemas.Answer {
	a.ID, a.Ref, a.Question, a.Corpus = q.ID, clip(q.Ref, corpus.MaxField), clip(q.Question, corpus.MaxQuestion), corpus.CorpusOf(q.Request)
	a.Timestamp, a.State, a.Revision = time.Now().UTC().Truncate(time.Millisecond), schemas.StateLive, 1
	a.Quotes, a.Alternatives = orEmpty(a.Quotes), orEmpty(a.Alternatives)
	a.FollowUpQuestions, a.Notes = orEmpty(a.FollowUpQuestions), orEmpty(a.Notes)
	if a.Confidence.Factors == nil {
		a.Confidence.Factors = map[string]float64{}
	}
	return a
}

// clip keeps the error answer to an oversized request small enough to publish.
func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Give stores an answer and publishes it.
func Give(tx *topics.Tx, a schemas.Answer) error {
	body, err := json.Marshal(a)
	if err != nil {
		return topics.Bad(err)
	}
	tx.Queue(`INSERT INTO answers (id, body) VALUES ($1, $2)`, a.ID, body)
	message := topics.Message[schemas.Answer]{ID: event.ID(a.ID, topics.QueryReplied.Name()), Key: a.ID, Value: abridge(forTopics(a), len(body))}
	if err := topics.QueryReplied.Publish(tx, message); err != nil || a.Status != schemas.StatusValidated {
		return err
	}
	message.ID, message.Key = event.ID(a.ID, topics.AnswerValidated.Name()), a.Metadata.SetID
	return topics.AnswerValidated.Publish(tx, message)
}

// forTopics leaves out whatever describes a guideline case.
func forTopics(a schemas.Answer) schemas.Answer {
	if a.Corpus == schemas.CorpusGuideline {
		a.Question = ""
	}
	if a.Case != nil {
		a.Case, a.Notes, a.FollowUpQuestions = nil, []string{}, []string{}
	}
	return a
}

// Get returns a stored answer, with its present state.
func Get(ctx context.Context, db postgres.DB, id string) (schemas.Answer, error) {
	found, err := GetAll(ctx, db, []string{id})
	if a, ok := found[id]; ok || err != nil {
		return a, err
	}
	return schemas.Answer{}, apierr.NotFound("no answer has the id %q", id)
}

// GetAll returns those of the answers that exist, by id.
func GetAll(ctx context.Context, db postgres.DB, ids []string) (map[string]schemas.Answer, error) {
	found := map[string]schemas.Answer{}
	var body []byte
	var state, successor string
	var revision int
	rows, _ := db.Query(ctx, `SELECT body, state, revision, superseded_by FROM answers WHERE id = ANY($1)`, ids)
	_, err := pgx.ForEachRow(rows, []any{&body, &state, &revision, &successor}, func() error {
		var a schemas.Answer
		if err := json.Unmarshal(body, &a); err != nil {
			return apierr.Damaged("a stored answer", err)
		}
		a.State, a.Revision, a.SupersededBy = state, revision, successor
		found[a.ID] = a
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read answers: %w", err)
	}
	return found, nil
}

// Await returns a question's answer as soon as any process has stored it. A dead letter or a long outage ends the wait.
func Await(ctx context.Context, db postgres.DB, signals *postgres.Signals, id string) (a schemas.Answer, err error) {
	since := time.Now()
	err = signals.Until(ctx, Signal(id), func() (bool, error) {
		if a, err = Get(ctx, db, id); !errors.Is(err, apierr.ErrNotFound) {
			return true, err
		}
		return false, Stuck(ctx, db, id, since)
	})
	return a, err
}

// Stuck returns why a question that has been awaited since that time cannot go on, or nil.
func Stuck(ctx context.Context, db postgres.DB, id string, since time.Time) error {
	if time.Since(since) < time.Second {
		return nil
	}
	work, err := backlog.Of(ctx, db, Stages, []string{id})
	if err != nil {
		return err
	}
	if cause := work[id].Dead; cause != "" {
		return fmt.Errorf("question %s became a dead letter in %s", id, cause)
	}
	return backlog.Outage(ctx, db, Stages, since)
}

package recall

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/postgres"
	"github.com/labelwire/labelwire/internal/query"
	"github.com/labelwire/labelwire/schemas"
)

// Shortcut is a corpus whose rechecks cost no model time when the change cannot affect the answer.
type Shortcut struct {
	DB     postgres.DB
	Corpus interface {
		query.Corpus
		query.Rechecker
	}
}

// standing is the state of a recheck that took the shortcut. No corpus's own state has this field.
type standing struct {
	Result *query.Result `json:"recheck_stands"`
}

func stands(state json.RawMessage) *query.Result {
	var s standing
	if json.Unmarshal(state, &s) != nil {
		return nil
	}
	return s.Result
}

// Retrieve implements query.Corpus.
func (s Shortcut) Retrieve(ctx context.Context, q query.Question) (query.Step, error) {
	if !q.Recheck {
		return s.Corpus.Retrieve(ctx, q)
	}
	var earlier schemas.Answer
	err := s.DB.QueryRow(ctx, `SELECT convert_from(answer, 'UTF8')::json FROM cohorts WHERE recheck_id = $1`, q.ID).Scan(&earlier)
	if errors.Is(err, pgx.ErrNoRows) {
		return s.Corpus.Retrieve(ctx, q)
	}
	if err != nil {
		return query.Step{}, err
	}
	result, ok, err := s.Corpus.Recheck(ctx, q, earlier)
	if err != nil {
		return query.Step{}, err
	}
	if !ok {
		return s.Corpus.Retrieve(ctx, q)
	}
	state, err := json.Marshal(standing{&result})
	return query.Step{State: state, Trace: query.Trace{Detail: map[string]bool{"stands_without_search": true}}}, err
}

// Extract implements query.Corpus.
func (s Shortcut) Extract(ctx context.Context, q query.Question, retrieved json.RawMessage) (query.Step, error) {
	if q.Recheck && stands(retrieved) != nil {
		return query.Step{State: retrieved}, nil
	}
	return s.Corpus.Extract(ctx, q, retrieved)
}

// Validate implements query.Corpus.
func (s Shortcut) Validate(ctx context.Context, q query.Question, extracted json.RawMessage) (query.Result, error) {
	if q.Recheck {
		if result := stands(extracted); result != nil {
			return *result, nil
		}
	}
	return s.Corpus.Validate(ctx, q, extracted)
}

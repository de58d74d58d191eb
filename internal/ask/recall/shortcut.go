package recall

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Shortcut is a corpus whose rechecks cost no model time when the change cannot affect the answer.
type Shortcut struct {
	DB     postgres.DB
	Corpus interface {
		corpus.Corpus
		corpus.Rechecker
	}
}

// standing is the state of a recheck that took the shortcut. No corpus's own state has this field.
type standing struct {
	Result *corpus.Result `json:"recheck_stands"`
}

func stands(state json.RawMessage) *corpus.Result {
	var s standing
	if json.Unmarshal(state, &s) != nil {
		return nil
	}
	return s.Result
}

// Retrieve implements corpus.Corpus.
func (s Shortcut) Retrieve(ctx context.Context, q corpus.Question) (corpus.Step, error) {
	if !q.Recheck {
		return s.Corpus.Retrieve(ctx, q)
	}
	// The number of a withdrawn version no longer names the text that was searched.
	earlier, err := postgres.Value[schemas.Answer](ctx, s.DB, `
		SELECT convert_from(answer, 'UTF8')::json FROM cohorts WHERE recheck_id = $1 AND NOT EXISTS (
			SELECT FROM jsonb_path_query(basis, '$.versions[*]') searched
			JOIN label_withdrawals ON (set_id, version) = (searched->>'set_id', (searched->>'version')::bigint))`, q.ID)
	if errors.Is(err, pgx.ErrNoRows) {
		return s.Corpus.Retrieve(ctx, q)
	}
	if err != nil {
		return corpus.Step{}, err
	}
	result, ok, err := s.Corpus.Recheck(ctx, q, earlier)
	if err != nil {
		return corpus.Step{}, err
	}
	if !ok {
		return s.Corpus.Retrieve(ctx, q)
	}
	state, err := json.Marshal(standing{&result})
	return corpus.Step{State: state, Trace: corpus.Trace{Detail: map[string]bool{"stands_without_search": true}}}, err
}

// Extract implements corpus.Corpus.
func (s Shortcut) Extract(ctx context.Context, q corpus.Question, retrieved json.RawMessage) (corpus.Step, error) {
	if q.Recheck && stands(retrieved) != nil {
		return corpus.Step{State: retrieved}, nil
	}
	return s.Corpus.Extract(ctx, q, retrieved)
}

// Validate implements corpus.Corpus.
func (s Shortcut) Validate(ctx context.Context, q corpus.Question, extracted json.RawMessage) (corpus.Result, error) {
	if q.Recheck {
		if result := stands(extracted); result != nil {
			return *result, nil
		}
	}
	return s.Corpus.Validate(ctx, q, extracted)
}

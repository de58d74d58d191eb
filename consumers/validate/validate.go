// Package validate is the stage that cuts the quotes from the stored text, and the only one that gives answers.
package validate

import (
	"context"
	"time"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes query.extracted and publishes query.replied, answer.validated and answer.revised.
type Stage struct {
	DB      postgres.DB
	Corpora corpus.Corpora
	// LiveFor limits how long answers are rechecked. Zero sets no limit.
	LiveFor time.Duration
	Metrics *Metrics
}

// Handle validates one question's extraction.
func (s *Stage) Handle(ctx context.Context, e topics.Event[event.Advanced]) (topics.Apply, error) {
	q, err := answers.Question(ctx, s.DB, e.Value.QuestionID)
	if err != nil || q.Passed != "extract" {
		return nil, err
	}
	started := time.Now()
	result, err := s.Corpora.For(q.Question).Validate(ctx, q.Question, q.State)
	if err != nil {
		return nil, err
	}
	took := time.Since(started)
	return func(ctx context.Context, tx *topics.Tx) error {
		if passed, err := answers.Pass(ctx, tx, q, "validate", corpus.Step{Trace: result.Trace}, took); !passed {
			return err
		}
		if q.Recheck {
			return recall.Conclude(ctx, tx, q, result)
		}
		if err := recall.Give(ctx, tx, q, result, s.LiveFor); err != nil {
			return err
		}
		s.Metrics.count(result.Answer)
		return nil
	}, nil
}

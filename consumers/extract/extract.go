// Package extract is the stage that chooses which units of the retrieved passages to quote.
package extract

import (
	"context"
	"time"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes query.retrieved and publishes query.extracted.
type Stage struct {
	DB      postgres.DB
	Corpora corpus.Corpora
}

// Handle extracts for one question.
func (s *Stage) Handle(ctx context.Context, e topics.Event[event.Advanced]) (topics.Apply, error) {
	q, err := answers.Question(ctx, s.DB, e.Value.QuestionID)
	if err != nil || q.Passed != "retrieve" {
		return nil, err
	}
	started := time.Now()
	step, err := s.Corpora.For(q.Question).Extract(ctx, q.Question, q.State)
	if err != nil {
		return nil, err
	}
	took := time.Since(started)
	return func(ctx context.Context, tx *topics.Tx) error {
		if passed, err := answers.Pass(ctx, tx, q, "extract", step, took); !passed {
			return err
		}
		return topics.QueryExtracted.Publish(tx, topics.Message[event.Advanced]{Key: q.ID, Value: e.Value})
	}, nil
}

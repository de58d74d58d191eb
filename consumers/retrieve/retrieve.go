// Package retrieve is the stage that understands a question and finds the passages that may answer it.
package retrieve

import (
	"context"
	"errors"
	"time"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// Stage consumes query.requested and publishes query.retrieved.
type Stage struct {
	DB      postgres.DB
	Corpora corpus.Corpora
}

// inputs is the erasable part of the step's audit record.
type inputs struct {
	Request schemas.Request `json:"request"`
	Origin  answers.Origin  `json:"origin"`
	Step    any             `json:"step,omitempty"`
}

// Handle retrieves for one question. The event's id is the question's.
func (s *Stage) Handle(ctx context.Context, e topics.Event[schemas.Request]) (topics.Apply, error) {
	if e.Outside {
		if e.Value.Question == "" && e.Value.Case == nil {
			return nil, topics.Bad(errors.New(`the value has no "question"`))
		}
		if _, err := answers.Accept(ctx, s.DB, e.ID, e.Value, answers.FromKafka); err != nil {
			return nil, err
		}
	}
	q, err := answers.Question(ctx, s.DB, e.ID)
	if err != nil || q.Passed != "" {
		return nil, err
	}
	if q.Recheck {
		ctx = cores.Owed(ctx)
	} else if q.Thorough {
		// Nobody waits for this question alone, so it gives the models up to those for which somebody does.
		ctx = cores.Background(ctx)
	}
	started := time.Now()
	step, err := s.Corpora.For(q.Question).Retrieve(ctx, q.Question)
	if err != nil {
		return nil, err
	}
	took := time.Since(started)
	step.Trace.Private = inputs{Request: q.Request, Origin: q.Origin, Step: step.Trace.Private}
	return func(ctx context.Context, tx *topics.Tx) error {
		if passed, err := answers.Pass(ctx, tx, q, "retrieve", step, took); !passed {
			return err
		}
		return topics.QueryRetrieved.Publish(tx, topics.Message[event.Advanced]{Key: q.ID, Value: event.Advanced{QuestionID: q.ID}})
	}, nil
}

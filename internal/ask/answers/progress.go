package answers

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// PassedStage is a stage that a question has passed.
type PassedStage struct {
	Stage      string  `json:"stage" enum:"retrieve,extract,validate"`
	DurationMS float64 `json:"duration_ms" doc:"the stage's own work"`
	ElapsedMS  float64 `json:"elapsed_ms" doc:"from the question's acceptance to the end of this stage, queues included"`
}

// QuestionProgress says how far a question has come.
type QuestionProgress struct {
	ID         string        `json:"id" doc:"also the id of its answer"`
	AcceptedAt time.Time     `json:"accepted_at"`
	Stages     []PassedStage `json:"stages" doc:"those that it has passed"`
}

// Progress reads a question's progress from its audit records, which commit with each stage.
func Progress(ctx context.Context, db postgres.DB, id string) (QuestionProgress, error) {
	p := QuestionProgress{ID: id, Stages: []PassedStage{}}
	// A recheck gets no answer under its own id, nor does a question that was erased without one.
	err := db.QueryRow(ctx, `
		SELECT accepted_at FROM questions WHERE id = $1 AND (origin <> $2 AND erased_at IS NULL OR EXISTS (SELECT FROM answers WHERE id = $1))`,
		id, FromRecheck).Scan(&p.AcceptedAt)
	if err != nil {
		return p, questionError(id, err)
	}
	steps, err := audit.Steps(ctx, db, id)
	for _, step := range steps {
		if slices.Contains(Stages, step.Kind) {
			elapsed := max(step.Time.Sub(p.AcceptedAt), 0)
			p.Stages = append(p.Stages, PassedStage{step.Kind, step.DurationMS, float64(elapsed.Microseconds()) / 1000})
		}
	}
	return p, err
}

// Follow is Await that also calls passed for each stage, in order, those that are over already included.
func Follow(ctx context.Context, db postgres.DB, signals *postgres.Signals, id string, passed func(PassedStage) error) (a schemas.Answer, err error) {
	since, told := time.Now(), 0
	err = signals.Until(ctx, Signal(id), func() (bool, error) {
		// The answer is read first, so that no stage can be left untold when it is there.
		a, err = Get(ctx, db, id)
		answered := err == nil
		if !answered && !errors.Is(err, apierr.ErrNotFound) {
			return false, err
		}
		p, err := Progress(ctx, db, id)
		for ; err == nil && told < len(p.Stages); told++ {
			err = passed(p.Stages[told])
		}
		if err != nil || answered {
			return true, err
		}
		return false, Stuck(ctx, db, id, since)
	})
	return a, err
}

package labelqa

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/schemas"
)

// Extract has the extractor choose among each label's retrieved units.
func (c *Corpus) Extract(ctx context.Context, q corpus.Question, retrieved json.RawMessage) (corpus.Step, error) {
	s, err := decode(retrieved)
	if err != nil {
		return corpus.Step{}, err
	}
	if stale, err := c.stale(ctx, s); err != nil {
		return corpus.Step{}, err
	} else if stale {
		step, err := c.Retrieve(ctx, q)
		if err != nil {
			return corpus.Step{}, err
		}
		return c.Extract(ctx, q, step.State)
	}
	var trace extractTrace
	picks := map[string][]rank.Pick{}
	for i := range s.Findings {
		f, target := &s.Findings[i], s.Plan.Targets[i]
		doc, err := c.document(ctx, versionOf(target.Choice))
		if err != nil {
			return corpus.Step{}, err
		}
		switch {
		case len(f.Whole) > 0 && len(f.Matches) == 0:
			f.Choice.Units, f.Trust = f.Whole, rank.Certain
			if s.Method.Extractor == "" {
				s.Method.Extractor = "section"
			}
		case len(f.Matches) > 0:
			task := rank.Task{Question: q.Question, Drug: target.Drug, Threshold: c.config.Threshold}
			if f.Choice, err = doc.Choose(ctx, c.config.Extractor, task, f.Matches); err != nil {
				return corpus.Step{}, fmt.Errorf("choose quotes from label %s: %w", doc.Label.SetID, err)
			}
			picks[doc.Label.SetID] = f.Choice.Picks
			f.weigh(c.config.Threshold)
			s.Method.Extractor, s.Method.Prompt = c.config.Extractor.Method()
			if s.Method.DecidedBy = schemas.DecidedByLLM; c.local() {
				s.Method.DecidedBy = schemas.DecidedByConfidence
			}
		}
		trace.Labels = append(trace.Labels, choiceTrace{versionOf(target.Choice), f.Choice, f.Trust.Factors})
	}
	trace.Extractor, trace.Prompt = s.Method.Extractor, s.Method.Prompt
	return s.step(corpus.Trace{Detail: trace, Private: map[string]any{"extractor_output": picks}})
}

var ordinals = []string{"first", "second", "third"}

// weigh sets the trust in what was chosen, or else in the best that was found, and notes the parts that go unanswered.
func (f *finding) weigh(threshold float64) {
	switch {
	case len(f.Choice.Units) > 0:
		f.Trust = rank.TrustIn(f.Matches, f.Choice.Units)
	case len(f.Whole) > 0:
		f.Trust = rank.Certain
	default:
		f.Trust = f.Matches[0].Trust
		return
	}
	f.Choice.Units = slices.Concat(f.Whole, f.Choice.Units)
	for i, m := range f.Matches {
		if f.Parts > 1 && (i == 0 || f.Matches[i-1].Part != m.Part) && m.Confidence < threshold {
			f.Unanswered = append(f.Unanswered, ordinals[m.Part])
		}
	}
}

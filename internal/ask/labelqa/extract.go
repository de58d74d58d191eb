package labelqa

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/rank"
)

// Extract has the extractor choose among each label's retrieved units.
func (c *Corpus) Extract(ctx context.Context, q corpus.Question, retrieved json.RawMessage) (corpus.Step, error) {
	s, err := decode(retrieved)
	if err != nil {
		return corpus.Step{}, err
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
		case len(f.Whole) > 0:
			f.Choice.Units, f.Factors = f.Whole, rank.Certain
			if s.Method.Extractor == "" {
				s.Method.Extractor = "section"
			}
		case len(f.Matches) > 0:
			if f.Choice, err = doc.Choose(ctx, c.config.Extractor, q.Question, target.Drug, f.Matches); err != nil {
				return corpus.Step{}, fmt.Errorf("choose quotes from label %s: %w", doc.Label.SetID, err)
			}
			picks[doc.Label.SetID] = f.Choice.Picks
			f.Factors = rank.Trust(f.Matches, f.Choice.Units)
			s.Method.Extractor, s.Method.Prompt = c.config.Extractor.Method()
		}
		trace.Labels = append(trace.Labels, choiceTrace{versionOf(target.Choice), len(f.Matches), f.Choice, f.Factors})
	}
	trace.Extractor, trace.Prompt = s.Method.Extractor, s.Method.Prompt
	return s.step(corpus.Trace{Detail: trace, Private: map[string]any{"extractor_output": picks}})
}

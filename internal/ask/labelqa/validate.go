package labelqa

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// verdict is what one label contributes to an answer: checked quotes, or the reason why it has none.
type verdict struct {
	finding
	target plan.Target
	doc    *rank.Document
	quotes []schemas.Quote
	reason string
	checks []quote.Check
	// instead is another label that a note recommends.
	instead *schemas.LabelChoice
}

// Validate cuts the chosen units from the stored versions, checks them, and builds the answer.
func (c *Corpus) Validate(ctx context.Context, q corpus.Question, extracted json.RawMessage) (corpus.Result, error) {
	s, err := decode(extracted)
	if err != nil {
		return corpus.Result{}, err
	}
	if stale, err := c.stale(ctx, s); err != nil {
		return corpus.Result{}, err
	} else if stale {
		step, err := c.Extract(ctx, q, extracted)
		if err != nil {
			return corpus.Result{}, err
		}
		return c.Validate(ctx, q, step.State)
	}
	return c.validate(ctx, s)
}

func (c *Corpus) validate(ctx context.Context, s state) (corpus.Result, error) {
	basis := corpus.Basis{Subjects: s.Plan.Subjects}
	trace := validateTrace{Threshold: c.config.Threshold}
	if s.Method.DecidedBy == schemas.DecidedByLLM {
		trace.Threshold = 0
	}
	var verdicts []verdict
	// A recheck brings the method of an answer from other versions.
	s.Method.Renderer = ""
	for i, f := range s.Findings {
		v, err := c.judge(ctx, s.Plan.Targets[i], f)
		if err != nil {
			return corpus.Result{}, err
		}
		quote.AddRenderer(&s.Method, v.doc.Label)
		consulted, err := c.annotate(ctx, s.Plan.Topic, &v)
		if err != nil {
			return corpus.Result{}, err
		}
		verdicts = append(verdicts, v)
		if v.target.Removed {
			basis.Removed = append(basis.Removed, v.target.Choice.SetID)
		}
		for _, version := range append([]corpus.Version{versionOf(v.target.Choice)}, consulted...) {
			if !slices.Contains(basis.Versions, version) {
				basis.Versions = append(basis.Versions, version)
			}
		}
		trace.Labels = append(trace.Labels, verdictTrace{versionOf(v.target.Choice), f.Trust.Confidence, v.reason, v.checks})
	}
	answer := compose(s, verdicts, trace.Threshold)
	trace.Status, trace.Reason = answer.Status, answer.Reason
	return corpus.Result{Answer: answer, Trace: corpus.Trace{Detail: trace}, Basis: basis}, nil
}

func (c *Corpus) judge(ctx context.Context, target plan.Target, f finding) (v verdict, err error) {
	v = verdict{finding: f, target: target}
	if v.doc, err = c.document(ctx, versionOf(target.Choice)); err != nil {
		return v, err
	}
	switch {
	case f.Choice.Failed:
		v.reason = schemas.ReasonValidationFailed
		return v, nil
	case len(f.Choice.Units) == 0:
		if v.reason = schemas.ReasonLowConfidence; f.Missing != "" {
			v.reason = schemas.ReasonSectionNotFound
		}
		return v, nil
	}
	// The checks run against the store's copy of the label, not against the index that the quotes were cut from.
	stored, err := c.label(ctx, versionOf(target.Choice))
	if err != nil {
		return v, err
	}
	v.quotes, v.checks = cutAndCheck(v.doc, stored, target.RxCUI, f)
	if len(quote.Faults(v.checks)) > 0 {
		v.quotes, v.reason = nil, schemas.ReasonValidationFailed
	}
	return v, nil
}

func cutAndCheck(doc *rank.Document, stored *spl.Label, rxcui string, f finding) ([]schemas.Quote, []quote.Check) {
	grounded := quote.Check{Name: "retrieved"}
	for _, ref := range f.Choice.Units {
		if !slices.Contains(f.Whole, ref) && !slices.ContainsFunc(f.Matches, func(m rank.Match) bool { return m.Ref == ref }) {
			grounded.Fault = "a chosen unit was not among those retrieved"
			return nil, []quote.Check{grounded}
		}
	}
	var quotes []schemas.Quote
	selections, err := doc.Select(f.Choice.Units)
	if err == nil {
		quotes, err = quote.Cut(doc.Label, selections, doc.Chunks, rxcui)
	}
	if err != nil {
		grounded.Fault = err.Error()
	}
	return quotes, append([]quote.Check{grounded}, quote.Verify(quotes, []*spl.Label{stored})...)
}

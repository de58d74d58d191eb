package labelqa

import (
	"context"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/rank"
)

// fallBack searches the label of the question's second drug if the first one's has no answer, and returns the plan to go on with.
func (c *Corpus) fallBack(ctx context.Context, q corpus.Question, first plan.Plan, own []Retrieval) (plan.Plan, []Retrieval, error) {
	// A passage that meets none of the question's conditions is silent on the second drug, however well it fits the rest.
	if len(own) > 0 && (len(own[0].finding.Whole) > 0 || c.promises(own[0].Matches) && own[0].Matches[0].Factors.Constraint > 0) {
		return first, own, nil
	}
	second := first.Fallback
	found, err := c.retrieveEach(ctx, q, second.Plan)
	if err != nil {
		return first, nil, err
	}
	// Only what speaks of the drug asked about is offered, or this label's own dose could be given for that drug's.
	r, target := &found[0], second.Targets[0]
	search := r.Document.Search(second.Topic, target.Names)
	r.Matches = slices.DeleteFunc(r.Matches, func(m rank.Match) bool { return !search.SpeaksOf(m.Ref, second.About) })
	r.finding = finding{Matches: r.Matches, Notes: r.finding.Notes}
	if second.Leads || c.promises(r.Matches) {
		return second.Plan, found, nil
	}
	notes := &first.Notes
	if len(own) > 0 {
		notes = &own[0].finding.IfRefused
	}
	*notes = append(*notes, fmt.Sprintf("No answer was found in the label of %s either.", target.Drug))
	return first, own, nil
}

// promises reports whether any match would be trusted.
func (c *Corpus) promises(matches []rank.Match) bool {
	return slices.ContainsFunc(matches, func(m rank.Match) bool { return m.Confidence >= c.config.Threshold })
}

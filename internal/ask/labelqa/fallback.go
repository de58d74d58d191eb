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
	if len(own) > 0 && (len(own[0].finding.Whole) > 0 || c.promises(own[0].Matches)) {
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
	first.Notes = append(first.Notes, fmt.Sprintf("No answer was found in the label of %s either.", target.Drug))
	return first, own, nil
}

// promises reports whether the best match would be trusted.
func (c *Corpus) promises(matches []rank.Match) bool {
	return len(matches) > 0 && matches[0].Factors.Overall() >= c.config.Threshold
}

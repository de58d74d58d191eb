package labelqa

import (
	"context"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/rank"
)

// headToHead searches one label of a comparison again where a trial's result was found, and the label reports trials
// against the other drug. The topic names neither drug, so the first search may have found a trial against a third.
func (c *Corpus) headToHead(ctx context.Context, q corpus.Question, p plan.Plan, own int, first Retrieval, budget int) (Retrieval, error) {
	if !first.wantsTrial() {
		return first, nil
	}
	for i, other := range p.Targets {
		for _, name := range other.Names {
			if i == own || slices.Contains(p.Targets[own].Names, name) {
				continue
			}
			trials := first.Document.TrialsWith(name)
			if len(trials) == 0 {
				continue
			}
			versus := plan.Plan{Topic: p.Topic + " versus " + name, Sentence: p.Sentence + " versus " + name}
			second, err := c.retrieve(ctx, q.Request, versus, p.Targets[own], budget)
			second.Matches = slices.DeleteFunc(second.Matches, func(m rank.Match) bool { return !trials[m.Ref] })
			second.finding.Matches = second.Matches
			if err != nil || c.promises(second.Matches) {
				return second, err
			}
		}
	}
	return first, nil
}

// wantsTrial reports whether results of trials have a third of the likelihood of all that was found. The best unit alone
// cannot tell, since other sections cite trials too.
func (r Retrieval) wantsTrial() bool {
	var trials, all float64
	for _, m := range r.Matches {
		if all += m.Score; r.Document.ReportsTrial(m.Ref) {
			trials += m.Score
		}
	}
	return trials > 0 && trials >= all/3
}

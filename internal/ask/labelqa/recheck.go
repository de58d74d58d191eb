package labelqa

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/schemas"
)

var _ corpus.Rechecker = (*Corpus)(nil)

// Recheck tells, with no search, whether an answer or a refusal stands now that labels have changed: the same labels
// would be searched, each quoted section reads as it did, and nothing that changed bears on the question. If so, the result
// is that answer cited in the present versions. If not, only asking again can tell.
func (c *Corpus) Recheck(ctx context.Context, q corpus.Question, old schemas.Answer) (result corpus.Result, stands bool, err error) {
	plan, err := c.config.Planner.Plan(ctx, q.Request)
	if err != nil {
		return result, false, fmt.Errorf("choose the labels: %w", err)
	}
	// The second drug's label may have come to answer what was refused.
	if plan.Fallback != nil && old.Status != schemas.StatusValidated {
		return result, false, nil
	}
	s := state{Plan: plan, Method: old.Method}
	if plan.Refusal == nil {
		if len(plan.Targets) != len(searched(old)) {
			return result, false, nil
		}
		for _, target := range plan.Targets {
			f, carried, err := c.carry(ctx, q.Request, plan.Topic, target, old)
			if err != nil || !carried {
				return result, false, err
			}
			s.Findings = append(s.Findings, f)
		}
	}
	if result, err = c.validate(ctx, s); err != nil {
		return result, false, err
	}
	now := &result.Answer
	// What a release would quote today is no reason to recall an answer from labels that have not changed.
	if plan.Refusal == nil && now.Status == old.Status && sameVersions(searched(*now), searched(old)) {
		now.Reason, now.Answer, now.Quotes, now.Metadata = old.Reason, old.Answer, old.Quotes, old.Metadata
	}
	// A later renderer may give the same evidence more context. That makes a new answer, but is no reason for a new search.
	recut := now.Method.Renderer != old.Method.Renderer
	if now.Status != old.Status || now.Reason != old.Reason || !recut && !rank.SameQuotes(now.Quotes, old.Quotes) {
		return corpus.Result{}, false, nil
	}
	// The quotes do not show which parts of a question they leave open.
	if strings.Contains(old.Answer, partOpen) && !strings.Contains(now.Answer, partOpen) {
		return corpus.Result{}, false, nil
	}
	now.Confidence = old.Confidence
	return result, true, nil
}

func sameVersions(a, b []schemas.LabelChoice) bool {
	return slices.EqualFunc(a, b, func(p, q schemas.LabelChoice) bool { return versionOf(p) == versionOf(q) })
}

func searched(answer schemas.Answer) []schemas.LabelChoice {
	if len(answer.LabelChoices) > 0 || answer.LabelChoice.SetID == "" {
		return answer.LabelChoices
	}
	return []schemas.LabelChoice{answer.LabelChoice}
}

func (c *Corpus) carry(ctx context.Context, request schemas.Request, topic string, target plan.Target, old schemas.Answer) (f finding, carried bool, err error) {
	i := slices.IndexFunc(searched(old), func(choice schemas.LabelChoice) bool { return choice.SetID == target.Choice.SetID })
	if i < 0 {
		return f, false, nil
	}
	before, err := c.document(ctx, versionOf(searched(old)[i]))
	if err != nil {
		return f, false, err
	}
	now, err := c.document(ctx, versionOf(target.Choice))
	if err != nil {
		return f, false, err
	}
	search := now.Search(topic, target.Names)
	f, settled := withoutModels(search, request)
	unchanged := versionOf(searched(old)[i]) == versionOf(target.Choice)
	if settled && !unchanged {
		f.Choice.Units, f.Trust = f.Whole, rank.Certain
		return f, true, nil
	}
	quotes := slices.DeleteFunc(slices.Clone(old.Quotes), func(q schemas.Quote) bool { return q.Metadata.SetID != target.Choice.SetID })
	f.Choice.Units, carried = now.Carry(quotes, before)
	// What was taken out matters as much as what came in.
	if !carried || search.News(before) || before.Search(topic, target.Names).News(now) {
		return f, false, nil
	}
	f.Trust.Confidence = old.Confidence.Overall
	for _, ref := range f.Choice.Units {
		f.Matches = append(f.Matches, rank.Match{Ref: ref})
	}
	return f, true, nil
}

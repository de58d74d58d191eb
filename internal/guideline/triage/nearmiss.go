package triage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
)

// doubtNearMisses raises the doubts that matter only because of what the case falls short of. They are worked out
// anew after each turn, except that one which the clinician has closed stays closed.
func (d *Dialogue) doubtNearMisses(message int) {
	for _, open := range d.record.Doubts() {
		d.nearMisses = slices.DeleteFunc(d.nearMisses, func(id string) bool { return id == open.ID() })
	}
	d.record.Settle(aboutNearMiss, message+1)
	now, _ := d.mostUrgent()
	for _, doubt := range slices.Concat(d.causes(now), d.passedOver(now)) {
		if doubt.About = aboutNearMiss; !slices.Contains(d.nearMisses, doubt.ID()) {
			d.nearMisses = append(d.nearMisses, doubt.ID())
			d.record.Raise(doubt)
		}
	}
}

// causes names each stated cause, and each infection, that alone stands between the case and a recommendation.
func (d *Dialogue) causes(now Assessment) (doubts []casefacts.Doubt) {
	for i, f := range now.Case.Findings {
		unexplained, stated := f.Qualities["unexplained"]
		without, other := *now.Case, *f
		why := "set aside as explained; unexplained, it would meet %s"
		switch {
		case f.Present != clinical.Yes || f.Inferred:
			continue
		case clinical.HasTrait(f.What, "innocent"):
			other.Unsure, why = true, "taken as the cause; without it, %s would be met"
		case stated && !unexplained:
			other.Qualities = maps.Clone(f.Qualities)
			delete(other.Qualities, "unexplained")
		default:
			continue
		}
		without.Findings = slices.Concat(now.Case.Findings[:i], []*clinical.Finding{&other}, now.Case.Findings[i+1:])
		var gained []string
		for _, m := range Assess(d.Rules, &without).Met {
			if !slices.ContainsFunc(now.Met, func(old Match) bool { return old.Rule == m.Rule }) {
				gained = append(gained, m.Rule.ID)
			}
		}
		if gained != nil {
			doubts = append(doubts, casefacts.Doubt{From: f.From, Why: fmt.Sprintf(why, strings.Join(gained, ", "))})
		}
	}
	return doubts
}

// passedOver names even the everyday words that are in no fact, if nothing is met or if a first referral hangs on
// what a finding is like: "was a grape, now a golf ball" may be the answer to "is it growing?".
func (d *Dialogue) passedOver(now Assessment) (doubts []casefacts.Doubt) {
	hangs := slices.ContainsFunc(now.Open, func(m Match) bool {
		return (len(now.Met) == 0 || byUrgency(m, now.Met[0]) < 0) && slices.ContainsFunc(m.Open, func(q criteria.Question) bool {
			return q.Text != "" && q.Text != criteria.AskAge && q.Text != criteria.AskSex && q.Measure == ""
		})
	})
	referred := slices.ContainsFunc(now.Met, func(m Match) bool {
		return m.Rule.Action.Referral && m.Rule.Action.Rank() <= now.Met[0].Rule.Action.Rank()
	})
	if hangs && !referred || len(now.Met) == 0 && now.Complete() {
		for _, from := range d.record.PassedOver() {
			doubts = append(doubts, casefacts.Doubt{From: from, Why: "in no fact, and it may hold what the case lacks"})
		}
	}
	return doubts
}

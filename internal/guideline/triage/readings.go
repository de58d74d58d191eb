package triage

import (
	"maps"
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
)

// Assess checks the facts so far. Where a value is in doubt it takes the most urgent reading, and adds what another
// reading would meet for a cancer that this one leaves out.
func (d *Dialogue) Assess() Assessment {
	best, choice := d.mostUrgent()
	for _, other := range d.variations(choice)[1:] {
		reading := Assess(d.Rules, d.record.Case(other))
		for _, m := range reading.Met {
			covered := func(shown Match) bool {
				return shown.Rule.Site == m.Rule.Site && shown.Rule.Action.Rank() <= m.Rule.Action.Rank()
			}
			if (m.Rule.Action.Referral || m.Rule.Action.Test) && !slices.ContainsFunc(best.Met, covered) {
				m.Assumed = append(slices.Clip(m.Assumed), m.Rule.ID+" is met only on the other reading of a value that is in doubt.")
				best.Met = append(best.Met, m)
			}
		}
	}
	slices.SortStableFunc(best.Met, byUrgency)
	best.Doubts, best.Alarms, best.Background = d.record.Doubts(), d.alarms, d.record.Background()
	best.Confirmed = len(best.Doubts) == 0 && d.confirmed == fingerprint(best.Case)
	return best
}

// variations returns a choice, and then each that differs from it in one value.
func (d *Dialogue) variations(choice casefacts.Choice) []casefacts.Choice {
	all, counts := []casefacts.Choice{choice}, d.record.Alternatives()
	for _, id := range slices.Sorted(maps.Keys(counts)) {
		for i := range counts[id] {
			if other := (casefacts.Choice{}); i != choice[id] {
				maps.Copy(other, choice)
				other[id] = i
				all = append(all, other)
			}
		}
	}
	return all
}

// mostUrgent starts from the latest values, and changes one at a time for as long as that gives a more urgent outcome.
func (d *Dialogue) mostUrgent() (Assessment, casefacts.Choice) {
	choice := casefacts.Choice{}
	for id, count := range d.record.Alternatives() {
		choice[id] = count - 1
	}
	best := Assess(d.Rules, d.record.Case(choice))
	for improved := true; improved; {
		improved = false
		for _, other := range d.variations(choice)[1:] {
			if reading := Assess(d.Rules, d.record.Case(other)); reading.outranks(best) {
				best, choice, improved = reading, other, true
			}
		}
	}
	return best, choice
}

// outranks compares the most urgent recommendations, then the next, and so on.
func (a Assessment) outranks(other Assessment) bool {
	for i, m := range a.Met {
		if i == len(other.Met) {
			return true
		} else if order := byUrgency(m, other.Met[i]); order != 0 {
			return order < 0
		}
	}
	return false
}

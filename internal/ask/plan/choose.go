package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
)

// mostReplacements stops a chain of sets that replace each other in a circle.
const mostReplacements = 5

// choose picks one of the labels that have all the keys.
func (w *planning) choose(ctx context.Context, name string, keys []string, wanted criteria) (outcome, error) {
	all, err := w.groups(ctx, drug.Filter{Keys: keys, AsOf: w.when.AsOf, Version: w.when.Version})
	if err != nil || len(all) == 0 {
		return w.notAtThatTime(ctx, name, keys, err)
	}
	groups, asked, unmet := wanted.eligible(all)
	if unmet != "" {
		return w.wrongKind(name, unmet, all), nil
	}
	details := slices.Clone(wanted.details)
	if wanted.plain && slices.ContainsFunc(ranked(groups), func(c drug.Candidate) bool { return c.Variant != "" }) {
		details = append(details, drug.Detail{Keys: []string{drug.PlainKey}})
	}
	var lacking []drug.Detail
	for _, d := range details {
		narrowed, err := w.groups(ctx, drug.Filter{Keys: slices.Concat(keys, d.Keys), AsOf: w.when.AsOf, Version: w.when.Version})
		if err != nil {
			return outcome{}, err
		}
		narrowed, _, _ = wanted.eligible(narrowed)
		switch {
		case wanted.fitAsWell(narrowed, groups):
			if d.Written != "" && countLabels(narrowed) < countLabels(groups) {
				asked = append(asked, d.Written)
			}
			keys, groups = slices.Concat(keys, d.Keys), narrowed
		case d.Written != "":
			lacking = append(lacking, d)
		}
	}
	peers := commonest(groups)
	chosen := ranked(peers)[0]
	why := explain(chosen, all, peers, asked)
	for hops := 0; chosen.ReplacedBy != "" && w.when.Version == 0 && hops < mostReplacements; hops++ {
		next, err := w.groups(ctx, drug.Filter{Keys: []string{drug.SetKey(chosen.ReplacedBy)}, AsOf: w.when.AsOf})
		if err != nil {
			return outcome{}, err
		}
		if len(next) == 0 || next[0].Incomplete || !sameDrug(next[0].Best[0].Entry, chosen.Entry) {
			break
		}
		w.lookedUp(drug.SetKey(chosen.SetID))
		w.note("Set %s was replaced by set %s, which was searched instead.", chosen.SetID, chosen.ReplacedBy)
		why, chosen = "It replaces set "+chosen.SetID+".", next[0].Best[0]
	}
	family, err := w.groups(ctx, drug.Filter{Keys: []string{drug.DrugKey(chosen.Drug)}, AsOf: w.when.AsOf})
	w.lookedUp(drug.SetKey(chosen.SetID))
	target, alternatives := newTarget(cmp.Or(name, chosen.Name), chosen, why, family)
	return outcome{target: target, alternatives: alternatives, label: chosen, unmet: lacking}, err
}

// sameDrug guards against a label that claims, by mistake, to replace another drug's.
func sameDrug(a, b drug.Entry) bool {
	return a.Drug == b.Drug || slices.ContainsFunc(a.Names, func(name string) bool {
		return len(a.Ingredients) == len(b.Ingredients) && strings.EqualFold(name, b.Name)
	})
}

// groups fixes the order of the catalogue's groups, so that a plan does not depend on it.
func (w *planning) groups(ctx context.Context, filter drug.Filter) ([]drug.Group, error) {
	groups, err := w.catalog.Groups(ctx, filter)
	slices.SortFunc(groups, func(a, b drug.Group) int { return drug.Prefer(a.Best[0], b.Best[0]) })
	return groups, err
}

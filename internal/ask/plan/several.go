package plan

import (
	"context"
	"slices"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

const (
	// A class answer quotes at most this many members, and names the rest.
	mostMembers = 20
	mostOffered = 6
)

// planSeveral finds a label for each drug of a comparison or each member of a class.
func (w *planning) planSeveral(ctx context.Context, s subject) error {
	for _, m := range s.mentions {
		if m.class {
			if err := w.planClass(ctx, m); err != nil || w.plan.Refusal != nil {
				return err
			}
			continue
		}
		o, err := w.resolve(ctx, m, nil, w.criteriaFor(m))
		if err != nil {
			return err
		}
		if o.found() {
			o.alternatives = nil
		}
		if err := w.accept(ctx, o); err != nil || w.plan.Refusal != nil {
			return err
		}
	}
	w.dropRepeats()
	return nil
}

func (w *planning) dropRepeats() {
	seen := words.Set{}
	w.plan.Targets = slices.DeleteFunc(w.plan.Targets, func(t Target) bool {
		repeated := seen[t.Choice.SetID]
		seen[t.Choice.SetID] = true
		return repeated
	})
}

func (w *planning) planClass(ctx context.Context, class mention) error {
	w.lookedUp(drug.ClassSynonyms(class.key)...)
	members, wanted := class.drugs(), w.criteriaFor(class)
	wanted.plain, wanted.details = true, nil
	var keys, left, quoted []string
	var otherRoutes []schemas.LabelChoice
	for _, member := range members {
		keys = append(keys, drug.NameKey(member))
	}
	index, err := drug.LookUp(ctx, w.catalog, keys)
	if err != nil {
		return err
	}
	for _, member := range members {
		found := index.Closest(drug.NameKey(member))
		if len(found) == 0 || len(quoted) == mostMembers {
			left = append(left, member)
			continue
		}
		simplest := slices.MinFunc(found, func(a, b drug.Match) int {
			return drug.CountIngredients(a.Drug) - drug.CountIngredients(b.Drug)
		}).Drug
		// Notes on a member that has no fitting label would bury the answer, so it is only named.
		notes := w.plan.Notes
		o, err := w.choose(ctx, simplest, []string{drug.DrugKey(simplest)}, wanted)
		if err != nil {
			return err
		}
		if !o.found() {
			w.plan.Notes, left = notes, append(left, member)
			continue
		}
		if found[0].Role == drug.RolePart {
			w.note("No label for %s alone is loaded, so that of the combination %s was searched.", member, simplest)
		}
		for _, other := range o.alternatives {
			if other.Status == drug.StatusRx && other.Route != o.target.Choice.Route {
				otherRoutes = append(otherRoutes, other)
			}
		}
		w.plan.Targets, quoted = append(w.plan.Targets, o.target), append(quoted, member)
	}
	if len(left) > 0 {
		w.note("Members that were not searched: %s. Ask about each by name.", words.Series(left, "and"))
	}
	if len(quoted) == 0 {
		return w.refuseMissing(ctx, outcome{missing: class.written, fetch: "--drug NAME"})
	}
	w.note("Searched as '%s': %s. The class may have members whose labels are not loaded.", class.written, words.Series(quoted, "and"))
	if len(wanted.adjacent) > 0 {
		return nil
	}
	return w.addRoutes(ctx, otherRoutes)
}

// addRoutes adds members' labels for other routes while the answer is short, since a class's warnings differ by route.
func (w *planning) addRoutes(ctx context.Context, labels []schemas.LabelChoice) error {
	for _, label := range labels {
		if len(w.plan.Targets) >= mostMembers/2 {
			break
		}
		o, err := w.choose(ctx, "", []string{drug.SetKey(label.SetID)}, criteria{named: true})
		if err != nil {
			return err
		}
		if o.found() {
			o.target.Drug += " (" + label.Route + ")"
			o.target.Choice.Why = "It is the first choice among this member's labels for another route."
			w.plan.Targets = append(w.plan.Targets, o.target)
		}
	}
	return nil
}

package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// outcome is the label that a name led to, or the reason why it led to none.
type outcome struct {
	target       Target
	alternatives []schemas.LabelChoice
	// missing is the name for which nothing is loaded, and fetch the arguments of poll that would load it.
	missing, fetch string
	// choices are the drugs between which the asker must choose, for the words of mention.
	choices []string
	mention mention
}

func (o outcome) found() bool { return o.target.Choice.SetID != "" }

// resolve finds the label for one name. others are further names given for the same product.
func (w *planning) resolve(ctx context.Context, m mention, others []mention, wanted criteria) (outcome, error) {
	w.lookedUp(m.key)
	name := cmp.Or(m.corrected, m.written)
	if m.corrected != "" && !m.loaded() {
		// The word may as well be a real drug that no list has, so the asker decides.
		w.note("If '%s' is a misspelling of '%s', ask again with that name.", m.written, m.corrected)
		w.offer(m, []string{m.corrected})
		o, err := w.notLoaded(ctx, m, name)
		o.missing = m.written
		return o, err
	}
	if m.corrected != "" {
		w.note("'%s' was read as '%s'.", m.written, m.corrected)
	}
	if len(m.lookAlikes) > 0 {
		return outcome{choices: m.lookAlikes, mention: m}, nil
	}
	if !m.loaded() {
		return w.notLoaded(ctx, m, name)
	}
	drugs := m.drugs()
	for _, other := range others {
		if shared := slices.DeleteFunc(slices.Clone(drugs), func(d string) bool { return !slices.Contains(other.drugs(), d) }); len(shared) > 0 {
			drugs = shared
		}
	}
	switch {
	case m.role() == drug.RolePart:
		slices.SortStableFunc(drugs, func(a, b string) int { return drug.CountIngredients(a) - drug.CountIngredients(b) })
		name = drugs[0]
		w.preface("No label for %s alone is loaded. This is from the label of the combination %s.", cmp.Or(m.corrected, m.written), name)
		w.offer(m, drugs[1:])
	case len(drugs) > 1 && m.role() != drug.RoleGeneric:
		return outcome{choices: drugs, mention: m}, nil
	case m.role() == drug.RoleAlias:
		w.preface("No label named '%s' is loaded. RxNorm gives it as a brand of %s, and this is from another label of that drug.", name, drugs[0])
		name = drugs[0]
	}
	required, preferred := w.keysFor(m, others, drugs[0])
	wanted.named = len(preferred) > 0 || m.role() == drug.RoleBrand || m.role() == drug.RoleFragment
	o, err := w.choose(ctx, name, append(required, preferred...), wanted)
	if err == nil && !o.found() && len(preferred) > 0 {
		wanted.named = m.role() == drug.RoleBrand
		o, err = w.choose(ctx, name, required, wanted)
	}
	if o.found() && m.role() == drug.RoleFragment {
		o.target.Drug = o.target.Choice.DrugName
		w.preface("'%s' was taken to mean %s (%s).", name, o.target.Drug, drugs[0])
	}
	return o, err
}

// keysFor returns the keys that a label must have, and those of a brand or labeler named beside it.
func (w *planning) keysFor(m mention, others []mention, meant string) (required, preferred []string) {
	required = []string{m.key, drug.DrugKey(meant)}
	for _, other := range others {
		if other.role() == drug.RoleBrand || other.role() == drug.RoleFragment {
			preferred = append(preferred, other.key)
		}
	}
	labeler := ""
	w.eachRun(func(from, to int) {
		k := drug.LabelerWordsKey(drug.WithoutJoiners(w.words[from:to]))
		sells := slices.ContainsFunc(w.index[k], func(match drug.Match) bool { return match.Drug == meant })
		outside := to <= m.from || from >= m.to
		if sells && outside && len(k) > len(labeler) && !grammar[w.words[from]] && (w.tokens[from].Capital || !drug.AllOrdinary(w.words[from:to])) {
			labeler = k
		}
	})
	if labeler != "" {
		preferred = append(preferred, labeler)
	}
	return required, preferred
}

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
	return outcome{target: target, alternatives: alternatives}, err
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

// accept makes an outcome the plan's one target, or its refusal.
func (w *planning) accept(ctx context.Context, o outcome) error {
	w.plan.Alternatives = append(w.plan.Alternatives, o.alternatives...)
	switch {
	case o.found():
		w.plan.Targets = append(w.plan.Targets, o.target)
	case len(o.choices) > 0:
		w.askWhich(o)
	default:
		return w.refuseMissing(ctx, o)
	}
	return nil
}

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
		o, err := w.resolve(ctx, m, nil, w.criteriaFor(m, s.mentions))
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
	members := class.drugs()
	var keys, left, quoted []string
	var otherRoutes []schemas.LabelChoice
	for _, member := range members {
		keys = append(keys, drug.NameKey(member))
	}
	index, err := w.find(ctx, keys)
	if err != nil {
		return err
	}
	for _, member := range members {
		found := closest(index[drug.NameKey(member)])
		if len(found) == 0 || len(quoted) == mostMembers {
			left = append(left, member)
			continue
		}
		simplest := slices.MinFunc(found, func(a, b drug.Match) int {
			return drug.CountIngredients(a.Drug) - drug.CountIngredients(b.Drug)
		}).Drug
		// Notes on a member that has no fitting label would bury the answer, so it is only named.
		notes := w.plan.Notes
		o, err := w.choose(ctx, simplest, []string{drug.DrugKey(simplest)}, w.criteriaFor(class, nil))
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
	if len(w.criteriaFor(class, nil).adjacent) > 0 {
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

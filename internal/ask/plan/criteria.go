package plan

import (
	"cmp"
	"slices"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
)

const (
	mostSiblings     = 4
	mostAlternatives = 6
	// A form that fewer than one label in rareForm has is not the default.
	rareForm = 5
)

// onlyWhenNamed holds the statuses of labels that are not written for a person treated in the US.
var onlyWhenNamed = words.NewSet(drug.StatusAnimal, drug.StatusExport, drug.StatusBulk, drug.StatusCompounded)

// criteria is what a question says about the kind of label.
type criteria struct {
	// adjacent qualifiers stand beside the drug's name, and the others elsewhere in the question.
	adjacent, elsewhere []drug.Qualifier
	// named is set when a brand or a code picked the labels.
	named bool
	// details narrow the choice if any label has them. So does plain, which prefers a drug to its variants.
	details []drug.Detail
	plain   bool
}

// narrow keeps the groups that pass a test, unless none does.
func narrow(groups []drug.Group, keep func(drug.Group) bool) ([]drug.Group, bool) {
	kept := slices.DeleteFunc(slices.Clone(groups), func(g drug.Group) bool { return !keep(g) })
	if len(kept) == 0 {
		return groups, false
	}
	return kept, true
}

func countLabels(groups []drug.Group) int {
	n := 0
	for _, g := range groups {
		n += g.Labels
	}
	return n
}

// eligible returns the groups that fit the criteria. If they cannot be met, unmet says what is missing.
func (c criteria) eligible(groups []drug.Group) (kept []drug.Group, asked []string, unmet string) {
	if len(groups) == 0 {
		return nil, nil, ""
	}
	all := append(slices.Clone(c.adjacent), c.elsewhere...)
	groups, ok := narrow(groups, func(g drug.Group) bool {
		return !onlyWhenNamed[g.Kind.Status] || slices.ContainsFunc(all, func(q drug.Qualifier) bool { return q.Aspect == drug.AspectStatus && q.Fits(g.Kind) })
	})
	if !ok && !c.named {
		return nil, nil, "human"
	}
	groups, _ = narrow(groups, func(g drug.Group) bool { return !g.Incomplete })
	groups, _ = narrow(groups, func(g drug.Group) bool { return !g.Retired })
	for i, q := range all {
		before := countLabels(groups)
		if groups, ok = narrow(groups, func(g drug.Group) bool { return q.Fits(g.Kind) }); !ok && i < len(c.adjacent) {
			groups, _ = narrow(groups, func(g drug.Group) bool { return !q.RulesOut(g.Best[0].Entry) })
		}
		if countLabels(groups) < before && q.Aspect != drug.AspectHint {
			asked = words.AppendNew(asked, q.Value)
		}
		// Another route, release type or form has other doses. "IV to oral" names two, and one of them is enough.
		essential := i < len(c.adjacent) && !slices.ContainsFunc(ranked(groups), func(label drug.Candidate) bool { return !q.RulesOut(label.Entry) })
		if essential && !slices.ContainsFunc(all, func(o drug.Qualifier) bool { return o.Aspect == q.Aspect && o.Fits(groups[0].Kind) }) {
			return nil, nil, q.Value
		}
	}
	groups, _ = narrow(groups, func(g drug.Group) bool {
		return g.Kind.Status != drug.StatusHomeopathic && g.Kind.Status != drug.StatusOther
	})
	return groups, asked, ""
}

// fitAsWell reports whether some eligible groups are as usable as the wider ones, and fit as many qualifiers.
func (c criteria) fitAsWell(narrowed, wider []drug.Group) bool {
	if len(narrowed) == 0 || narrowed[0].Incomplete && !wider[0].Incomplete || narrowed[0].Retired && !wider[0].Retired {
		return false
	}
	return !slices.ContainsFunc(slices.Concat(c.adjacent, c.elsewhere), func(q drug.Qualifier) bool {
		return q.Aspect != drug.AspectHint && q.Fits(wider[0].Kind) && !q.Fits(narrowed[0].Kind)
	})
}

// commonest narrows by route, then release type, then status. A tie goes to the usual value.
func commonest(groups []drug.Group) []drug.Group {
	for _, aspect := range []struct {
		of    func(drug.Kind) []string
		usual string
	}{
		{drug.Kind.Routes, "oral"},
		{drug.Kind.Releases, drug.ImmediateRelease},
		{func(k drug.Kind) []string { return []string{k.Status} }, drug.StatusRx},
	} {
		votes := map[string]int{}
		var values []string
		for _, g := range groups {
			for _, value := range aspect.of(g.Kind) {
				votes[value] += 2 * g.Labels
				values = words.AppendNew(values, value)
			}
		}
		votes[aspect.usual]++
		winner := slices.MaxFunc(values, func(a, b string) int { return cmp.Or(votes[a]-votes[b], cmp.Compare(b, a)) })
		groups, _ = narrow(groups, func(g drug.Group) bool { return slices.Contains(aspect.of(g.Kind), winner) })
		// A label that also covers other routes or release types is easier to misread.
		groups = dropRare(groups, func(g drug.Group) bool { return slices.Equal(aspect.of(g.Kind), []string{winner}) })
	}
	total := countLabels(groups)
	groups, _ = narrow(groups, func(g drug.Group) bool { return g.Labels*rareForm >= total })
	return groups
}

// dropRare keeps the groups that pass a test, if they hold most of the labels.
func dropRare(groups []drug.Group, keep func(drug.Group) bool) []drug.Group {
	if kept, _ := narrow(groups, keep); 2*countLabels(kept) > countLabels(groups) {
		return kept
	}
	return groups
}

func ranked(groups []drug.Group) []drug.Candidate {
	var all []drug.Candidate
	for _, g := range groups {
		all = append(all, g.Best...)
	}
	slices.SortFunc(all, drug.Prefer)
	return all
}

package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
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
		groups, ok = narrow(groups, func(g drug.Group) bool { return q.Fits(g.Kind) })
		if countLabels(groups) < before && q.Aspect != drug.AspectHint {
			asked = words.AppendNew(asked, q.Value)
		}
		// Another route or release type has other doses. "IV to oral" names two, and one of them is enough.
		essential := i < len(c.adjacent) && !c.named && (q.Aspect == drug.AspectRoute || q.Aspect == drug.AspectRelease)
		if !ok && essential && !slices.ContainsFunc(all, func(o drug.Qualifier) bool { return o.Aspect == q.Aspect && o.Fits(groups[0].Kind) }) {
			return nil, nil, q.Value
		}
	}
	groups, _ = narrow(groups, func(g drug.Group) bool {
		return g.Kind.Status != drug.StatusHomeopathic && g.Kind.Status != drug.StatusOther
	})
	return groups, asked, ""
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

func describe(c drug.Candidate) schemas.LabelChoice {
	return schemas.LabelChoice{
		SetID: c.SetID, Version: c.Version, DrugName: c.Name, Route: c.Route, Form: c.Form,
		Release: c.Kind.Release, Status: c.Kind.Status, Labeler: c.Labeler,
	}
}

// explain says why a label was chosen among all of a name's groups, of which peers are those of its kind.
func explain(chosen drug.Candidate, all, peers []drug.Group, asked []string) string {
	if countLabels(all) == 1 {
		return "It is the only label loaded under that name."
	}
	var why []string
	if len(asked) > 0 {
		why = append(why, fmt.Sprintf("The question asks for %s.", words.Series(asked, "and")))
	} else if len(kindsBeside(chosen, all)) > 0 {
		why = append(why, fmt.Sprintf("The kind chosen is %s, with %d of the %d labels: the commonest that suits the question.", chosen.Kind, countLabels(peers), countLabels(all)))
	}
	switch n := countLabels(peers); {
	case n == 1:
		why = append(why, "It is the only usable label of its kind.")
	case chosen.Source == drug.Manufacturer:
		why = append(why, fmt.Sprintf("Of %d labels of its kind, it is the newest from a manufacturer.", n))
	case chosen.Source == drug.Repackager:
		why = append(why, fmt.Sprintf("It is the newest of %d labels of its kind, all from repackagers.", n))
	default:
		why = append(why, fmt.Sprintf("Of %d labels of its kind, it is the newest that is not a repackager's.", n))
	}
	return strings.Join(why, " ")
}

// kindsBeside returns the drug's other usable kinds, the commonest first.
func kindsBeside(chosen drug.Candidate, groups []drug.Group) [][]drug.Group {
	var kinds [][]drug.Group
	for _, g := range groups {
		name := g.Kind.String()
		if name == chosen.Kind.String() || g.Incomplete || g.Retired {
			continue
		}
		i := slices.IndexFunc(kinds, func(kind []drug.Group) bool { return kind[0].Kind.String() == name })
		if i < 0 {
			i, kinds = len(kinds), append(kinds, nil)
		}
		kinds[i] = append(kinds[i], g)
	}
	slices.SortFunc(kinds, func(a, b []drug.Group) int {
		return cmp.Or(countLabels(b)-countLabels(a), cmp.Compare(a[0].Kind.String(), b[0].Kind.String()))
	})
	return kinds
}

// newTarget describes a chosen label among all the labels of its drug, and returns the best of each other kind.
func newTarget(name string, chosen drug.Candidate, why string, family []drug.Group) (Target, []schemas.LabelChoice) {
	t := Target{Drug: name, Names: chosen.Names, RxCUI: chosen.RxCUI, Choice: describe(chosen)}
	kinds := kindsBeside(chosen, family)
	t.Choice.Why, t.Choice.OtherLabels, t.Choice.OtherKinds = why, max(0, countLabels(family)-1), len(kinds)
	var alternatives []schemas.LabelChoice
	var names []string
	for _, kind := range kinds[:min(len(kinds), mostAlternatives)] {
		best := ranked(kind)[0]
		alternatives, names = append(alternatives, describe(best)), append(names, fmt.Sprintf("%s (%d)", best.Kind, countLabels(kind)))
	}
	t.Removed = chosen.Removed
	t.Choice.Warning = warning(chosen, names, slices.ContainsFunc(kinds, func(kind []drug.Group) bool { return kind[0].Kind.Release != chosen.Kind.Release }))

	peers := slices.DeleteFunc(slices.Clone(family), func(g drug.Group) bool { return g.Kind.String() != chosen.Kind.String() || g.Incomplete || g.Retired })
	for _, peer := range ranked(peers) {
		choice := describe(peer)
		if peer.SetID == chosen.SetID {
			continue
		}
		if peer.Originator && t.Brand == nil && (!chosen.Originator || chosen.Source == drug.Repackager && peer.Source != drug.Repackager) {
			t.Brand = &choice
		}
		if len(t.Siblings) < mostSiblings-min(len(alternatives), mostSiblings/2) {
			t.Siblings = append(t.Siblings, choice)
		}
	}
	for _, other := range alternatives {
		if len(t.Siblings) < mostSiblings && !onlyWhenNamed[other.Status] {
			t.Siblings = append(t.Siblings, other)
		}
	}
	return t, alternatives
}

func warning(chosen drug.Candidate, otherKinds []string, otherRelease bool) string {
	var warnings []string
	if chosen.Incomplete {
		warnings = append(warnings, "This label is incomplete: it has little or no prescribing text.")
	}
	if chosen.Removed {
		warnings = append(warnings, "DailyMed no longer lists this label.")
	}
	if chosen.ReplacedBy != "" {
		warnings = append(warnings, fmt.Sprintf("This label was replaced by set %s.", chosen.ReplacedBy))
	}
	if status := chosen.Kind.Status; onlyWhenNamed[status] || status == drug.StatusHomeopathic {
		warnings = append(warnings, fmt.Sprintf("This is not the label of an FDA-approved human drug: its type is %s.", status))
	}
	if len(otherKinds) > 0 {
		what := "kinds of label"
		if otherRelease {
			what = "release types and kinds of label"
		}
		warnings = append(warnings, fmt.Sprintf("This label is for the %s product. Other %s exist, and their doses and warnings may differ: %s.",
			chosen.Kind, what, strings.Join(otherKinds, "; ")))
	}
	return strings.Join(warnings, " ")
}

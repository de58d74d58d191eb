package question

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/schemas"
)

const (
	mostSiblings     = 4
	mostAlternatives = 6
	// A form that fewer than one label in rareForm has is not the default.
	rareForm = 5
)

// onlyWhenNamed holds the statuses of labels that are not written for a person treated in the US.
var onlyWhenNamed = wordSet{statusAnimal: true, statusExport: true, statusBulk: true, statusCompounded: true}

// wish is what a question says about the kind of label.
type wish struct {
	// firm qualifiers stand beside the drug's name; loose ones are elsewhere in the question.
	firm, loose []qualifier
	// named is set when a brand or a code picked the labels.
	named bool
}

// narrow keeps the groups that pass a test, unless none does.
func narrow(groups []Group, keep func(Group) bool) ([]Group, bool) {
	kept := slices.DeleteFunc(slices.Clone(groups), func(g Group) bool { return !keep(g) })
	if len(kept) == 0 {
		return groups, false
	}
	return kept, true
}

func countLabels(groups []Group) int {
	n := 0
	for _, g := range groups {
		n += g.Labels
	}
	return n
}

// eligible returns the groups that fit the wish. If it cannot be met, unmet says what is missing.
func (w wish) eligible(groups []Group) (kept []Group, asked []string, unmet string) {
	all := append(slices.Clone(w.firm), w.loose...)
	groups, ok := narrow(groups, func(g Group) bool {
		return !onlyWhenNamed[g.Kind.Status] || slices.ContainsFunc(all, func(q qualifier) bool { return q.aspect == aspectStatus && q.fits(g.Kind) })
	})
	if !ok && !w.named {
		return nil, nil, "human"
	}
	groups, _ = narrow(groups, func(g Group) bool { return !g.Incomplete })
	groups, _ = narrow(groups, func(g Group) bool { return !g.Retired })
	for i, q := range all {
		before := countLabels(groups)
		groups, ok = narrow(groups, func(g Group) bool { return q.fits(g.Kind) })
		if countLabels(groups) < before && q.aspect != aspectHint {
			asked = appendNew(asked, q.value)
		}
		// Another route or release type has other doses. "IV to oral" names two, and one of them is enough.
		essential := i < len(w.firm) && !w.named && (q.aspect == aspectRoute || q.aspect == aspectRelease)
		if !ok && essential && !slices.ContainsFunc(all, func(o qualifier) bool { return o.aspect == q.aspect && o.fits(groups[0].Kind) }) {
			return nil, nil, q.value
		}
	}
	groups, _ = narrow(groups, func(g Group) bool { return g.Kind.Status != statusHomeopathic && g.Kind.Status != statusOther })
	return groups, asked, ""
}

// commonest narrows by route, then release type, then status. A tie goes to the usual value.
func commonest(groups []Group) []Group {
	for _, aspect := range []struct {
		of    func(Kind) string
		usual string
	}{
		{func(k Kind) string { return k.Route }, "oral"},
		{func(k Kind) string { return k.Release }, immediateRelease},
		{func(k Kind) string { return k.Status }, statusRx},
	} {
		votes := map[string]int{}
		var values []string
		for _, g := range groups {
			for value := range strings.SplitSeq(aspect.of(g.Kind), listSeparator) {
				votes[value] += 2 * g.Labels
				values = appendNew(values, value)
			}
		}
		votes[aspect.usual]++
		winner := slices.MaxFunc(values, func(a, b string) int { return cmp.Or(votes[a]-votes[b], cmp.Compare(b, a)) })
		groups, _ = narrow(groups, func(g Group) bool { return slices.Contains(strings.Split(aspect.of(g.Kind), listSeparator), winner) })
		// A label that also covers other routes or release types is easier to misread.
		groups = dropRare(groups, func(g Group) bool { return aspect.of(g.Kind) == winner })
	}
	total := countLabels(groups)
	groups, _ = narrow(groups, func(g Group) bool { return g.Labels*rareForm >= total })
	return groups
}

// dropRare keeps the groups that pass a test, if they hold most of the labels.
func dropRare(groups []Group, keep func(Group) bool) []Group {
	if kept, _ := narrow(groups, keep); 2*countLabels(kept) > countLabels(groups) {
		return kept
	}
	return groups
}

func ranked(groups []Group) []Candidate {
	var all []Candidate
	for _, g := range groups {
		all = append(all, g.Best...)
	}
	slices.SortFunc(all, Prefer)
	return all
}

// String describes a kind without its form.
func (k Kind) String() string {
	parts := []string{k.Route, k.Release, k.Status}
	if k.Release == immediateRelease && !strings.Contains(k.Route, "oral") {
		parts[1] = ""
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func describe(c Candidate) schemas.LabelChoice {
	return schemas.LabelChoice{
		SetID: c.SetID, Version: c.Version, DrugName: c.Name, Route: c.Route, Form: c.Form,
		Release: c.Kind.Release, Status: c.Kind.Status, Labeler: c.Labeler,
	}
}

// explain says why a label was chosen among all of a name's groups, of which peers are those of its kind.
func explain(chosen Candidate, all, peers []Group, asked []string) string {
	if countLabels(all) == 1 {
		return "It is the only label loaded under that name."
	}
	var why []string
	if len(asked) > 0 {
		why = append(why, fmt.Sprintf("The question asks for %s.", list(asked, "and")))
	} else if len(kindsBeside(chosen, all)) > 0 {
		why = append(why, fmt.Sprintf("The kind chosen is %s, with %d of the %d labels: the commonest that suits the question.", chosen.Kind, countLabels(peers), countLabels(all)))
	}
	switch n := countLabels(peers); {
	case n == 1:
		why = append(why, "It is the only usable label of its kind.")
	case chosen.Source == Manufacturer:
		why = append(why, fmt.Sprintf("Of %d labels of its kind, it is the newest from a manufacturer.", n))
	case chosen.Source == Repackager:
		why = append(why, fmt.Sprintf("It is the newest of %d labels of its kind, all from repackagers.", n))
	default:
		why = append(why, fmt.Sprintf("Of %d labels of its kind, it is the newest that is not a repackager's.", n))
	}
	return strings.Join(why, " ")
}

// kindsBeside returns the drug's other usable kinds, the commonest first.
func kindsBeside(chosen Candidate, groups []Group) [][]Group {
	var kinds [][]Group
	for _, g := range groups {
		name := g.Kind.String()
		if name == chosen.Kind.String() || g.Incomplete || g.Retired {
			continue
		}
		i := slices.IndexFunc(kinds, func(kind []Group) bool { return kind[0].Kind.String() == name })
		if i < 0 {
			i, kinds = len(kinds), append(kinds, nil)
		}
		kinds[i] = append(kinds[i], g)
	}
	slices.SortFunc(kinds, func(a, b []Group) int {
		return cmp.Or(countLabels(b)-countLabels(a), cmp.Compare(a[0].Kind.String(), b[0].Kind.String()))
	})
	return kinds
}

// newTarget describes a chosen label among all the labels of its drug, and returns the best of each other kind.
func newTarget(name string, chosen Candidate, why string, family []Group) (Target, []schemas.LabelChoice) {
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
	t.Choice.Warning = warning(chosen, names, slices.ContainsFunc(kinds, func(kind []Group) bool { return kind[0].Kind.Release != chosen.Kind.Release }))

	peers := slices.DeleteFunc(slices.Clone(family), func(g Group) bool { return g.Kind.String() != chosen.Kind.String() || g.Incomplete || g.Retired })
	for _, peer := range ranked(peers) {
		choice := describe(peer)
		if peer.SetID == chosen.SetID {
			continue
		}
		if peer.Originator && t.Brand == nil && (!chosen.Originator || chosen.Source == Repackager && peer.Source != Repackager) {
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

func warning(chosen Candidate, otherKinds []string, otherRelease bool) string {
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
	if status := chosen.Kind.Status; onlyWhenNamed[status] || status == statusHomeopathic {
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

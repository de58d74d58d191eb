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

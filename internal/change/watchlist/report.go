package watchlist

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/text/words"
)

// WatchReport is a watchlist, and what its items match.
type WatchReport struct {
	Watchlist
	Labels    int          `json:"labels" doc:"how many loaded labels the whole list covers"`
	Items     []WatchMatch `json:"items" doc:"all of them, or after an edit or import those that it gave"`
	Unmatched int          `json:"unmatched" doc:"how many of those match no loaded label"`
	Problems  []string     `json:"problems,omitempty" doc:"cells of an imported sheet that were left out"`
	Notes     []string     `json:"notes,omitempty" doc:"what was guessed or passed over in an imported sheet"`
}

// WatchMatch is an item and how many loaded labels it matches.
type WatchMatch struct {
	WatchItem
	Labels int    `json:"labels"`
	Row    int    `json:"row,omitempty" doc:"in the imported sheet"`
	Hint   string `json:"hint,omitempty" doc:"what may have been meant by a name that matches nothing, or that names several drugs"`
}

// Describe reports on all of a watchlist's items.
func Describe(ctx context.Context, db postgres.DB, name string) (WatchReport, error) {
	list, items, err := itemsOf(ctx, db, name)
	if err != nil {
		return WatchReport{}, err
	}
	return describe(ctx, db, list, items, items)
}

// maxHints bounds the time spent on a long list of drugs whose labels are not loaded yet.
const maxHints = 200

func describe(ctx context.Context, db postgres.DB, list Watchlist, all, shown []WatchItem) (WatchReport, error) {
	sets, err := resolve(ctx, db, all)
	if err != nil {
		return WatchReport{}, err
	}
	counts := map[WatchItem]int{}
	for i, item := range all {
		counts[item.folded()] = len(sets[i])
	}
	report := WatchReport{Watchlist: list, Labels: len(union(sets)), Items: []WatchMatch{}}
	for _, item := range shown {
		match := WatchMatch{WatchItem: item, Labels: counts[item.folded()]}
		if match.Labels == 0 {
			if report.Unmatched++; report.Unmatched <= maxHints {
				resolved, err := products(ctx, db, []WatchItem{item})
				if err != nil {
					return WatchReport{}, err
				}
				match.Hint = hint(item, resolved[0])
			}
		}
		match.Hint = cmp.Or(severalDrugs(match), match.Hint)
		report.Items = append(report.Items, match)
	}
	return report, nil
}

// hint only suggests: to watch a look-alike drug in place of the one meant would be worse than to say nothing matched.
func hint(item WatchItem, nearest drug.Product) string {
	if item.meant() != Drug && item.Kind != Ingredient {
		return ""
	}
	if len(nearest.Leftover) > 0 {
		return fmt.Sprintf("labels for %s are loaded, but none accounts for '%s'", nearest.Written, strings.Join(nearest.Leftover, " "))
	}
	name := drug.ReadName(item.Value).Bare()
	if known, ok := drug.Find(name); ok {
		if known.Generic != name {
			return "a name of " + known.Generic
		}
		return ""
	}
	near, _ := drug.Speller.Nearest(name, drug.InUse())
	for i := range near {
		known, _ := drug.Find(near[i])
		near[i] = known.Generic
	}
	if len(near) == 0 {
		return ""
	}
	slices.Sort(near)
	return "perhaps " + strings.Join(slices.Compact(near), " or ")
}

// severalDrugs points out a list that was typed on one line. Without a comma or semicolon, it may well be a combination that is meant.
func severalDrugs(m WatchMatch) string {
	if m.meant() != Drug && m.Kind != Ingredient || m.Labels > 0 && !strings.ContainsAny(m.Value, ",;") {
		return ""
	}
	var generics []string
	for _, word := range strings.Fields(drug.ReadName(m.Value).Bare()) {
		if known, ok := drug.Find(word); ok && !drug.AllOrdinary([]string{word}) {
			generics = words.AppendNew(generics, known.Generic)
		}
	}
	if len(generics) < 2 {
		return ""
	}
	return "read as one product that holds " + strings.Join(generics, " and ") + "; to watch each drug, give it a line of its own"
}

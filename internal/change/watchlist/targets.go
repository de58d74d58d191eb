package watchlist

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Targets are what to ask DailyMed for.
type Targets struct{ Drugs, Labelers, NDCs, SetIDs []string }

// PollTargets returns what a poll must list to cover these watchlists.
func PollTargets(ctx context.Context, db postgres.DB, names []string) (t Targets, err error) {
	var coded, named []WatchItem
	for _, name := range names {
		_, items, err := itemsOf(ctx, db, name)
		if err != nil {
			return t, err
		}
		for _, item := range items {
			if err := t.add(ctx, db, item); err != nil {
				return t, err
			}
			if item.Kind == NDC || item.Kind == SetID {
				coded = append(coded, item)
			} else if item.meant() == Drug || item.Kind == Ingredient {
				named = append(named, item)
			}
		}
	}
	if coded, err = t.withUnlisted(ctx, db, coded, named); err != nil {
		return t, err
	}
	// DailyMed knows neither a set's successor, nor an NDC that is written another way or that a label has dropped.
	sets, err := resolve(ctx, db, coded)
	if err != nil {
		return t, err
	}
	t.SetIDs = union(append(sets, t.SetIDs))
	// The successor of a set that has gone can be found only by its drug's name.
	return t, t.addDrugs(ctx, db, `
		SELECT DISTINCT entry->'ingredients'->>0 FROM catalog_entries JOIN catalog_removals USING (set_id)
		WHERE set_id = ANY($1) AND entry->'ingredients'->>0 IS NOT NULL AND set_id NOT IN (SELECT set_id FROM label_replacements)
		ORDER BY 1`, t.SetIDs)
}

// add takes in the search that finds an item's labels, loaded or not.
func (t *Targets) add(ctx context.Context, db postgres.DB, item WatchItem) error {
	switch item.meant() {
	case Drug:
		t.Drugs = append(t.Drugs, item.Value)
	case Ingredient:
		t.Drugs = append(t.Drugs, strings.TrimPrefix(item.keys()[0], "ingredient:"))
	case Labeler:
		t.Labelers = append(t.Labelers, item.Value)
	case NDC:
		t.NDCs = append(t.NDCs, item.Value)
	case SetID:
		t.SetIDs = append(t.SetIDs, item.Value)
	case Class:
		t.Drugs = append(t.Drugs, drug.UsualMembers(item.Value)...)
		return t.addDrugs(ctx, db, `
			SELECT substr(to_key, length('ingredient:') + 1) COLLATE "default" FROM catalog_links WHERE from_key = ANY($1) AND starts_with(to_key, 'ingredient:')
			UNION SELECT drug FROM catalog_keys WHERE key = ANY($1) ORDER BY 1`, drug.ClassKeys(item.Value))
	}
	return nil
}

func (t *Targets) addDrugs(ctx context.Context, db postgres.DB, query string, keys []string) error {
	names, err := postgres.Column[string](ctx, db, query, keys)
	t.Drugs = append(t.Drugs, slices.DeleteFunc(names, func(name string) bool { return name == "" || len(name) > maxValue })...)
	return err
}

// withUnlisted adds to coded the labels that named items match and that their searches have never listed, such as a
// brand's generics. Before an item's first poll nothing is known of that, and its labels are left to the search.
func (t *Targets) withUnlisted(ctx context.Context, db postgres.DB, coded, named []WatchItem) ([]WatchItem, error) {
	items, err := Cover(ctx, db, named)
	if err != nil {
		return nil, err
	}
	var sets []string
	for _, item := range items {
		for _, label := range item.Labels {
			if item.Through != "" {
				sets = append(sets, label.SetID)
			}
		}
	}
	unlisted, err := poll.Outside(ctx, db, sets, t.scopes())
	for _, setID := range unlisted {
		coded = append(coded, WatchItem{SetID, setID})
	}
	return coded, err
}

// Drugs returns a watchlist as one side of a bulk job's matrix: drugs and ingredients by name, each member of a class,
// and each label in force of a labeler, NDC or set id. What matches nothing stays in, so that its rows say so.
func Drugs(ctx context.Context, db postgres.DB, name string) ([]drug.Ref, error) {
	_, items, err := itemsOf(ctx, db, name)
	if err != nil {
		return nil, err
	}
	sets, err := resolve(ctx, db, items)
	if err != nil {
		return nil, err
	}
	var drugs []drug.Ref
	for i, item := range items {
		var found []drug.Ref
		switch {
		case item.meant() == Drug || item.Kind == Ingredient || len(sets[i]) == 0:
			drugs = append(drugs, drug.Ref{Name: item.Value})
			continue
		case item.meant() == Class:
			found, err = catalog.New(db).Drugs(ctx, sets[i])
		default:
			found, err = postgres.Rows[drug.Ref](ctx, db, `
				SELECT entry->>'name', set_id FROM catalog_entries e
				WHERE set_id = ANY($1) AND NOT EXISTS (SELECT FROM label_replacements WHERE set_id = e.set_id) ORDER BY 1, 2`, sets[i])
		}
		if err != nil {
			return nil, err
		}
		for _, d := range found {
			drugs = append(drugs, drug.Ref{Name: cmp.Or(d.Name, d.SetID), SetID: d.SetID})
		}
	}
	return drugs, nil
}

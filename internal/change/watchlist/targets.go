package watchlist

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Targets are what to ask DailyMed for.
type Targets struct{ Drugs, Labelers, NDCs, SetIDs []string }

// PollTargets returns what a poll must list to cover these watchlists.
func PollTargets(ctx context.Context, db postgres.DB, names []string) (t Targets, err error) {
	var coded []WatchItem
	var classKeys []string
	for _, name := range names {
		_, items, err := itemsOf(ctx, db, name)
		if err != nil {
			return t, err
		}
		for _, item := range items {
			switch item.Kind {
			case Drug:
				t.Drugs = append(t.Drugs, item.Value)
			case Ingredient:
				t.Drugs = append(t.Drugs, strings.TrimPrefix(item.keys()[0], "ingredient:"))
			case Class:
				classKeys = append(classKeys, item.keys()...)
			case Labeler:
				t.Labelers = append(t.Labelers, item.Value)
			case NDC:
				t.NDCs, coded = append(t.NDCs, item.Value), append(coded, item)
			case SetID:
				t.SetIDs, coded = append(t.SetIDs, item.Value), append(coded, item)
			}
		}
	}
	// DailyMed knows neither a set's successor, nor an NDC that is written another way or that a label has dropped.
	sets, err := resolve(ctx, db, coded)
	if err != nil {
		return t, err
	}
	t.SetIDs = union(append(sets, t.SetIDs))
	// A class's members need not be loaded. The successor of a set that has gone can be found only by its drug's name.
	more, err := postgres.Column[string](ctx, db, `
		SELECT substr(to_key, length('ingredient:') + 1) COLLATE "default" FROM catalog_links WHERE from_key = ANY($1) AND starts_with(to_key, 'ingredient:')
		UNION SELECT drug FROM catalog_keys WHERE key = ANY($1)
		UNION SELECT entry->'ingredients'->>0 FROM catalog_entries JOIN catalog_removals USING (set_id)
			WHERE set_id = ANY($2) AND entry->'ingredients'->>0 IS NOT NULL AND set_id NOT IN (SELECT set_id FROM label_replacements)
		ORDER BY 1`, classKeys, t.SetIDs)
	t.Drugs = append(t.Drugs, slices.DeleteFunc(more, func(name string) bool { return name == "" || len(name) > maxValue })...)
	return t, err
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
		case item.Kind == Drug || item.Kind == Ingredient || len(sets[i]) == 0:
			drugs = append(drugs, drug.Ref{Name: item.Value})
			continue
		case item.Kind == Class:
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

package watchlist

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// Scope is a watchlist with the labels that it covers now.
type Scope struct {
	Watchlist
	// SetIDs is ascending and never nil. It holds replaced sets as well as those that replace them.
	SetIDs []string
	judge  func(schemas.Change) bool
}

// Open resolves a watchlist.
func Open(ctx context.Context, db postgres.DB, name string) (Scope, error) {
	list, items, err := itemsOf(ctx, db, name)
	if err != nil {
		return Scope{}, err
	}
	sets, err := resolve(ctx, db, items)
	return Scope{Watchlist: list, SetIDs: union(sets), judge: list.Judge()}, err
}

// From returns the scope with another lowest category or importance. One that is "" stays the list's.
func (s Scope) From(category, importance string) Scope {
	s.Category, s.Importance = cmp.Or(category, s.Category), cmp.Or(importance, s.Importance)
	s.judge = s.Judge()
	return s
}

// Wants reports whether a change is of a watched label and passes the list's rules.
func (s Scope) Wants(change schemas.Change) bool {
	_, watched := slices.BinarySearch(s.SetIDs, change.SetID)
	return watched && s.judge(change)
}

// OFFSET 0 keeps each lateral subquery an index probe, whatever the statistics say after a bulk load.
const resolveSQL = `
	WITH RECURSIVE given AS (SELECT item, key COLLATE "C" FROM unnest($1::int[], $2::text[]) g(item, key)),
	wanted AS (
		SELECT item, key FROM given
		UNION SELECT item, to_key FROM given, LATERAL (SELECT to_key FROM catalog_links WHERE from_key = key OFFSET 0) l
	), found AS (
		SELECT item, set_id FROM wanted, LATERAL (
			SELECT (SELECT set_id FROM catalog_entries WHERE id = k.entry) FROM catalog_keys k WHERE key = wanted.key
			UNION ALL SELECT set_id FROM watch_former_keys WHERE key = wanted.key
			UNION ALL SELECT successor_set_id FROM label_replacements WHERE starts_with(wanted.key, 'set:') AND set_id = substr(wanted.key, 5) COLLATE "default"
			OFFSET 0) s
		UNION SELECT item, successor_set_id FROM found JOIN label_replacements USING (set_id)
	)
	SELECT item, set_id FROM found`

// products resolves the drugs among items whose names are more than one word, by their positions.
func products(ctx context.Context, db postgres.DB, items []WatchItem) (map[int]drug.Product, error) {
	names := map[int]drug.Name{}
	var keys []string
	for i, item := range items {
		if item.meant() == Drug && len(drug.Tokenize(item.Value)) > 1 {
			names[i] = drug.ReadName(item.Value)
			keys = append(keys, names[i].Keys()...)
		}
	}
	if len(keys) == 0 {
		return nil, nil
	}
	index, err := drug.LookUp(ctx, catalog.New(db), keys)
	resolved := map[int]drug.Product{}
	for i, name := range names {
		resolved[i] = name.Resolve(index)
	}
	return resolved, err
}

// resolve returns the sets of each item.
func resolve(ctx context.Context, db postgres.DB, items []WatchItem) ([][]string, error) {
	resolved, err := products(ctx, db, items)
	if err != nil {
		return nil, fmt.Errorf("find the watched labels: %w", err)
	}
	// Each item has a search for its own keys, which a label may since have lost. Each key of a product has one more.
	searches, required := make([][]string, len(items)), map[int][]int{}
	for i, item := range items {
		switch p := resolved[i]; {
		case len(p.Leftover) > 0:
			searches[i] = item.keys()[:1]
		case p.Whole() && (len(p.Also) > 0 || !slices.Contains(item.keys(), p.Key)):
			for _, key := range append([]string{p.Key}, p.Also...) {
				required[i] = append(required[i], len(searches))
				searches = append(searches, []string{key})
			}
			fallthrough
		default:
			searches[i] = item.keys()
		}
	}
	sets, err := setsUnder(ctx, db, searches)
	if err != nil {
		return nil, err
	}
	for i, all := range required {
		common := sets[all[0]]
		for _, search := range all[1:] {
			also := words.NewSet(sets[search]...)
			common = slices.DeleteFunc(common, func(setID string) bool { return !also[setID] })
		}
		sets[i] = union([][]string{sets[i], common})
	}
	return sets[:len(items)], nil
}

// setsUnder returns, for each list of keys, the sets under any of them and the sets that replace those.
func setsUnder(ctx context.Context, db postgres.DB, searches [][]string) ([][]string, error) {
	var numbers []int
	var keys []string
	for i, search := range searches {
		for _, key := range search {
			numbers, keys = append(numbers, i), append(keys, key)
		}
	}
	sets := make([][]string, len(searches))
	var i int
	var setID string
	rows, _ := db.Query(ctx, resolveSQL, numbers, keys)
	_, err := pgx.ForEachRow(rows, []any{&i, &setID}, func() error {
		sets[i] = append(sets[i], setID)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("find the watched labels: %w", err)
	}
	return sets, nil
}

func union(sets [][]string) []string {
	all := append([]string{}, slices.Concat(sets...)...)
	slices.Sort(all)
	return slices.Compact(all)
}

// KeepKeys notes the catalogue keys that a set is about to lose. Call it before the catalogue files a new current version.
func KeepKeys(ctx context.Context, tx postgres.DB, label *spl.Label) error {
	lost, err := catalog.New(tx).Keys(ctx, label.SetID)
	if err != nil || len(lost) == 0 {
		return err
	}
	kept := drug.NewEntry(label).Subjects()
	lost = slices.DeleteFunc(lost, func(key string) bool { return slices.Contains(kept, key) })
	_, err = tx.Exec(ctx, `INSERT INTO watch_former_keys SELECT unnest($1::text[]), $2 ON CONFLICT DO NOTHING`, lost, label.SetID)
	return err
}

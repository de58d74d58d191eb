package watchlist

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/postgres"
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

// resolve returns the sets of each item.
func resolve(ctx context.Context, db postgres.DB, items []WatchItem) ([][]string, error) {
	var numbers []int
	var keys []string
	for i, item := range items {
		for _, key := range item.keys() {
			numbers, keys = append(numbers, i), append(keys, key)
		}
	}
	sets := make([][]string, len(items))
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

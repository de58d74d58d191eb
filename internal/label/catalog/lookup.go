package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Sets returns the ids, ascending, of the sets under any of the keys, which drug.NameKey, IngredientKey,
// ClassKeys, LabelerKey, NDCKeys and RxCUIKey make.
func (c *Catalog) Sets(ctx context.Context, keys ...string) ([]string, error) {
	return postgres.Column[string](ctx, c.db, `SELECT (SELECT set_id FROM catalog_entries WHERE id = found.entry) FROM (`+underKeys+`) found ORDER BY 1`, storable(keys))
}

// Search returns the sets that a name, class, NDC or RxCUI stands for. An ingredient's combinations are among them.
func (c *Catalog) Search(ctx context.Context, text string) ([]string, error) {
	return c.Sets(ctx, slices.Concat([]string{drug.NameKey(text), drug.RxCUIKey(strings.TrimSpace(text))},
		drug.NDCKeys(text), drug.ClassKeys(text))...)
}

// Entries returns the entries, without their keys, of those of the sets that are loaded, in the order of their ids.
func (c *Catalog) Entries(ctx context.Context, setIDs ...string) ([]drug.Entry, error) {
	return postgres.Column[drug.Entry](ctx, c.db, `SELECT entry FROM catalog_entries WHERE set_id = ANY($1) ORDER BY set_id`, storable(setIDs))
}

// Peers returns the other listed sets that have the same ingredients as this one, and share a route with it.
func (c *Catalog) Peers(ctx context.Context, setID string) ([]string, error) {
	return postgres.Column[string](ctx, c.db, `
		SELECT peer.set_id
		FROM catalog_entries own
		JOIN catalog_keys k ON k.key = (SELECT key FROM catalog_keys WHERE entry = own.id AND starts_with(key, 'drug:'))
		JOIN catalog_entries peer ON peer.id = k.entry AND peer.id <> own.id
		WHERE own.set_id = $1 AND (peer.route = own.route OR string_to_array(peer.route, ', ') && string_to_array(own.route, ', '))
			AND NOT EXISTS (SELECT FROM catalog_removals WHERE set_id = peer.set_id)
		ORDER BY 1`, strings.ToLower(setID))
}

// Members returns the ingredients of a class that have a label loaded, in alphabetical order.
func (c *Catalog) Members(ctx context.Context, class string) ([]string, error) {
	found, err := c.Find(ctx, drug.ClassKeys(class))
	var members []string
	for _, match := range found {
		members = append(members, match.Drug)
	}
	slices.Sort(members)
	return slices.Compact(members), err
}

// Subjects returns all the keys that lead to a set, and those of the sets that it replaces.
// A plan or a watch that has one of them among its subjects may be altered by that set.
func (c *Catalog) Subjects(ctx context.Context, setID string) ([]string, error) {
	return postgres.Column[string](ctx, c.db, `
		WITH own AS (SELECT key FROM catalog_keys WHERE entry = (SELECT id FROM catalog_entries WHERE set_id = $1))
		SELECT regexp_replace(key, '^`+replacesPrefix+`', 'set:') FROM own
		UNION SELECT from_key FROM catalog_links WHERE to_key = ANY(ARRAY(SELECT key FROM own))
		ORDER BY 1`, strings.ToLower(setID))
}

// Keys returns the keys under which a set is filed.
func (c *Catalog) Keys(ctx context.Context, setID string) ([]string, error) {
	return postgres.Column[string](ctx, c.db, `SELECT key FROM catalog_keys WHERE entry = (SELECT id FROM catalog_entries WHERE set_id = $1)`, setID)
}

// Drugs returns the drugs of these sets by name, each once and in order.
func (c *Catalog) Drugs(ctx context.Context, setIDs []string) ([]drug.Ref, error) {
	return postgres.Rows[drug.Ref](ctx, c.db, `SELECT DISTINCT drug, '' FROM catalog_entries WHERE set_id = ANY($1) ORDER BY 1`, setIDs)
}

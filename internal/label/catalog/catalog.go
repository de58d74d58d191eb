// Package catalog keeps in Postgres the keys by which labels are found: names, codes, classes and labelers.
package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Catalog is the drug.Catalog of a database.
type Catalog struct{ db postgres.DB }

// New returns the catalogue that a pool or a transaction sees.
func New(db postgres.DB) *Catalog { return &Catalog{db: db} }

// Count implements drug.Catalog.
func (c *Catalog) Count(ctx context.Context) (int, error) {
	return postgres.Value[int](ctx, c.db, `SELECT count(*) FROM catalog_entries`)
}

// OFFSET 0 keeps a lateral subquery as an index probe for each key. Left free, the planner scans whole tables
// while their statistics lag behind a bulk load.
const findSQL = `
	SELECT found.key, found.role, found.drug, count(DISTINCT found.entry)
	FROM unnest($1::text[]) wanted(key), LATERAL (
		SELECT key, role, drug, entry FROM catalog_keys WHERE key = wanted.key
		UNION ALL
		SELECT l.from_key, l.role, k.drug, k.entry
		FROM catalog_links l, LATERAL (SELECT drug, entry FROM catalog_keys WHERE key = l.to_key OFFSET 0) k
		WHERE l.from_key = wanted.key
		OFFSET 0) found
	GROUP BY 1, 2, 3`

// Find implements drug.Catalog.
func (c *Catalog) Find(ctx context.Context, keys []string) ([]drug.Match, error) {
	return postgres.Rows[drug.Match](ctx, c.db, findSQL, storable(keys))
}

// Spellings implements drug.Catalog.
func (c *Catalog) Spellings(ctx context.Context, signatures []string) ([]string, error) {
	return postgres.Column[string](ctx, c.db, `SELECT DISTINCT word FROM catalog_spellings WHERE signature = ANY($1)`, signatures)
}

// underKeys selects the entries under any of the keys in $1, directly or through a link.
const underKeys = `
	SELECT DISTINCT k.entry
	FROM (SELECT unnest($1::text[]) UNION SELECT to_key FROM catalog_links WHERE from_key = ANY($1)) wanted(key),
		LATERAL (SELECT entry FROM catalog_keys WHERE key = wanted.key OFFSET 0) k`

// unseen hides parameters from the planner, which otherwise plans the query anew for each call and takes
// several times longer over that than over running it.
var unseen = strings.NewReplacer("$1", "(SELECT $1::text[])::text[]", "$2", "(SELECT $2::text[])::text[]", "$3", "(SELECT $3::text)", "$4", "(SELECT $4::bigint)")

var groupsSQL = unseen.Replace(`
	WITH candidates AS (
		SELECT e.*, v.version, v.effective_date, removal.removed, coalesce(successor.set_id, '') AS replaced_by,
			removal.removed OR successor.set_id IS NOT NULL AS retired
		FROM (` + underKeys + `) found,
		LATERAL (SELECT id, set_id, drug, status, route, release, form, source, originator, incomplete
			FROM catalog_entries WHERE id = found.entry OFFSET 0) e,
		LATERAL (SELECT version, effective_date FROM label_versions
			WHERE set_id = e.set_id AND $4::bigint IN (0, version) AND ($3 = '' OR effective_date BETWEEN '0' AND $3)
			ORDER BY version DESC LIMIT 1) v,
		LATERAL (SELECT count(*) > 0 AS removed FROM catalog_removals WHERE set_id = e.set_id AND ($3 = '' OR removed_on <= $3)) removal,
		LATERAL (SELECT max(n.set_id COLLATE "C") AS set_id
			FROM catalog_keys k, LATERAL (SELECT set_id FROM catalog_entries WHERE id = k.entry OFFSET 0) n
			WHERE k.key = '` + replacesPrefix + `' || e.set_id AND ($3 = '' OR
				(SELECT count(*) > 0 FROM label_versions WHERE set_id = n.set_id AND effective_date BETWEEN '0' AND $3))) successor
		WHERE NOT EXISTS (SELECT FROM unnest($2::text[]) also(key)
			WHERE (SELECT count(*) = 0 FROM catalog_keys WHERE key = also.key AND entry = found.entry))
	), ranked AS (
		SELECT *, count(*) OVER kind AS labels, row_number() OVER preferred AS place,
			count(*) FILTER (WHERE originator) OVER preferred AS originators
		FROM candidates
		WINDOW kind AS (PARTITION BY drug, status, route, release, form, incomplete, retired),
			preferred AS (kind ORDER BY source, effective_date COLLATE "C" DESC, set_id COLLATE "C")
	)
	SELECT (SELECT entry FROM catalog_entries WHERE id = r.id), version, effective_date, removed, replaced_by,
		coalesce((SELECT rxcui FROM rxnav_lookups WHERE key = 'drug:' || r.drug), ''), retired, labels, place
	FROM ranked r WHERE place <= $5 OR originator AND originators = 1
	ORDER BY drug, status, route, release, form, incomplete, retired, place`)

// Groups implements drug.Catalog.
func (c *Catalog) Groups(ctx context.Context, filter drug.Filter) ([]drug.Group, error) {
	keys := storable(filter.Keys)
	rows, err := c.db.Query(ctx, groupsSQL, keys[:1], keys[1:], filter.AsOf, filter.Version, drug.GroupSize)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var groups []drug.Group
	for rows.Next() {
		var label drug.Candidate
		var group drug.Group
		var place int
		err := rows.Scan(&label.Entry, &label.Version, &label.EffectiveDate, &label.Removed, &label.ReplacedBy, &label.RxCUI,
			&group.Retired, &group.Labels, &place)
		if err != nil {
			return nil, fmt.Errorf("read the catalogue: %w", err)
		}
		if place == 1 {
			group.Drug, group.Kind, group.Incomplete = label.Drug, label.Kind, label.Incomplete
			groups = append(groups, group)
		}
		last := &groups[len(groups)-1]
		last.Best = append(last.Best, label)
	}
	return groups, rows.Err()
}

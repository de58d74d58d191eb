package catalog

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/text/dictionary"
)

// replacesPrefix files a label under each set that it replaces.
const replacesPrefix = "replaces:"

// Put files a label in place of its set's earlier entry. Call it in the transaction that makes the version current.
func Put(ctx context.Context, tx postgres.DB, label *spl.Label) error {
	e := drug.NewEntry(label)
	keys := e.Keys
	for _, replaced := range e.Replaces {
		keys = append(keys, drug.Key{Text: replacesPrefix + replaced, Role: drug.RoleCode, Drug: e.Drug})
	}
	var texts, roles, drugs []string
	for _, k := range keys {
		texts, roles, drugs = append(texts, k.Text), append(roles, string(k.Role)), append(drugs, k.Drug)
	}
	err := postgres.Queue(ctx, tx, `
		WITH put AS (
			INSERT INTO catalog_entries (set_id, rules, drug, status, route, release, form, source, originator, incomplete, entry)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
			ON CONFLICT (set_id) DO UPDATE SET (rules, drug, status, route, release, form, source, originator, incomplete, entry) =
				($2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
			RETURNING id
		), old AS (DELETE FROM catalog_keys WHERE entry = (SELECT id FROM put))
		INSERT INTO catalog_keys SELECT k.*, put.id FROM put, unnest($12::text[], $13::text[], $14::text[]) k`,
		e.SetID, drug.Rules, e.Drug, e.Kind.Status, e.Kind.Route, e.Kind.Release, e.Kind.Form, int(e.Source), e.Originator, e.Incomplete, e,
		texts, roles, drugs)
	if err == nil {
		err = addSpellings(ctx, tx, texts)
	}
	if err != nil {
		return fmt.Errorf("catalogue label %s v%d: %w", label.SetID, label.Version, err)
	}
	return nil
}

// Drop takes out a set that has no version left.
func Drop(ctx context.Context, tx postgres.DB, setID string) error {
	return postgres.Queue(ctx, tx, `
		WITH gone AS (DELETE FROM catalog_entries WHERE set_id = $1 RETURNING id)
		DELETE FROM catalog_keys WHERE entry = (SELECT id FROM gone)`, setID)
}

func addSpellings(ctx context.Context, tx postgres.DB, keys []string) error {
	var signatures, words []string
	for _, key := range keys {
		if word, ok := drug.SpelledWord(drug.Key{Text: key}); ok {
			for _, signature := range dictionary.Signatures(word) {
				signatures, words = append(signatures, signature), append(words, word)
			}
		}
	}
	if len(words) == 0 {
		return nil
	}
	// A fixed order keeps two labels that bring the same new names from deadlocking.
	return postgres.Queue(ctx, tx, `INSERT INTO catalog_spellings SELECT * FROM unnest($1::text[], $2::text[]) ORDER BY 1, 2 ON CONFLICT DO NOTHING`,
		signatures, words)
}

// PutClassIndex files one of FDA's class indexing files, unless a higher version of it is there.
func PutClassIndex(ctx context.Context, tx postgres.DB, index *spl.ClassIndex) error {
	return SetLinks(ctx, tx, "index:"+index.SetID, index.Version, drug.ClassLinks(index))
}

// SetLinks replaces the links of one source, unless they came from a higher version of it.
func SetLinks(ctx context.Context, tx postgres.DB, source string, version int, links []drug.Link) error {
	claimed, err := tx.Exec(ctx, `
		INSERT INTO catalog_sources AS s VALUES ($1, $2) ON CONFLICT (source) DO UPDATE SET version = $2 WHERE s.version <= $2`, source, version)
	if err != nil || claimed.RowsAffected() == 0 {
		return err
	}
	var from, to, roles []string
	for _, link := range links {
		from, to, roles = append(from, link.From), append(to, link.To), append(roles, string(link.Role))
	}
	_, err = tx.Exec(ctx, `
		WITH old AS (DELETE FROM catalog_links WHERE source = $1)
		INSERT INTO catalog_links SELECT DISTINCT $1, * FROM unnest($2::text[], $3::text[], $4::text[])`, source, from, to, roles)
	if err != nil {
		return fmt.Errorf("catalogue %s: %w", source, err)
	}
	return addSpellings(ctx, tx, from)
}

// SetListed records that DailyMed has stopped listing a set, or lists it again. A removed label is never the default.
func SetListed(ctx context.Context, tx postgres.DB, setID string, listed bool) error {
	sql := `INSERT INTO catalog_removals VALUES ($1, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD')) ON CONFLICT DO NOTHING`
	if listed {
		sql = `DELETE FROM catalog_removals WHERE set_id = $1`
	}
	_, err := tx.Exec(ctx, sql, strings.ToLower(setID))
	return err
}

// Loader reads a version of a label inside a transaction.
type Loader func(ctx context.Context, tx postgres.DB, setID string, version int) (*spl.Label, error)

// Refile derives again the entries that an earlier release's rules made. Questions can be asked meanwhile.
func Refile(ctx context.Context, pool *pgxpool.Pool, load Loader) error {
	for more := true; more; {
		err := postgres.InTx(ctx, pool, func(tx *postgres.Tx) error {
			var setID string
			var version int
			// The set's lock keeps a new version from being overwritten by the one read here.
			rows, _ := tx.Query(ctx, `
				SELECT set_id, current_version FROM label_sets
				WHERE set_id = (SELECT set_id FROM catalog_entries WHERE rules < $1 LIMIT 1) FOR UPDATE`, drug.Rules)
			found, err := pgx.ForEachRow(rows, []any{&setID, &version}, func() error { return nil })
			if more = found.RowsAffected() > 0; err != nil || !more {
				return err
			}
			label, err := load(ctx, tx, setID, version)
			if err != nil {
				return err
			}
			return Put(ctx, tx, label)
		})
		if err != nil {
			return fmt.Errorf("update the catalogue: %w", err)
		}
	}
	return nil
}

// storable blanks keys that Postgres would reject as text. Nothing is filed under those.
func storable(keys []string) []string {
	clean := make([]string, len(keys))
	for i, key := range keys {
		if !strings.ContainsRune(key, 0) && utf8.ValidString(key) {
			clean[i] = key
		}
	}
	return clean
}

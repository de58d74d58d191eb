package phrasesearch

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/text/phrase"
)

// filterBytes lets a row fit in one of Postgres's pages.
const filterBytes = 7600

// Put makes a label searchable in place of its set's earlier version. Call it in the transaction that makes it current.
func Put(ctx context.Context, tx postgres.DB, label *spl.Label) error {
	var texts []string
	for i := range label.Sections {
		texts = append(texts, label.Sections[i].Title, label.Sections[i].Text)
	}
	err := postgres.Queue(ctx, tx, `
		WITH old AS (DELETE FROM search_filters WHERE set_id = $1)
		INSERT INTO search_filters SELECT $1, unnest($2::bytea[])`, label.SetID, phrase.Filters(texts, filterBytes))
	if err != nil {
		return fmt.Errorf("index label %s v%d for search: %w", label.SetID, label.Version, err)
	}
	return nil
}

// Drop takes out a set that has no version left.
func Drop(ctx context.Context, tx postgres.DB, setID string) error {
	return postgres.Queue(ctx, tx, `DELETE FROM search_filters WHERE set_id = $1`, setID)
}

// candidate is a set that may hold the phrase, with its versions in ascending order.
type candidate struct {
	SetID    string
	Versions []int
	Retired  string
}

func candidates(ctx context.Context, db postgres.DB, p phrase.Phrase, q Query) ([]candidate, error) {
	// Written out, the tests cost a fraction of a loop over an array. They hold only numbers of our own.
	var tests strings.Builder
	for _, probe := range p.Probes() {
		fmt.Fprintf(&tests, " AND get_bit(bits, %d %% (length(bits) * 8)) = 1", probe)
	}
	// Each phrase is another statement, so none is worth keeping prepared.
	return postgres.Rows[candidate](ctx, db, `
		SELECT set_id, ARRAY(SELECT version FROM label_versions WHERE set_id = passed.set_id ORDER BY version),
			coalesce((SELECT 'replaced' FROM label_replacements WHERE set_id = passed.set_id),
				(SELECT 'removed' FROM catalog_removals WHERE set_id = passed.set_id), '')
		FROM (
			SELECT DISTINCT set_id FROM search_filters
			WHERE set_id > $1 AND ($2::text[] IS NULL OR set_id = ANY($2)) AND (true`+tests.String()+`) IS TRUE
			ORDER BY set_id LIMIT $3) passed
		ORDER BY set_id`, pgx.QueryExecModeExec, q.After, q.SetIDs, q.Limit)
}

package store

import (
	"context"

	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Announced returns the ids, newest first, of the changes that alerted, also those that were split since.
// Of the filter it heeds Since, Category and SetIDs.
func Announced(ctx context.Context, db postgres.DB, f Filter) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT id FROM changes
		WHERE alerted AND retraction <> 'retracted' AND day >= $1 AND (event IN ('removed', 'replaced') OR category = ANY($2)) AND ($3::text[] IS NULL OR set_id = ANY($3))
		ORDER BY detected_at DESC`, f.Since, schemas.CategoriesFrom(f.Category), f.SetIDs)
}

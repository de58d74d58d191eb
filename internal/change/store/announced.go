package store

import (
	"context"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Announced returns the ids, newest first, of the changes that alerted, also those that were split since.
// Of the filter it heeds Since, Category, Importance and SetIDs.
func Announced(ctx context.Context, db postgres.DB, f Filter) ([]string, error) {
	return postgres.Column[string](ctx, db, `
		SELECT id FROM changes
		WHERE alerted AND retraction <> 'retracted' AND day >= @since AND `+byCategory+` AND `+byNews+` AND (@sets::text[] IS NULL OR set_id = ANY(@sets))
		ORDER BY detected_at DESC`, f.arguments())
}

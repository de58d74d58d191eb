package answers

import (
	"context"
	"fmt"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Hidden returns those of the ids that the caller's team did not ask. A caller with no team sees all.
func Hidden(ctx context.Context, db postgres.DB, ids ...string) (map[string]bool, error) {
	hidden, team := map[string]bool{}, access.CallerOf(ctx).Team()
	if team == "" {
		return hidden, nil
	}
	others, err := postgres.Column[string](ctx, db, `
		SELECT wanted FROM unnest($2::text[]) wanted WHERE NOT EXISTS (SELECT FROM questions WHERE id = wanted AND `+access.ActorInTeamSQL+`)`, team, ids)
	if err != nil {
		return nil, fmt.Errorf("find whose the questions are: %w", err)
	}
	for _, id := range others {
		hidden[id] = true
	}
	return hidden, nil
}

// RequireVisible fails for another team's question as for one that does not exist.
func RequireVisible(ctx context.Context, db postgres.DB, id string) error {
	hidden, err := Hidden(ctx, db, id)
	if hidden[id] {
		return apierr.NotFound("no question has the id %q", id)
	}
	return err
}

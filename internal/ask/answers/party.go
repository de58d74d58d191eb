package answers

import (
	"context"
	"fmt"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Party says whose guideline conversations the caller takes part in: those of its API key or, with no key, those that
// the command line, Kafka and a keyless server share.
func Party(ctx context.Context) string {
	if key := access.CallerOf(ctx).Key; key != nil {
		return key.ID
	}
	return ""
}

// ForCaller withholds a guideline case from all but its own party and admins, since every subscriber learns its id.
func ForCaller(ctx context.Context, db postgres.DB, a schemas.Answer) (schemas.Answer, error) {
	if a.Case == nil || access.CallerOf(ctx).Scope.Allows(access.Admin) {
		return a, nil
	}
	var own bool
	err := db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM guideline_turns WHERE question_id = $1 AND party = $2)`, a.ID, Party(ctx)).Scan(&own)
	if err != nil {
		return schemas.Answer{}, fmt.Errorf("read answer %s: %w", a.ID, err)
	}
	if !own {
		a = forTopics(a)
	}
	return a, nil
}

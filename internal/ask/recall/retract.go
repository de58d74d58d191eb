package recall

import (
	"context"
	"fmt"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/topics"
)

// Retracted is the cause when an operator withdraws a version that was ingested by mistake.
const Retracted = "version_withdrawn"

// Retract recalls what rested on a withdrawn version, whose file has the given hash. Live answers are rechecked.
// A pinned one has nothing to be checked against, and there may be any number, so they are left for Expire to withdraw.
func Retract(ctx context.Context, tx *topics.Tx, cause Cause, version int, sourceSHA256 string) error {
	// This reads every answer since the file came, so it goes before Outdate's lock. It searches bytes, since jsonb cannot
	// hold every answer, for a quote from the file or, in a refusal, the choice of its version.
	_, err := tx.Exec(ctx, `
		WITH pinned AS (
			SELECT id FROM answers a JOIN questions q USING (id)
			WHERE a.state = 'live' AND created_at >= (SELECT received_at FROM sources WHERE sha256 = $1)
				AND NOT EXISTS (SELECT FROM live_answers WHERE answer_id = a.id)
				AND (position(convert_to($1, 'UTF8') IN body) > 0 OR position($3::bytea IN body) > 0
					AND (position('"version":'::bytea IN request) > 0 OR position('"as_of":'::bytea IN request) > 0))),
			formed AS (INSERT INTO cohorts (id, answer, basis, subjects) SELECT $1, '{}', $2, '{}' FROM pinned LIMIT 1)
		INSERT INTO live_answers SELECT id, $1, 'epoch' FROM pinned`,
		sourceSHA256, corpus.Basis{Versions: []corpus.Version{{SetID: cause.SetID, Version: version}}},
		fmt.Appendf(nil, `"label_choice":{"set_id":%q,"version":%d,`, cause.SetID, version))
	if err != nil {
		return fmt.Errorf("recall the answers that are pinned to %s v%d: %w", cause.SetID, version, err)
	}
	return Outdate(ctx, tx, cause)
}

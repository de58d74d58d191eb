package store

import (
	"context"
	"fmt"

	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// OfWithdrawn reports whether a side of a change was withdrawn, so that its number names no text or another.
func OfWithdrawn(c schemas.Change) bool { return c.Retracted || c.WithdrawnVersion != 0 }

// FreeID returns the id for a change that would be called id. A retracted change keeps its id, its reviews and its
// deliveries, so one that takes its place gets "_r2", then "_r3".
func FreeID(ctx context.Context, db postgres.DB, setID, id string) (string, error) {
	taken, err := postgres.Value[int](ctx, db, `
		SELECT count(*) FROM changes WHERE set_id = $1 AND retraction = 'retracted' AND (id = $2 OR starts_with(id, $2 || '_r'))`, setID, id)
	if taken > 0 {
		id = fmt.Sprintf("%s_r%d", id, taken+1)
	}
	return id, err
}

// Retract takes off the list the changes that compare a withdrawn version, and lists again those that it had split.
// It reports whether the last that subscribers heard of the set left them at that version.
func Retract(ctx context.Context, tx postgres.DB, setID string, version int) (alerted bool, err error) {
	alerted, err = postgres.Value[bool](ctx, tx, `
		WITH retracted AS (
			UPDATE changes SET retraction = 'retracted', split = true
			WHERE set_id = $1 AND retraction = '' AND $2 IN (from_version, to_version)
				AND (event IN ('changed', 'replaced') OR event = 'added' AND from_version = 0))
		SELECT coalesce((
			SELECT to_version = $2 FROM changes WHERE set_id = $1 AND alerted AND (to_version > 0 OR retraction = 'notice')
			ORDER BY detected_at DESC LIMIT 1), false)`, setID, version)
	if err != nil {
		return false, err
	}
	return alerted, postgres.Queue(ctx, tx, `
		UPDATE changes whole SET split = false
		WHERE set_id = $1 AND retraction = '' AND split AND NOT EXISTS (SELECT FROM changes part WHERE `+partOfWhole+`)`, setID)
}

// Bridge dates a change by the retracted ones that it spans, so that it stands in the digests in which they stood.
func Bridge(ctx context.Context, tx postgres.DB, id string) error {
	return postgres.Queue(ctx, tx, `
		UPDATE changes bridge SET announced_on = (
			SELECT max(announced_on) FROM changes
			WHERE set_id = bridge.set_id AND retraction = 'retracted' AND from_version >= bridge.from_version AND to_version <= bridge.to_version)
		WHERE id = $1 AND announced_on IS NULL`, id)
}

// Unclaim drops the claims to replace other sets that were recorded from a withdrawn version, and retracts their changes.
func Unclaim(ctx context.Context, tx postgres.DB, setID string, version int) error {
	ids, err := postgres.Column[string](ctx, tx, `
		WITH unloaded AS (
			DELETE FROM label_replacements r WHERE successor_set_id = $1
				AND NOT EXISTS (SELECT FROM changes WHERE set_id = r.set_id AND event = 'replaced' AND retraction = ''))
		SELECT id FROM changes JOIN label_replacements USING (set_id) WHERE successor_set_id = $1 AND event = 'replaced' AND retraction = ''`, setID)
	if err != nil {
		return err
	}
	for _, id := range ids {
		change, err := Get(ctx, tx, id)
		if err == nil && change.SuccessorVersion == version {
			_, err = tx.Exec(ctx, `
				WITH unclaimed AS (DELETE FROM label_replacements WHERE set_id = $2)
				UPDATE changes SET retraction = 'retracted', split = true WHERE id = $1`, id, change.SetID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

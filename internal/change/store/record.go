// Package store keeps recorded changes, their reviews, and which sets replace which.
package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// With valid options and no stream, these constructors cannot fail.
var (
	compressor, _   = zstd.NewWriter(nil)
	decompressor, _ = zstd.NewReader(nil)
)

func pack(c schemas.Change) ([]byte, error) {
	data, err := json.Marshal(c)
	return compressor.EncodeAll(data, nil), err
}

func unpack(packed []byte, c *schemas.Change) error {
	data, err := decompressor.DecodeAll(packed, nil)
	if err == nil {
		err = json.Unmarshal(data, c)
	}
	return apierr.Damaged("a stored change", err)
}

// summarySections bounds a summary, whatever the label. No real label has as many sections.
const summarySections = 250

// Summary returns a change without its edits.
func Summary(c schemas.Change) schemas.Change {
	c.Sections = slices.Clone(c.Sections)
	if len(c.Sections) > summarySections {
		slices.SortStableFunc(c.Sections, func(a, b schemas.SectionChange) int { return b.Severity - a.Severity })
		c.Sections = c.Sections[:summarySections]
	}
	for i := range c.Sections {
		c.Sections[i].Edits = []schemas.Edit{}
	}
	c.Truncated = len(c.Sections) > 0
	return c
}

// Lock holds off other writers of a set's changes until tx ends.
func Lock(ctx context.Context, tx postgres.DB, setID string) error {
	return postgres.Queue(ctx, tx, `SELECT pg_advisory_xact_lock(hashtextextended('changes of ' || $1, 0))`, setID)
}

// Has reports whether a change is recorded.
func Has(ctx context.Context, db postgres.DB, id string) (bool, error) {
	return postgres.Value[bool](ctx, db, `SELECT EXISTS (SELECT FROM changes WHERE id = $1)`, id)
}

// Put records a change, unless its id is recorded already.
func Put(ctx context.Context, tx postgres.DB, c schemas.Change) error {
	// These two have columns, where those of earlier releases' changes can be filled in.
	importance, headlines := cmp.Or(c.Importance, news.ByCategory(c.Category)), c.Headlines
	c.Importance, c.Headlines = "", nil
	summary, err := pack(Summary(c))
	if err != nil {
		return err
	}
	body, err := pack(c)
	if err != nil {
		return err
	}
	// A set's end sorts after the step that led to its last version.
	step := fmt.Sprintf("%s %020d %020d %s", c.SetID, max(c.FromVersion, c.ToVersion), c.FromVersion, c.ID)
	err = postgres.Queue(ctx, tx, `
		INSERT INTO changes (id, event, set_id, from_version, to_version, category, severity, fingerprint, summary, body, effective_on, step, retraction, importance, headlines)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, CASE WHEN $13 THEN 'notice' ELSE '' END, $14, $15) ON CONFLICT DO NOTHING`,
		c.ID, c.Event, c.SetID, c.FromVersion, c.ToVersion, c.Category, c.Severity, c.Fingerprint, summary, body,
		cmp.Or(spl.FirstDay(c.ToDate), today()), step, c.WithdrawnVersion != 0, importance, headlines)
	if err != nil {
		return fmt.Errorf("record change %s: %w", c.ID, err)
	}
	return nil
}

func today() string { return time.Now().UTC().Format(time.DateOnly) }

// MarkAlerted notes that a change is announced. It returns false if it has been before.
func MarkAlerted(ctx context.Context, tx postgres.DB, id string) (first bool, err error) {
	tag, err := tx.Exec(ctx, `UPDATE changes SET alerted = true, announced_on = $2 WHERE id = $1 AND NOT alerted`, id, today())
	return tag.RowsAffected() == 1, err
}

// Settle takes off the list each change of a set that a late version has split, and dates the parts of an announced one.
// A change stays until one of its parts is recorded, so that it does not vanish while the stage is behind.
func Settle(ctx context.Context, tx postgres.DB, setID string) error {
	err := postgres.Queue(ctx, tx, `
		UPDATE changes whole SET split = true
		WHERE set_id = $1 AND event = 'changed' AND NOT split AND EXISTS (
			SELECT FROM changes part WHERE `+partOfWhole+`)`, setID)
	if err != nil {
		return err
	}
	return postgres.Queue(ctx, tx, `
		UPDATE changes part SET announced_on = whole.announced_on FROM changes whole
		WHERE whole.set_id = $1 AND whole.alerted AND whole.split AND part.announced_on IS NULL AND `+partOfWhole, setID)
}

const partOfWhole = `part.set_id = whole.set_id AND part.event = 'changed' AND part.id <> whole.id AND part.retraction = '' AND whole.retraction = ''
	AND part.from_version >= whole.from_version AND part.to_version <= whole.to_version`

// Removals returns how often a set has left DailyMed, and whether it is gone now.
func Removals(ctx context.Context, db postgres.DB, setID string) (times int, gone bool, err error) {
	var returns int
	err = db.QueryRow(ctx, `
		SELECT count(*) FILTER (WHERE event = 'removed'), count(*) FILTER (WHERE event = 'added' AND from_version > 0)
		FROM changes WHERE set_id = $1 AND retraction = ''`, setID).Scan(&times, &returns)
	return times, times > returns, err
}

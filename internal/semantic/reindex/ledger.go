// Package reindex records which labels are indexed, and brings the index back in line with Postgres
// whenever the two differ: after a change of model, a lost collection, or a request to rebuild.
package reindex

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/semantic/index"
)

// Stages are those that index a version.
var Stages = []string{"embed", "upsert"}

// Ledger is the record of one target: the model in use and, with Qdrant, its collection.
type Ledger struct {
	Pool *pgxpool.Pool
	// Model returns the embedder's id.
	Model func() string
	// Qdrant is nil unless it is configured.
	Qdrant *index.Qdrant
}

// inQdrant joins the model and the collection in the name of a target.
const inQdrant = " in "

func (l *Ledger) target() string {
	if l.Qdrant == nil {
		return l.Model()
	}
	return l.Model() + inQdrant + l.Qdrant.Collection()
}

// Entry is what the index should hold of a set.
type Entry struct {
	SetID   string
	Version int
	RxCUI   string
	Pass    int64
}

// entries has a row for each set. It takes the target and whether that is in Qdrant, where alone the RxCUI matters.
const entries = `(
	SELECT s.set_id, s.current_version AS version, x.rxcui, t.pass,
		(i.version, i.rxcui, i.pass) IS NOT DISTINCT FROM (s.current_version, x.rxcui, t.pass) AND i.version IS NOT NULL AS indexed
	FROM label_sets s
	LEFT JOIN index_targets t ON t.target = $1
	LEFT JOIN indexed_sets i ON i.target = $1 AND i.set_id = s.set_id
	LEFT JOIN catalog_entries c ON $2 AND c.set_id = s.set_id
	LEFT JOIN rxnav_lookups r ON r.key = 'drug:' || c.drug
	CROSS JOIN LATERAL (SELECT coalesce(r.rxcui, '') AS rxcui) x
) entries`

// open makes the target's row if this is its first use.
func (l *Ledger) open(ctx context.Context) error {
	_, err := l.Pool.Exec(ctx, `INSERT INTO index_targets (target) VALUES ($1) ON CONFLICT DO NOTHING`, l.target())
	return err
}

// Wanted returns what the index should now hold of a set.
func (l *Ledger) Wanted(ctx context.Context, setID string) (Entry, error) {
	if err := l.open(ctx); err != nil {
		return Entry{}, err
	}
	rows, _ := l.Pool.Query(ctx, `SELECT set_id, version, rxcui, pass FROM `+entries+` WHERE set_id = $3`, l.target(), l.Qdrant != nil, setID)
	entry, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Entry])
	if err != nil {
		return Entry{}, fmt.Errorf("look up label %s: %w", setID, err)
	}
	return entry, nil
}

// Mark records that an entry is indexed, in so many points. A slow worker cannot undo a later version's mark.
func (l *Ledger) Mark(ctx context.Context, tx postgres.DB, e Entry, points int) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO indexed_sets AS i (target, set_id, version, pass, rxcui, points) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (target, set_id) DO UPDATE SET version = $3, pass = $4, rxcui = $5, points = $6
		WHERE i.version <= $3 OR $3 = (SELECT current_version FROM label_sets WHERE set_id = $2)`,
		l.target(), e.SetID, e.Version, e.Pass, e.RxCUI, points)
	return err
}

// nextPass rises even if the clock does not.
const nextPass = `greatest(pass + 1, extract(epoch FROM clock_timestamp()) * 1000)`

// Rebuild begins a new pass over all labels, unless one is under way, and wakes the keeper.
func (l *Ledger) Rebuild(ctx context.Context) error {
	if err := l.open(ctx); err != nil {
		return err
	}
	// The keeper clears the problem at once, if there is a keeper.
	_, err := l.Pool.Exec(ctx, `
		UPDATE index_targets SET pass = CASE WHEN complete THEN `+nextPass+` ELSE pass END, complete = false,
			problem = 'no upsert stage is running with this embedder and this Qdrant setting', problem_since = clock_timestamp()
		WHERE target = $1`, l.target())
	if err == nil {
		_, err = l.Pool.Exec(ctx, postgres.SignalSQL, wakeSignal)
	}
	return err
}

// DistrustQdrant has every point written again, and any other removed. After a restore or a withdrawal, Qdrant may be empty or
// hold later versions than Postgres, and equal counts would not show that.
func DistrustQdrant(ctx context.Context, db postgres.DB) error {
	_, err := db.Exec(ctx, `UPDATE index_targets SET pass = `+nextPass+`, complete = false WHERE strpos(target, $1) > 0`, inQdrant)
	return err
}

// State is how far the index has got.
type State struct {
	Embedder   string `json:"embedder"`
	Collection string `json:"collection,omitempty" doc:"in Qdrant, if that is configured"`
	Labels     int    `json:"labels"`
	Indexed    int    `json:"indexed" doc:"labels whose current version is indexed"`
	Complete   bool   `json:"complete" doc:"the latest pass over all labels has ended"`
	Problem    string `json:"problem,omitempty" doc:"what has held up the work for 30 seconds or more"`
}

// State counts the labels that are indexed.
func (l *Ledger) State(ctx context.Context) (State, error) {
	s := State{Embedder: l.Model()}
	if l.Qdrant != nil {
		s.Collection = l.Qdrant.Collection()
	}
	// Completion is read first, so that the counts are never older than it.
	var since time.Time
	err := l.Pool.QueryRow(ctx, `
		SELECT complete, CASE WHEN problem_since < clock_timestamp() - $2::interval THEN problem ELSE '' END, problem_since
		FROM index_targets WHERE target = $1`, l.target(), backlog.Patience).Scan(&s.Complete, &s.Problem, &since)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return s, err
	}
	if err := backlog.Outage(ctx, l.Pool, Stages, since); errors.Is(err, backlog.ErrOutage) {
		s.Problem = err.Error()
	} else if err != nil {
		return s, err
	}
	err = l.Pool.QueryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE indexed) FROM `+entries+` WHERE version > 0`, l.target(), l.Qdrant != nil).Scan(&s.Labels, &s.Indexed)
	return s, err
}

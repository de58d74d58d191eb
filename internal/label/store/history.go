package store

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Move is what a new version did to its set.
type Move struct {
	// Previous is the version that was current before, or zero.
	Previous  int
	Current   bool
	FirstSeen time.Time
}

// Admit makes a version answerable, and current if it is the highest. It holds the set's lock until tx ends.
func Admit(ctx context.Context, tx postgres.DB, label *spl.Label) (Move, error) {
	var m Move
	// The update takes the row's lock and returns what it holds, also when another transaction has just made it.
	// A set whose versions were all withdrawn is new again.
	err := tx.QueryRow(ctx, `
		INSERT INTO label_sets AS s (set_id, current_version) VALUES ($1, -1)
		ON CONFLICT (set_id) DO UPDATE SET first_seen_at = CASE WHEN s.current_version = 0 THEN clock_timestamp() ELSE s.first_seen_at END
		RETURNING current_version, first_seen_at`, label.SetID).Scan(&m.Previous, &m.FirstSeen)
	if err != nil {
		return m, err
	}
	m.Current, m.Previous = label.Version > m.Previous, max(m.Previous, 0)
	return m, postgres.Queue(ctx, tx, `
		WITH moved AS (UPDATE label_sets SET current_version = $2 WHERE set_id = $1 AND current_version < $2)
		INSERT INTO label_versions (set_id, version, effective_date, drug_name, generic_name, labeler) VALUES ($1, $2, $3, $4, $5, $6)`,
		label.SetID, label.Version, label.EffectiveDate, label.DrugName, label.GenericName, label.Labeler)
}

// Set is a label and its history.
type Set struct {
	SetID          string `json:"set_id"`
	DrugName       string `json:"drug_name"`
	GenericName    string `json:"generic_name"`
	Labeler        string `json:"labeler"`
	EffectiveDate  string `json:"effective_date"`
	CurrentVersion int    `json:"current_version"`
	Versions       []int  `json:"versions"`
}

// Filter chooses sets.
type Filter struct {
	// Name matches any part of the drug's names, or the start of the set id. Also lists further sets that match.
	Name  string
	Also  []string
	After string
	Limit int
}

// Sets lists sets in the order of their ids.
func Sets(ctx context.Context, db postgres.DB, f Filter) ([]Set, error) {
	return postgres.Rows[Set](ctx, db, `
		SELECT s.set_id, v.drug_name, v.generic_name, v.labeler, v.effective_date, s.current_version,
			ARRAY(SELECT version FROM label_versions WHERE set_id = s.set_id ORDER BY version)
		FROM label_sets s JOIN label_versions v ON (v.set_id, v.version) = (s.set_id, s.current_version)
		WHERE s.set_id > $2 AND (starts_with(s.set_id, $1) OR s.set_id = ANY($4) OR strpos(lower(v.drug_name || ' ' || v.generic_name), $1) > 0)
		ORDER BY s.set_id LIMIT $3`, strings.ToLower(strings.TrimSpace(f.Name)), f.After, f.Limit, f.Also)
}

// minPrefix is the shortest start of a set id that may stand for it.
const minPrefix = 8

// FullID returns the id of the one loaded set that id names, in any case, whole or by its first 8 or more characters.
func FullID(ctx context.Context, db postgres.DB, id string) (string, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	next, err := postgres.Column[string](ctx, db, `SELECT set_id FROM label_sets WHERE set_id >= $1 ORDER BY set_id LIMIT 2`, id)
	switch {
	case err != nil:
		return "", err
	case len(next) > 0 && next[0] == id:
		return id, nil
	case len(next) == 0 || len(id) < minPrefix || !strings.HasPrefix(next[0], id):
		return "", apierr.NotFound("no loaded label has the set id %q; `labelwire labels NAME` lists them", id)
	case len(next) == 2 && strings.HasPrefix(next[1], id):
		return "", apierr.Invalid("several set ids start with %q; give more of it", id)
	}
	return next[0], nil
}

// Pick returns the given version if it is not zero, else the highest effective on or before asOf if that is not
// empty, else the current one. A month or a year counts from its first day, and a version with no date never.
func Pick(ctx context.Context, db postgres.DB, setID string, version int, asOf string) (int, error) {
	found, err := postgres.Value[int](ctx, db, `
		SELECT version FROM label_versions WHERE set_id = $1 AND $2::bigint IN (0, version) AND ($3 = '' OR effective_date BETWEEN '0' AND $3)
		ORDER BY version DESC LIMIT 1`, setID, version, asOf)
	switch {
	case !errors.Is(err, pgx.ErrNoRows):
		return found, err
	case asOf != "":
		undated, err := Undated(ctx, db, setID, 0)
		if err != nil {
			return 0, err
		}
		if undated != 0 {
			return 0, apierr.NotFound("no loaded version of label %s is known to have been effective on or before %s; "+
				"version %d gives no effective date, so ask for it by number", setID, asOf, undated)
		}
		return 0, apierr.NotFound("no loaded version of label %s was effective on or before %s", setID, asOf)
	case version == 0:
		return 0, apierr.NotFound("each version of label %s has been withdrawn; `labelwire withdraw %[1]s` lists them", setID)
	default:
		return 0, apierr.NotFound("version %d of label %s is not loaded; `labelwire labels %[2]s` lists those that are", version, setID)
	}
}

// Undated returns a set's highest version above one that gives no effective date, or zero.
func Undated(ctx context.Context, db postgres.DB, setID string, above int) (int, error) {
	return postgres.Value[int](ctx, db, `
		SELECT coalesce(max(version), 0) FROM label_versions WHERE set_id = $1 AND version > $2 AND effective_date = ''`, setID, above)
}

// Current returns a set's current version, or zero if it is not loaded.
func Current(ctx context.Context, db postgres.DB, setID string) (version int, err error) {
	err = db.QueryRow(ctx, `SELECT current_version FROM label_sets WHERE set_id = $1`, setID).Scan(&version)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, nil
	}
	return version, err
}

// Neighbours returns the answerable versions just below and above one, or zero where there is none.
func Neighbours(ctx context.Context, db postgres.DB, setID string, version int) (below, above int, err error) {
	err = db.QueryRow(ctx, `
		SELECT coalesce(max(version) FILTER (WHERE version < $2), 0), coalesce(min(version) FILTER (WHERE version > $2), 0)
		FROM label_versions WHERE set_id = $1`, setID, version).Scan(&below, &above)
	return below, above, err
}

// VersionsBelow returns a set's answerable versions below one, in order.
func VersionsBelow(ctx context.Context, db postgres.DB, setID string, version int) ([]int, error) {
	return postgres.Column[int](ctx, db, `SELECT version FROM label_versions WHERE set_id = $1 AND version < $2 ORDER BY version`, setID, version)
}

// Counts says how much is loaded.
type Counts struct {
	Labels   int `json:"labels"`
	Versions int `json:"versions"`
}

// Count counts the sets and their answerable versions.
func Count(ctx context.Context, db postgres.DB) (Counts, error) {
	var c Counts
	err := db.QueryRow(ctx, `SELECT (SELECT count(*) FROM label_sets WHERE current_version > 0), (SELECT count(*) FROM label_versions)`).Scan(&c.Labels, &c.Versions)
	return c, err
}

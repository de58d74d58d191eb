// Package watchlist keeps watchlists, and says which labels and changes each one covers.
package watchlist

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// MaxItems is the most that one watchlist holds.
const MaxItems = 10_000

// Watchlist is a named choice of labels and of their changes.
type Watchlist struct {
	Name string `json:"name"`
	Rules
	ItemCount int       `json:"item_count"`
	CreatedAt time.Time `json:"created_at"`
}

// WatchEdit changes a watchlist. What it leaves out stays as it is.
type WatchEdit struct {
	Add        []WatchItem `json:"add,omitempty" maxItems:"10000"`
	Remove     []WatchItem `json:"remove,omitempty" maxItems:"10000"`
	Replace    bool        `json:"replace,omitempty" doc:"remove all present items first"`
	Category   string      `json:"category,omitempty" enum:"safety,use,other,packaging,editorial,none" doc:"the lowest that is wanted; other for a new list"`
	Importance string      `json:"importance,omitempty" enum:"major,minor,nothing" doc:"the lowest that is wanted; nothing, which takes all, for a new list"`
	Sections   []string    `json:"sections,omitzero" required:"false" doc:"in place of the present ones; an empty list lifts the limit"`
	Terms      []string    `json:"terms,omitzero" required:"false" doc:"in place of the present ones; an empty list lifts the limit"`
}

var namePattern = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)

// CleanName returns the name of a watchlist or a webhook as it is stored.
func CleanName(name string) (string, error) {
	if name = strings.ToLower(name); !namePattern.MatchString(name) {
		return "", apierr.Invalid("%.70q cannot be a name: use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit", name)
	}
	return name, nil
}

func lists(ctx context.Context, db postgres.DB, where string, args ...any) ([]Watchlist, error) {
	rows, _ := db.Query(ctx, `
		SELECT name, category, importance, sections, terms, (SELECT count(*) FROM watch_items WHERE watchlist = name), created_at
		FROM watchlists WHERE `+where, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Watchlist, error) {
		list, err := pgx.RowToStructByPos[Watchlist](row)
		list.CreatedAt = list.CreatedAt.UTC()
		return list, err
	})
}

// List returns the watchlists whose names follow after. A limit of zero is none.
func List(ctx context.Context, db postgres.DB, after string, limit int) ([]Watchlist, error) {
	return lists(ctx, db, `name > $1 ORDER BY name LIMIT nullif($2, 0)`, after, limit)
}

// Get returns one watchlist.
func Get(ctx context.Context, db postgres.DB, name string) (Watchlist, error) {
	found, err := lists(ctx, db, `name = $1`, strings.ToLower(name))
	if err != nil {
		return Watchlist{}, fmt.Errorf("read watchlist %q: %w", name, err)
	}
	if len(found) == 0 {
		return Watchlist{}, apierr.NotFound("no watchlist is named %q; `labelwire watch list` shows them", name)
	}
	return found[0], nil
}

func itemsOf(ctx context.Context, db postgres.DB, name string) (Watchlist, []WatchItem, error) {
	list, err := Get(ctx, db, name)
	if err != nil {
		return list, nil, err
	}
	items, err := postgres.Rows[WatchItem](ctx, db, `SELECT kind, value FROM watch_items WHERE watchlist = $1 ORDER BY kind, lower(value)`, list.Name)
	return list, items, err
}

// Edit applies an edit in a transaction, and reports on the items that it adds. One that adds items makes the list if need be.
func Edit(ctx context.Context, tx postgres.DB, name string, edit WatchEdit) (report WatchReport, err error) {
	if name, err = CleanName(name); err != nil {
		return report, err
	}
	if len(edit.Add) > 0 {
		if _, err := tx.Exec(ctx, `INSERT INTO watchlists (name, category) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, DefaultCategory); err != nil {
			return report, err
		}
	}
	if err := setRules(ctx, tx, name, edit); err != nil {
		return report, err
	}
	if edit.Remove, err = remove(ctx, tx, name, edit); err != nil {
		return report, err
	}
	if edit.Add, err = add(ctx, tx, name, edit.Add); err != nil {
		return report, err
	}
	list, items, err := itemsOf(ctx, tx, name)
	if err != nil {
		return report, err
	}
	if len(items) > MaxItems {
		return report, apierr.Invalid("the watchlist would hold %d items, and the limit is %d", len(items), MaxItems)
	}
	if err := audit.Record(ctx, tx, audit.Entry{Kind: "watchlist.edited", Subject: "watchlist:" + name, Detail: edit}); err != nil {
		return report, err
	}
	return describe(ctx, tx, list, items, edit.Add)
}

// setRules also takes the list's lock, so that edits of one list take turns.
func setRules(ctx context.Context, tx postgres.DB, name string, edit WatchEdit) error {
	given := Rules{Category: cmp.Or(edit.Category, DefaultCategory), Sections: edit.Sections, Terms: edit.Terms}
	if err := given.check(); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `
		UPDATE watchlists SET category = coalesce(nullif($2, ''), category), sections = coalesce($3, sections), terms = coalesce($4, terms),
			importance = CASE $5 WHEN '' THEN importance WHEN 'nothing' THEN '' ELSE $5 END
		WHERE name = $1`, name, edit.Category, edit.Sections, edit.Terms, edit.Importance)
	return err
}

func add(ctx context.Context, tx postgres.DB, name string, given []WatchItem) (items []WatchItem, err error) {
	var kinds, values []string
	seen := map[WatchItem]bool{}
	for _, item := range given {
		if item, err = item.checked(ctx, tx); err != nil {
			return nil, err
		}
		if key := item.folded(); !seen[key] {
			seen[key] = true
			items, kinds, values = append(items, item), append(kinds, item.Kind), append(values, item.Value)
		}
	}
	_, err = tx.Exec(ctx, `INSERT INTO watch_items SELECT $1, * FROM unnest($2::text[], $3::text[]) ON CONFLICT DO NOTHING`, name, kinds, values)
	return items, err
}

func remove(ctx context.Context, tx postgres.DB, name string, edit WatchEdit) (items []WatchItem, err error) {
	if _, err := Get(ctx, tx, name); err != nil {
		return nil, err
	}
	if edit.Replace {
		_, err := tx.Exec(ctx, `DELETE FROM watch_items WHERE watchlist = $1`, name)
		return nil, err
	}
	for _, item := range edit.Remove {
		if item, err = item.checked(ctx, tx); err != nil {
			return nil, err
		}
		tag, err := tx.Exec(ctx, `DELETE FROM watch_items WHERE (watchlist, kind, lower(value)) = ($1, $2, lower($3))`, name, item.Kind, item.Value)
		if err != nil {
			return nil, err
		}
		if tag.RowsAffected() == 0 {
			return nil, apierr.NotFound("the watchlist %s does not hold the %s %q", name, item.Kind, item.Value)
		}
		items = append(items, item)
	}
	return items, nil
}

// Delete forgets a watchlist, in a transaction.
func Delete(ctx context.Context, tx postgres.DB, name string) error {
	list, err := Get(ctx, tx, name)
	if err != nil {
		return err
	}
	const foreignKeyViolation = "23503"
	_, err = tx.Exec(ctx, `DELETE FROM watchlists WHERE name = $1`, list.Name)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == foreignKeyViolation {
		return apierr.Conflict("a webhook follows the watchlist %s: delete that first; `labelwire notify list` shows it", list.Name)
	}
	if err != nil {
		return err
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "watchlist.deleted", Subject: "watchlist:" + list.Name})
}

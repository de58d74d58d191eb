package store

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Orders of a list.
const (
	Oldest     = "oldest"
	Newest     = "newest"
	MostSevere = "severity"
	// alike is MostSevere, but for keeping together the changes that make the same edits.
	alike = "alike"
	// newsFirst is alike within each importance.
	newsFirst = "news"
)

// columns are what scan reads, after the packed change.
const columns = `whole.day, whole.detected_at, whole.alerted, whole.retraction = 'retracted', whole.importance, whole.headlines,
	ARRAY(SELECT id FROM changes part WHERE whole.split AND NOT part.split AND ` + partOfWhole + ` ORDER BY step),
	(SELECT json_agg(json_build_object(
		'change_id', change_id, 'reviewer', reviewer, 'key', key_name, 'decision', decision, 'note', note, 'timestamp', created_at) ORDER BY id)
	FROM change_reviews WHERE change_id = ANY(` + lineage + `)),
	(SELECT CASE WHEN assignee <> '' THEN json_build_object('assignee', assignee, 'due', due, 'timestamp', created_at) END
	FROM change_assignments WHERE change_id = ANY(` + lineage + `) ORDER BY id DESC LIMIT 1)`

type listed struct {
	schemas.Change
	position string
}

func scan(row pgx.CollectableRow) (l listed, err error) {
	var packed []byte
	err = row.Scan(&l.position, &packed, &l.Date, &l.DetectedAt, &l.Alerted, &l.Retracted, &l.Importance, &l.Headlines, &l.ReplacedBy, &l.Reviews, &l.Assignment)
	if err == nil {
		err = unpack(packed, &l.Change)
	}
	l.Href, l.DetectedAt = "/v1/changes/"+url.PathEscape(l.ID), l.DetectedAt.UTC()
	for i := range l.Reviews {
		l.Reviews[i].Timestamp = l.Reviews[i].Timestamp.UTC()
	}
	if l.Assignment != nil {
		l.Assignment.Timestamp = l.Assignment.Timestamp.UTC()
	}
	return l, err
}

// Get returns a whole change, also one that was split.
func Get(ctx context.Context, db postgres.DB, id string) (schemas.Change, error) {
	rows, _ := db.Query(ctx, `SELECT '', body, `+columns+` FROM changes whole WHERE id = $1`, id)
	found, err := pgx.CollectRows(rows, scan)
	switch {
	case err != nil:
		return schemas.Change{}, fmt.Errorf("read change %s: %w", id, err)
	case len(found) == 0:
		return schemas.Change{}, notRecorded(id)
	}
	return found[0].Change, nil
}

// sorting returns the text by which a list is sorted and paged, and whether it descends.
func (f Filter) sorting() (position string, descending bool) {
	position = "(day || step)"
	if len(f.SetIDs) == 1 {
		position = "step" // versions repeat and even reverse their dates
	}
	switch f.Order {
	case MostSevere:
		return "(lpad(severity::text, 3, '0') || " + position + ")", true
	case alike:
		return "(lpad(severity::text, 3, '0') || fingerprint || step)", true
	case newsFirst:
		return "(CASE importance WHEN 'major' THEN '2' WHEN 'minor' THEN '1' ELSE '0' END || lpad(severity::text, 3, '0') || fingerprint || step)", true
	}
	return position, f.Order == Newest
}

// List returns a page of changes. Only the last page is short of the limit.
func List(ctx context.Context, db postgres.DB, f Filter) (paging.Page[schemas.Change], error) {
	if f.Keep == nil {
		return list(ctx, db, f)
	}
	result := paging.Page[schemas.Change]{Items: []schemas.Change{}}
	full, limit := f.Full, f.Limit
	for f.Full = true; ; {
		// No more are read than would fit, so the cursor never passes one that was not returned.
		f.Limit = limit - len(result.Items)
		candidates, err := list(ctx, db, f)
		if err != nil {
			return result, err
		}
		for _, c := range candidates.Items {
			if !f.Keep(c) {
				continue
			}
			if !full {
				c = Summary(c)
			}
			result.Items = append(result.Items, c)
		}
		if f.Cursor, result.Next = candidates.Next, candidates.Next; result.Next == "" || len(result.Items) == limit {
			return result, nil
		}
	}
}

func list(ctx context.Context, db postgres.DB, f Filter) (paging.Page[schemas.Change], error) {
	result := paging.Page[schemas.Change]{Items: []schemas.Change{}}
	cursor, err := base64.RawURLEncoding.DecodeString(f.Cursor)
	if err != nil || !utf8.Valid(cursor) {
		return result, apierr.Invalid("the cursor is not one that this list gave")
	}
	position, descending := f.sorting()
	beyond, direction, packed := ">", "ASC", "summary"
	if descending {
		beyond, direction = "<", "DESC"
	}
	if f.Full {
		packed = "body"
	}
	arguments := f.arguments()
	arguments["cursor"], arguments["fingerprint"], arguments["limit"] = string(cursor), f.Fingerprint, f.Limit
	// Which index serves best depends on the filter, so the statement is planned for each call.
	rows, _ := db.Query(ctx, `
		SELECT `+position+`, `+packed+`, `+columns+` FROM changes whole
		WHERE (@cursor = '' OR `+position+beyond+` @cursor) AND @fingerprint IN ('', fingerprint)
			AND `+strings.Join([]string{byLabel, byPeriod, byCategory, byNews, byReview, byAssignee}, " AND ")+`
		ORDER BY 1 `+direction+` LIMIT @limit`, pgx.QueryExecModeCacheDescribe, arguments)
	found, err := pgx.CollectRows(rows, scan)
	if err != nil {
		return result, fmt.Errorf("list changes: %w", err)
	}
	for _, l := range found {
		result.Items = append(result.Items, l.Change)
	}
	if len(found) > 0 && len(found) == f.Limit {
		result.Next = base64.RawURLEncoding.EncodeToString([]byte(found[len(found)-1].position))
	}
	return result, nil
}

// Each visits every change that the filter chooses, whatever its cursor and limit.
func Each(ctx context.Context, db postgres.DB, f Filter, visit func(schemas.Change)) error {
	for f.Cursor, f.Limit = "", 200; ; {
		p, err := List(ctx, db, f)
		for _, c := range p.Items {
			visit(c)
		}
		if f.Cursor = p.Next; err != nil || f.Cursor == "" {
			return err
		}
	}
}

// Package store keeps the guideline's editions and conversations in Postgres.
package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/guideline"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Editions implements guideline.Editions.
type Editions struct{ Pool *pgxpool.Pool }

// Edition describes a loaded copy.
type Edition struct {
	Version         int             `json:"version" doc:"counts the copies in the order in which they were added"`
	SetID           string          `json:"set_id"`
	Guideline       string          `json:"guideline"`
	Title           string          `json:"title"`
	Date            string          `json:"date" doc:"of the last update, if the copy gives it"`
	SourceSHA256    string          `json:"source_sha256"`
	Recommendations int             `json:"recommendations"`
	Missing         []string        `json:"missing" doc:"the numbers that the numbering skips"`
	Warnings        []string        `json:"warnings"`
	Current         bool            `json:"current" doc:"questions are answered from it"`
	AddedAt         time.Time       `json:"added_at"`
	Change          *schemas.Change `json:"change,omitempty" doc:"from the edition that it replaced"`

	parsed *edition.Edition
}

// Pick implements guideline.Editions.
func (s Editions) Pick(ctx context.Context, version int, asOf string) (picked int, err error) {
	err = s.Pool.QueryRow(ctx, `
		SELECT version FROM guideline_editions
		WHERE CASE WHEN $1::bigint <> 0 THEN version = $1 WHEN $2 <> '' THEN dated <> '' AND dated <= $2 ELSE is_current END
		ORDER BY dated DESC, is_current DESC, version DESC LIMIT 1`, version, asOf).Scan(&picked)
	switch {
	case !errors.Is(err, pgx.ErrNoRows):
		return picked, err
	case version != 0:
		return 0, apierr.NotFound("the guideline has no version %d: `labelwire guideline editions` lists them", version)
	case asOf != "":
		return 0, apierr.NotFound("no loaded edition of the guideline is dated %s or earlier", asOf)
	}
	return 0, apierr.NotFound("no guideline is loaded: load your copy with `labelwire guideline add FILE`")
}

// Edition implements guideline.Editions.
func (s Editions) Edition(ctx context.Context, version int) (stored guideline.Stored, err error) {
	found, err := list(ctx, s.Pool, version)
	if err != nil {
		return stored, err
	}
	if len(found) == 0 {
		return stored, apierr.NotFound("the guideline has no version %d", version)
	}
	stored.SetID, stored.Version.Version, stored.Edition = found[0].SetID, version, found[0].parsed
	return stored, nil
}

// List returns the editions in the order in which they were added.
func (s Editions) List(ctx context.Context) ([]Edition, error) { return list(ctx, s.Pool, 0) }

func list(ctx context.Context, db postgres.DB, only int) ([]Edition, error) {
	rows, _ := db.Query(ctx, `
		SELECT version, set_id, is_current, added_at, parsed, coalesce(change, 'null') FROM guideline_editions WHERE $1 IN (0, version) ORDER BY version`, only)
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (e Edition, err error) {
		var parsed, change []byte
		if err := row.Scan(&e.Version, &e.SetID, &e.Current, &e.AddedAt, &parsed, &change); err != nil {
			return e, err
		}
		if err := errors.Join(json.Unmarshal(parsed, &e.parsed), json.Unmarshal(change, &e.Change)); err != nil {
			return e, apierr.Damaged("a stored edition", err)
		}
		p := e.parsed
		e.Guideline, e.Title, e.Date, e.SourceSHA256, e.AddedAt = p.Name(), p.Title, p.Date, p.SHA256, e.AddedAt.UTC()
		e.Recommendations, e.Missing, e.Warnings = len(p.Recommendations), p.Missing, p.Warnings
		return e, nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the guideline's editions: %w", err)
	}
	return found, nil
}

// Recommendation shows what was derived from a recommendation, so that a person can check it.
type Recommendation struct {
	RuleID      string `json:"rule_id"`
	SectionPath string `json:"section_path"`
	CancerSite  string `json:"cancer_site"`
	ActionType  string `json:"action_type"`
	Criteria    string `json:"criteria" doc:"for people to read; empty for advice that is not matched against cases"`
	Text        string `json:"text"`
	Tables      string `json:"tables,omitempty" doc:"the tables and checklists that it refers to"`
}

// Recommendations returns those of a version, or of the current one.
func (s Editions) Recommendations(ctx context.Context, version int) ([]Recommendation, error) {
	version, err := s.Pick(ctx, version, "")
	if err != nil {
		return nil, err
	}
	stored, err := s.Edition(ctx, version)
	if err != nil {
		return nil, err
	}
	var shown []Recommendation
	for _, rule := range criteria.Derive(stored.Edition) {
		r := Recommendation{RuleID: rule.ID, SectionPath: rule.SectionPath(), CancerSite: clinical.Label(rule.Site), ActionType: rule.Action.Type(), Text: rule.Text}
		if rule.Criteria != nil {
			r.Criteria = rule.Criteria.String()
		}
		for _, annex := range rule.Annexes {
			r.Tables = strings.TrimSpace(r.Tables + "\n\n" + annex.Text)
		}
		shown = append(shown, r)
	}
	return shown, nil
}

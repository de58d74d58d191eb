// Package phrasesearch finds the labels that hold a phrase, and the versions that brought words into a label.
package phrasesearch

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/text/phrase"
)

// Labels gives the stored versions.
type Labels interface {
	Label(ctx context.Context, setID string, version int) (*spl.Label, error)
	LabelBy(ctx context.Context, setID string, version int, renderer string) (*spl.Label, error)
}

// Query is a search.
type Query struct {
	Phrase string
	// SetIDs limit nothing if they are nil.
	SetIDs []string
	After  string
	Limit  int
}

// SearchHit is a label whose current version holds the phrase.
type SearchHit struct {
	SetID         string          `json:"set_id"`
	DrugName      string          `json:"drug_name"`
	Labeler       string          `json:"labeler"`
	Version       int             `json:"version"`
	EffectiveDate string          `json:"effective_date"`
	Retired       string          `json:"retired,omitempty" enum:"removed,replaced"`
	FirstVersion  int             `json:"first_version" doc:"the lowest loaded version that holds the phrase"`
	FirstDate     string          `json:"first_date" doc:"its effective date"`
	AbsentVersion int             `json:"absent_version,omitempty" doc:"the loaded version before that one; without it, the phrase may be older than first_version"`
	Sections      []SearchSection `json:"sections"`
}

// SearchSection is a section that holds the phrase.
type SearchSection struct {
	SectionID    string `json:"section_id"`
	Kind         string `json:"kind" enum:"body,highlight,product_data"`
	TopLOINCCode string `json:"top_loinc_code"`
	Path         string `json:"path"`
	Matches      int    `json:"matches" doc:"in its title and text"`
	Text         string `json:"text" doc:"the whole units that hold the first match; empty if only the title has it"`
	Start        int    `json:"start" doc:"where text starts in the section's, in bytes"`
	End          int    `json:"end"`
	FirstVersion int    `json:"first_version" doc:"the lowest loaded version that holds the phrase in the same top-level section"`
}

// Find returns a page of the labels that hold a phrase, in the order of their set ids.
func Find(ctx context.Context, db postgres.DB, labels Labels, q Query) (paging.Page[SearchHit], error) {
	var none paging.Page[SearchHit]
	p, ok := phrase.Parse(q.Phrase)
	if !ok {
		return none, apierr.Invalid("the phrase has no word or number to look for")
	}
	var hits []SearchHit
	for len(hits) < q.Limit {
		batch, err := candidates(ctx, db, p, q)
		if err != nil {
			return none, fmt.Errorf("search: %w", err)
		}
		confirmed, err := confirmAll(ctx, labels, p, batch)
		if err != nil {
			return none, err
		}
		if hits = append(hits, confirmed...); len(batch) < q.Limit {
			break
		}
		q.After = batch[len(batch)-1].SetID
	}
	return paging.Of(hits[:min(len(hits), q.Limit)], q.Limit, func(hit SearchHit) string { return hit.SetID }), nil
}

func confirmAll(ctx context.Context, labels Labels, p phrase.Phrase, batch []candidate) ([]SearchHit, error) {
	hits := make([]SearchHit, len(batch))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	for i, c := range batch {
		group.Go(func() (err error) {
			hits[i], err = confirm(ctx, labels, p, c)
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(hits, func(hit SearchHit) bool { return len(hit.Sections) == 0 }), err
}

func confirm(ctx context.Context, labels Labels, p phrase.Phrase, c candidate) (SearchHit, error) {
	last := len(c.Versions) - 1
	label, err := labels.Label(ctx, c.SetID, c.Versions[last])
	if err != nil {
		return SearchHit{}, err
	}
	hit := SearchHit{
		SetID: label.SetID, DrugName: label.DrugName, Labeler: label.Labeler, Version: label.Version, EffectiveDate: label.EffectiveDate,
		Retired: c.Retired, FirstVersion: label.Version, FirstDate: label.EffectiveDate, Sections: holding(label, p),
	}
	if len(hit.Sections) == 0 {
		return hit, nil
	}
	// Every version is read, since a phrase may have gone and come back.
	for _, version := range slices.Backward(c.Versions[:last]) {
		older, err := labels.LabelBy(ctx, c.SetID, version, label.Renderer)
		if err != nil {
			return hit, err
		}
		for _, then := range holding(older, p) {
			hit.FirstVersion, hit.FirstDate = version, older.EffectiveDate
			for i, now := range hit.Sections {
				if now.Kind == then.Kind && now.TopLOINCCode == then.TopLOINCCode {
					hit.Sections[i].FirstVersion = version
				}
			}
		}
	}
	if i := slices.Index(c.Versions, hit.FirstVersion); i > 0 {
		hit.AbsentVersion = c.Versions[i-1]
	}
	return hit, nil
}

func holding(label *spl.Label, p phrase.Phrase) (found []SearchSection) {
	for i := range label.Sections {
		s := &label.Sections[i]
		borders := make([]int, len(s.Units))
		for u, unit := range s.Units {
			borders[u] = unit.Start
		}
		spans := p.Find(s.Text, borders)
		section := SearchSection{
			SectionID: s.ID, Kind: s.Kind, TopLOINCCode: s.TopLOINCCode, Path: s.Path, FirstVersion: label.Version,
			Matches: len(spans) + len(p.Find(s.Title, nil)),
		}
		if len(spans) > 0 {
			section.Start, section.End = widen(s.Units, spans[0])
			section.Text = s.Text[section.Start:section.End]
		}
		if section.Matches > 0 {
			found = append(found, section)
		}
	}
	return found
}

func widen(units []spl.Unit, span phrase.Span) (start, end int) {
	start, end = span.Start, span.End
	for _, unit := range units {
		if unit.Start < span.End && unit.End > span.Start {
			start, end = min(start, unit.Start), max(end, unit.End)
		}
	}
	return start, end
}

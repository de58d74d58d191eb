package watchlist

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// ItemCoverage says how far polling has covered one item.
type ItemCoverage struct {
	WatchItem
	Since   string            `json:"since,omitempty" doc:"the first publication day for which DailyMed was searched; absent if there is no limit"`
	Through string            `json:"through,omitempty" doc:"the last such day; absent if it was never searched for this item"`
	Labels  []poll.LabelCheck `json:"labels" doc:"the loaded labels that it matches"`
	Lacking []string          `json:"lacking,omitempty" doc:"its sets, and those that its search found, of which a listed version is not fetched"`
}

// Coverage returns that of each item of a watchlist. It is never nil.
func Coverage(ctx context.Context, db postgres.DB, name string) ([]ItemCoverage, error) {
	_, items, err := itemsOf(ctx, db, name)
	if err != nil {
		return nil, err
	}
	return Cover(ctx, db, items)
}

// Cover returns the coverage of any items.
func Cover(ctx context.Context, db postgres.DB, items []WatchItem) ([]ItemCoverage, error) {
	sets, err := resolve(ctx, db, items)
	if err != nil {
		return nil, err
	}
	checks, err := poll.Checks(ctx, db, union(sets))
	if err != nil {
		return nil, fmt.Errorf("find when the watched labels were checked: %w", err)
	}
	searched, err := poll.Searches(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("find what was polled: %w", err)
	}
	lacks, err := poll.Lacks(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("find what is not fetched: %w", err)
	}
	all := []ItemCoverage{}
	for i, item := range items {
		c := ItemCoverage{WatchItem: item, Labels: []poll.LabelCheck{}}
		for _, setID := range union(sets[i : i+1]) {
			if check, loaded := checks[setID]; loaded {
				c.Labels = append(c.Labels, check)
			}
		}
		var t Targets
		if err := t.add(ctx, db, item); err != nil {
			return nil, err
		}
		scopes := t.scopes()
		c.Since, c.Through = searched.Days(scopes)
		for _, lack := range lacks {
			if slices.Contains(sets[i], lack.SetID) || slices.ContainsFunc(scopes, func(s poll.Scope) bool { return slices.Contains(lack.Scopes, s.Name) }) {
				c.Lacking = append(c.Lacking, lack.SetID)
			}
		}
		// A code names its labels, so any poll that met them has covered it.
		if oldest, never := c.Checked(); c.Through == "" && (item.Kind == SetID || item.Kind == NDC) && never == 0 && !oldest.IsZero() {
			c.Through = oldest.Format(time.DateOnly)
		}
		all = append(all, c)
	}
	return all, nil
}

func (t Targets) scopes() (scopes []poll.Scope) {
	for kind, values := range map[string][]string{poll.ByDrug: t.Drugs, poll.ByLabeler: t.Labelers, poll.ByNDC: t.NDCs, poll.BySet: t.SetIDs} {
		for _, value := range values {
			scopes = append(scopes, poll.Scopes(kind, value)...)
		}
	}
	return scopes
}

// Checked returns the oldest of its labels' last checks, and how many of them DailyMed was never seen to list.
func (c ItemCoverage) Checked() (oldest time.Time, never int) {
	for _, label := range c.Labels {
		switch {
		case label.CheckedAt == nil || label.State == poll.NeverListed:
			never++
		case label.State != poll.Removed && (oldest.IsZero() || label.CheckedAt.Before(oldest)):
			oldest = label.CheckedAt.UTC()
		}
	}
	return oldest, never
}

// State describes the coverage in one line, for people.
func (c ItemCoverage) State() string {
	parts := []string{"never polled"}
	switch {
	case c.Since != "":
		parts[0] = "polled for " + c.Since + " to " + c.Through
	case c.Through != "":
		parts[0] = "polled up to " + c.Through
	}
	oldest, never := c.Checked()
	if len(c.Labels) == 0 {
		parts = slices.Insert(parts, 0, "matches no loaded label")
	}
	if !oldest.IsZero() {
		parts = append(parts, fmt.Sprintf("labels checked on or after %s: %d", oldest.Format(time.DateOnly), len(c.Labels)-never))
	}
	if never > 0 {
		parts = append(parts, fmt.Sprintf("labels never seen on DailyMed: %d", never))
	}
	if len(c.Lacking) > 0 {
		parts = append(parts, fmt.Sprintf("labels with a version that is listed and not fetched: %d", len(c.Lacking)))
	}
	return strings.Join(parts, "; ")
}

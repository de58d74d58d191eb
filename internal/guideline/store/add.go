package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// maxEvent keeps a change within what a broker takes.
const maxEvent = 512 << 10

// Added is the outcome of adding a copy.
type Added struct {
	Edition
	New bool `json:"new" doc:"false if the same bytes were added before"`
}

// Add stores a copy. If it replaces the current edition, the change is announced and lookups are recalled.
func (s Editions) Add(ctx context.Context, source []byte) (added Added, err error) {
	parsed, err := edition.Read(source)
	if err != nil {
		return added, apierr.Invalid("%w", err)
	}
	err = topics.InTx(ctx, s.Pool, func(tx *topics.Tx) error {
		if _, err := tx.Exec(ctx, `LOCK TABLE guideline_editions IN EXCLUSIVE MODE`); err != nil {
			return err
		}
		known, err := list(ctx, tx, 0)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(known, func(e Edition) bool { return e.SourceSHA256 == parsed.SHA256 }); i >= 0 {
			added.Edition = known[i]
			return nil
		}
		if err := insert(ctx, tx, known, parsed, source); err != nil {
			return err
		}
		stored, err := list(ctx, tx, len(known)+1)
		if err == nil {
			added = Added{stored[0], true}
		}
		return err
	})
	return added, err
}

func insert(ctx context.Context, tx *topics.Tx, known []Edition, parsed *edition.Edition, source []byte) error {
	e := Edition{Version: len(known) + 1, SetID: strings.ToLower(cmp.Or(parsed.Code, "guideline")), Current: true, parsed: parsed}
	if i := slices.IndexFunc(known, func(e Edition) bool { return e.Current }); i >= 0 {
		current := known[i]
		if code := current.parsed.Code; code != "" && parsed.Code != "" && code != parsed.Code {
			return apierr.Conflict("this is %s, and %s is loaded: a database holds one guideline; give this one its own --data", parsed.Code, code)
		}
		if e.SetID, e.Current = current.SetID, parsed.Supersedes(current.parsed); e.Current {
			e.Change = changeBetween(current, e)
		}
	}
	text, err := json.Marshal(parsed)
	if err != nil {
		return err
	}
	change, err := json.Marshal(e.Change)
	if err != nil {
		return err
	}
	if _, err = tx.Exec(ctx, `UPDATE guideline_editions SET is_current = false WHERE is_current AND $1`, e.Current); err == nil {
		_, err = tx.Exec(ctx, `
			INSERT INTO guideline_editions (version, set_id, sha256, source, parsed, dated, is_current, change) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			e.Version, e.SetID, parsed.SHA256, source, text, parsed.Date, e.Current, change)
	}
	if err != nil {
		return fmt.Errorf("store the edition: %w", err)
	}
	err = audit.Record(ctx, tx, audit.Entry{Kind: "guideline.added", Subject: e.SetID, Detail: map[string]any{
		"version": e.Version, "date": parsed.Date, "source_sha256": parsed.SHA256, "current": e.Current,
	}})
	if err != nil || e.Change == nil {
		return err
	}
	return announce(ctx, tx, *e.Change, len(change) > maxEvent)
}

func changeBetween(from, to Edition) *schemas.Change {
	c := &schemas.Change{
		ID: fmt.Sprintf("%s_v%d_v%d", to.SetID, from.Version, to.Version), Event: schemas.EventChanged, SetID: to.SetID, DrugName: to.parsed.Name(),
		FromVersion: from.Version, ToVersion: to.Version, FromDate: from.Date, ToDate: to.parsed.Date, Category: schemas.CategoryNone,
		Sections: edition.Diff(from.parsed, to.parsed), Href: "/v1/guideline/editions", DetectedAt: time.Now().UTC().Truncate(time.Millisecond), Alerted: true,
	}
	counts := map[string]int{}
	for _, s := range c.Sections {
		if counts[s.Kind]++; s.Severity > c.Severity {
			c.Category, c.Severity = s.Category, s.Severity
		}
	}
	c.Importance, c.Headlines = news.ByCategory(c.Category), []schemas.Headline{}
	c.Summary = fmt.Sprintf("Guideline %s: %d added, %d removed, %d modified, %d renumbered", c.DrugName,
		counts[schemas.KindAdded], counts[schemas.KindRemoved], counts[schemas.KindModified], counts[schemas.KindMoved])
	return c
}

func announce(ctx context.Context, tx *topics.Tx, change schemas.Change, tooLarge bool) error {
	if tooLarge {
		change.Sections, change.Truncated = []schemas.SectionChange{}, true
	}
	err := topics.LabelChanged.Publish(tx, topics.Message[schemas.Change]{
		ID: event.ID("change", change.ID), Key: change.SetID, Type: "label." + change.Event, Value: change,
	})
	if err != nil {
		return err
	}
	return recall.Outdate(ctx, tx, recall.Cause{Kind: schemas.EventChanged, SetID: change.SetID, ChangeID: change.ID})
}

package store

import (
	"cmp"
	"context"
	"time"

	"github.com/labelwire/labelwire/internal/change/digest"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/change/wording"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Choice is a filter as users give it. An empty field limits nothing, or leaves the limit to the watchlist.
type Choice struct{ Since, Until, SetID, Watchlist, Category, Review, Importance, Assignee string }

// Filter looks up what the choice names. The scope is that of its watchlist, if it has one.
func (c Choice) Filter(ctx context.Context, db postgres.DB) (f Filter, scope watchlist.Scope, err error) {
	f = Filter{Since: c.Since, Until: c.Until, Category: c.Category, Importance: c.Importance, Review: c.Review}
	if c.Until != "" && c.Until < c.Since {
		return f, scope, apierr.Invalid("the period ends on %s, before it starts on %s", c.Until, c.Since)
	}
	if f.Assignee, err = Person(ctx, c.Assignee); err != nil {
		return f, scope, err
	}
	if c.SetID != "" {
		setID, err := labelstore.FullID(ctx, db, c.SetID)
		if err != nil {
			return f, scope, err
		}
		f.SetIDs = []string{setID}
	}
	if c.Watchlist == "" {
		return f, scope, nil
	}
	if scope, err = watchlist.Open(ctx, db, c.Watchlist); err != nil {
		return f, scope, err
	}
	scope = scope.From(c.Category, c.Importance)
	f.Category, f.Importance, f.Keep = scope.Category, scope.Importance, scope.Wants
	if f.SetIDs == nil {
		f.SetIDs = scope.SetIDs
	}
	return f, scope, nil
}

// Part asks for only some of a digest's changes. Its zero value asks for all.
type Part struct {
	Limit  int    `query:"limit" minimum:"0" maximum:"1000" doc:"take only so many changes; all by default"`
	First  string `query:"first" enum:"severity,importance" doc:"with a limit, whether to take the most severe, which is the default, or the most important"`
	Cursor string `query:"cursor" maxLength:"500" doc:"with a limit, the next value of the part before"`
}

// digestDays is the period of a digest that names no day.
const digestDays = 7

// Digest reports the chosen changes, with how they were chosen and how far polling covers the chosen labels.
func (c Choice) Digest(ctx context.Context, db postgres.DB, part Part, now time.Time) (d digest.Digest, err error) {
	if now = now.UTC(); c.Since == "" && c.Until == "" {
		c.Since = now.AddDate(0, 0, 1-digestDays).Format(time.DateOnly)
	}
	f, scope, err := c.Filter(ctx, db)
	if err != nil {
		return d, err
	}
	if f.Cursor, f.Limit = part.Cursor, part.Limit; part.First == "importance" {
		f.Order = newsFirst
	}
	if d, err = Digest(ctx, db, f); err != nil {
		return d, err
	}
	d.Since, d.Until, d.MadeAt = c.Since, cmp.Or(c.Until, max(c.Since, now.Format(time.DateOnly))), now.Truncate(time.Second)
	for _, filter := range [][2]string{
		{"Watchlist", c.Watchlist}, {"Label", c.SetID}, {"Lowest category", f.Category}, {"Lowest importance", f.Importance},
		{"Review", wording.Decision(c.Review)}, {"Assigned to", f.Assignee}, {"The list takes only changes", scope.Limits()},
	} {
		if filter[1] != "" {
			d.Filters = append(d.Filters, filter[0]+": "+filter[1])
		}
	}
	switch {
	case c.SetID != "":
		d.Items, err = watchlist.Cover(ctx, db, []watchlist.WatchItem{{Kind: watchlist.SetID, Value: f.SetIDs[0]}})
	case c.Watchlist != "":
		d.Items, err = watchlist.Coverage(ctx, db, c.Watchlist)
	}
	return d, err
}

package digest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// report is a digest in the arrangement that all formats share.
type report struct {
	Digest
	Entries []entry
	Rows    []row
}

type entry struct {
	EditGroup
	Number int
	Rows   []row
}

type row struct {
	schemas.Change
	// Entries are the numbers of those that spell out its edits.
	Entries []int
}

func newReport(d Digest) report {
	r := report{Digest: d}
	place := map[string]int{}
	for i, change := range d.Changes {
		place[change.ID], r.Rows = i, append(r.Rows, row{Change: change})
	}
	for i, g := range d.Groups {
		e := entry{EditGroup: g, Number: i + 1}
		for _, id := range g.ChangeIDs {
			at := &r.Rows[place[id]]
			at.Entries, e.Rows = append(at.Entries, e.Number), append(e.Rows, *at)
		}
		r.Entries = append(r.Entries, e)
	}
	return r
}

func (r report) Title() string {
	if r.Since == "" {
		return "Label changes up to " + r.Until
	}
	return "Label changes, " + r.Since + " to " + r.Until
}

// Cautions are the reasons why the digest may not be the whole story.
func (d Digest) Cautions() (cautions []string) {
	c := d.Coverage
	if len(c.Scopes) == 0 {
		cautions = append(cautions, "DailyMed was never polled, so this covers only the files that were ingested.")
	}
	short := 0
	for _, scope := range c.Scopes {
		// DailyMed's day ends after UTC's, so a poll that reaches yesterday is up to date.
		if scope.Through < min(d.Until, d.MadeAt.UTC().AddDate(0, 0, -1).Format(time.DateOnly)) || scope.Since > d.Since {
			short++
		}
	}
	for _, count := range []struct {
		n    int
		what string
	}{
		{short, "Polled scopes that do not cover the whole period"},
		{c.GapCount, "Versions that DailyMed lists and would not give"},
		{c.Waiting, "Versions listed and not yet fetched"},
		{c.Missing, "Labels found gone once, which the next poll confirms or clears"},
		{d.Backlog.Waiting, "Documents not yet compared"},
		{d.Backlog.Failed, "Documents that could not be read or compared (see the dead letters)"},
	} {
		if count.n > 0 {
			cautions = append(cautions, fmt.Sprintf("%s: %d.", count.what, count.n))
		}
	}
	return cautions
}

func (e entry) Heading() string {
	var names []string
	for _, r := range e.Rows {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, r.DrugName) }) {
			names = append(names, r.DrugName)
		}
	}
	const most = 3
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(e.Rows) == 1 {
		return names[0] + ", " + e.Rows[0].Labeler
	}
	return strings.Join(names, ", ") + ": " + wording.SameEdits(len(e.Rows))
}

func (r row) URL() string {
	if r.ToVersion > 0 {
		return (&spl.Label{SetID: r.SetID, Version: r.ToVersion}).URL()
	}
	if r.SuccessorSetID != "" {
		return spl.URL(r.SuccessorSetID)
	}
	return spl.URL(r.SetID)
}

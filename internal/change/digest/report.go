package digest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// report is a digest in the arrangement that all formats share.
type report struct {
	Digest
	Entries []entry
	Rows    []row
	place   map[string]int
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
	r := report{Digest: d, place: map[string]int{}}
	for i, change := range d.Changes {
		r.place[change.ID], r.Rows = i, append(r.Rows, row{Change: change})
	}
	for i, g := range d.Groups {
		e := entry{EditGroup: g, Number: i + 1}
		for _, id := range g.ChangeIDs {
			at := &r.Rows[r.place[id]]
			at.Entries, e.Rows = append(at.Entries, e.Number), append(e.Rows, *at)
		}
		r.Entries = append(r.Entries, e)
	}
	return r
}

// NewsRows returns those of the major changes.
func (r report) NewsRows() (rows []row) {
	for _, change := range r.News() {
		rows = append(rows, r.Rows[r.place[change.ID]])
	}
	return rows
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

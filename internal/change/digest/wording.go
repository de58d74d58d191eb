package digest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// report is a digest in the words that all formats share.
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

func (r report) Made() string { return r.MadeAt.UTC().Format("2006-01-02 15:04") + " UTC" }

// Tally counts the changes by category, in a sentence.
func (d Digest) Tally() string {
	if len(d.Changes) == 0 {
		return "No change was recorded."
	}
	counts, unreviewed := map[string]int{}, 0
	for _, change := range d.Changes {
		counts[change.Category]++
		if len(change.Reviews) == 0 {
			unreviewed++
		}
	}
	var parts []string
	for _, category := range slices.Backward(schemas.CategoriesFrom("")) {
		if counts[category] > 0 {
			parts = append(parts, fmt.Sprint(counts[category], " ", strings.Replace(category, schemas.CategoryNone, "with no difference", 1)))
		}
	}
	return fmt.Sprintf("%s: %s. Not yet reviewed: %d.", counted(len(d.Changes), "change"), strings.Join(parts, ", "), unreviewed)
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
		{d.Backlog.Failed, "Documents that could not be read or compared (labelwire dlq list)"},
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
	return fmt.Sprintf("%s: the same edits in %d labels", strings.Join(names, ", "), len(e.Rows))
}

func (r row) Step() string {
	switch {
	case r.Event == schemas.EventChanged:
		return fmt.Sprintf("v%d to v%d", r.FromVersion, r.ToVersion)
	case r.Event == schemas.EventAdded && r.FromVersion == 0:
		return fmt.Sprintf("new, v%d", r.ToVersion)
	case r.Event == schemas.EventAdded:
		return "listed again"
	}
	return r.Event
}

func (r row) Remarks() string {
	remarks := strings.TrimSuffix(r.Summary, ".")
	if r.Undeclared {
		remarks += ". Not declared in Recent Major Changes"
	}
	if r.NotCompared > 0 {
		remarks += ". " + counted(r.NotCompared, "image") + " not compared"
	}
	return remarks
}

func (r row) Review() string {
	if len(r.Reviews) == 0 {
		return "not reviewed"
	}
	last := r.Reviews[len(r.Reviews)-1]
	return fmt.Sprintf("%s (%s, %s)", strings.ReplaceAll(last.Decision, "_", " "), last.Reviewer, last.Timestamp.Format(time.DateOnly))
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

func sectionName(s schemas.SectionChange) string { return redline.SectionName(s.Path, s.Highlight) }

func sectionRemarks(s schemas.SectionChange) (remarks []string) {
	if s.Kind == schemas.KindAdded || s.Kind == schemas.KindRemoved {
		remarks = append(remarks, "section "+s.Kind)
	}
	if s.Undeclared {
		remarks = append(remarks, "not declared in Recent Major Changes")
	}
	return remarks
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

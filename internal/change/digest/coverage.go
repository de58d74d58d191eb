package digest

import (
	"fmt"
	"time"
)

// LeftOut counts the changes of the chosen labels that the filters leave out. Each is counted once.
type LeftOut struct {
	Category   int  `json:"by_category"`
	Importance int  `json:"by_importance"`
	Assignee   int  `json:"by_assignee"`
	Review     int  `json:"by_review"`
	Earlier    int  `json:"earlier_unreviewed" doc:"before the period, and not reviewed; a watchlist's sections and terms are not applied"`
	AtLeast    bool `json:"at_least,omitempty" doc:"with a limit, counting stops early if there are thousands"`
}

type count struct {
	n    int
	what string
}

func say(counts ...count) (lines []string) {
	for _, c := range counts {
		if c.n > 0 {
			lines = append(lines, fmt.Sprintf("%s: %d.", c.what, c.n))
		}
	}
	return lines
}

// Choice says how the changes were chosen, and what that left out.
func (d Digest) Choice() (lines []string) {
	for _, filter := range d.Filters {
		lines = append(lines, filter+".")
	}
	n := d.LeftOut
	lines = append(lines, say(count{n.Category, "Left out for their category"}, count{n.Importance, "Left out as less important"},
		count{n.Assignee, "Left out as not assigned to that name"}, count{n.Review, "Left out by the review filter"},
		count{n.Earlier, "Not reviewed, from before this period"})...)
	if n.AtLeast {
		lines = append(lines, "There are too many changes to count all that is left out here: an export counts them.")
	}
	return lines
}

// Cautions are the reasons why the digest may not be the whole story.
func (d Digest) Cautions() (cautions []string) {
	c := d.Coverage
	switch {
	case len(c.Scopes) == 0:
		cautions = []string{"DailyMed was never polled, so this covers only the files that were ingested."}
	case d.Items == nil:
		cautions = d.scopeCautions()
	}
	if d.Items != nil {
		cautions = append(cautions, d.itemCautions()...)
	}
	return append(cautions, say(
		count{c.GapCount, "Versions that DailyMed lists and would not give"},
		count{len(c.Acknowledged), "Acknowledged gaps"},
		count{c.Waiting, "Versions listed and not yet fetched"},
		count{c.Missing, "Labels found gone once, which the next poll confirms or clears"},
		count{d.Backlog.Waiting, "Documents not yet compared"},
		count{d.Backlog.Failed, "Documents that could not be read or compared (see the dead letters)"},
	)...)
}

// lastDay is the one that polls must reach. DailyMed's day ends after UTC's, so a poll that reaches yesterday is up to date.
func (d Digest) lastDay() string {
	return min(d.Until, d.MadeAt.UTC().AddDate(0, 0, -1).Format(time.DateOnly))
}

func (d Digest) scopeCautions() []string {
	short := 0
	for _, scope := range d.Coverage.Scopes {
		if scope.Through < d.lastDay() || scope.Since > d.Since {
			short++
		}
	}
	return say(count{short, "Polled scopes that do not cover the whole period"}, count{d.Coverage.Unchecked, "Loaded labels that no poll has checked"})
}

func (d Digest) itemCautions() []string {
	if len(d.Items) == 0 {
		return []string{"The watchlist has no item."}
	}
	var unmatched, never, short, unchecked int
	for _, item := range d.Items {
		if len(item.Labels) == 0 {
			unmatched++
		}
		switch oldest, unseen := item.Checked(); {
		case item.Through == "":
			never++
		case item.Through < d.lastDay() || item.Since > d.Since:
			short++
		case unseen > 0 || !oldest.IsZero() && oldest.Format(time.DateOnly) < d.lastDay():
			unchecked++
		}
	}
	return say(count{never, "Watched items that were never polled"}, count{short, "Watched items that polls do not cover for the whole period"},
		count{unchecked, "Watched items with a label that polls have not seen lately, or ever"}, count{unmatched, "Watched items that match no loaded label"})
}

// AllCovered is what may be said if there is no caution.
func (d Digest) AllCovered() string {
	if d.Items != nil {
		return "Polls cover every watched item for the period, and there are no gaps."
	}
	return "Every polled scope covers the period, and there are no gaps. Labels outside those scopes are not watched."
}

// CoverageLines says what was checked, item by item or else scope by scope, and names each gap.
func (d Digest) CoverageLines() []string {
	lines := d.Cautions()
	if len(lines) == 0 {
		lines = []string{d.AllCovered()}
	}
	for _, item := range d.Items {
		lines = append(lines, item.Value+": "+item.State()+".")
	}
	for _, scope := range d.Coverage.Scopes {
		if d.Items == nil || scope.LastError != "" {
			lines = append(lines, fmt.Sprintf("Checked %s. Polls in the period: %d good, %d failed.", scope, scope.Good, scope.Failed))
		}
	}
	for _, gap := range d.Coverage.AllGaps() {
		lines = append(lines, "Gap: "+gap.String())
	}
	return lines
}

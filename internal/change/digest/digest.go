// Package digest gathers a period's changes into one report, in which an edit that many labels made stands once.
package digest

import (
	"slices"
	"time"

	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/schemas"
)

// Digest is a period's changes, and what was checked to find them.
type Digest struct {
	Since    string                   `json:"since,omitempty"`
	Until    string                   `json:"until"`
	Filters  []string                 `json:"filters,omitempty" doc:"how the changes were chosen, besides by date"`
	MadeAt   time.Time                `json:"made_at"`
	Groups   []EditGroup              `json:"groups" doc:"most severe first"`
	Changes  []schemas.Change         `json:"changes" doc:"all of them, without sections, most severe first"`
	Coverage poll.PollCoverage        `json:"coverage"`
	Items    []watchlist.ItemCoverage `json:"items,omitzero" doc:"for a watchlist or one label, the coverage of each item"`
	LeftOut  LeftOut                  `json:"left_out"`
	// Backlog is what may yet add changes to the period.
	Backlog DigestBacklog `json:"backlog"`
	Next    string        `json:"next,omitempty" doc:"with a limit, the cursor of the less severe changes that are left out"`
}

// DigestBacklog counts the documents that arrived and have not been compared.
type DigestBacklog struct {
	Waiting int `json:"waiting"`
	Failed  int `json:"failed" doc:"dead letters"`
}

// News returns the major changes, those with the gravest kind of headline first.
func (d Digest) News() []schemas.Change {
	major := slices.DeleteFunc(slices.Clone(d.Changes), func(c schemas.Change) bool { return c.Importance != schemas.ImportanceMajor })
	slices.SortStableFunc(major, func(a, b schemas.Change) int { return news.Gravity(b.Headlines) - news.Gravity(a.Headlines) })
	return major
}

// Title names the period.
func (d Digest) Title() string {
	switch d.Since {
	case "":
		return "Label changes up to " + d.Until
	case d.Until:
		return "Label changes, " + d.Until
	}
	return "Label changes, " + d.Since + " to " + d.Until
}

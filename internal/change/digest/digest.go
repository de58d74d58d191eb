// Package digest gathers a period's changes into one report, in which an edit that many labels made stands once.
package digest

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/schemas"
)

// Digest is a period's changes, and what was checked to find them.
type Digest struct {
	Since    string            `json:"since,omitempty"`
	Until    string            `json:"until"`
	Filters  []string          `json:"filters,omitempty" doc:"how the changes were chosen, besides by date"`
	MadeAt   time.Time         `json:"made_at"`
	Groups   []EditGroup       `json:"groups" doc:"most severe first"`
	Changes  []schemas.Change  `json:"changes" doc:"all of them, without sections, most severe first"`
	Coverage poll.PollCoverage `json:"coverage"`
	// Backlog is what may yet add changes to the period.
	Backlog DigestBacklog `json:"backlog"`
	Next    string        `json:"next,omitempty" doc:"with a limit, the cursor of the less severe changes that are left out"`
}

// DigestBacklog counts the documents that arrived and have not been compared.
type DigestBacklog struct {
	Waiting int `json:"waiting"`
	Failed  int `json:"failed" doc:"dead letters"`
}

// EditGroup is the edits that exactly these changes made. A change that shares only some edits is in several groups.
type EditGroup struct {
	Category  string                  `json:"category" enum:"safety,use,other,packaging,editorial,none"`
	Severity  int                     `json:"severity"`
	ChangeIDs []string                `json:"change_ids"`
	Sections  []schemas.SectionChange `json:"sections" doc:"in the words of the first change; empty for a label that came or went"`
}

// Builder keeps each distinct edit once, so that its memory does not grow with the number of labelers.
type Builder struct {
	lowest     int
	changes    []schemas.Change
	edits      map[editKey]*sharedEdit
	order      []*sharedEdit
	spelledOut []bool // by change
}

// editKey tells a sentence in a boxed warning from the same in the text, and its second use from its first.
type editKey struct {
	words     string
	severity  int
	highlight bool
	repeat    int
}

type sharedEdit struct {
	edit    schemas.Edit
	section *schemas.SectionChange // without edits
	changes []int                  // indexes in Builder.changes
}

// NewBuilder starts a digest that spells out the edits of a category and above. By default, that is those of substance.
func NewBuilder(lowest string) *Builder {
	return &Builder{lowest: schemas.CategoryRank(cmp.Or(lowest, schemas.CategoryOther)), edits: map[editKey]*sharedEdit{}}
}

// Add takes in a whole change.
func (b *Builder) Add(change schemas.Change) {
	seen := map[editKey]int{}
	for _, section := range change.Sections {
		edits := section.Edits
		section.Edits = nil
		for _, e := range edits {
			if schemas.CategoryRank(e.Category) < b.lowest {
				continue
			}
			key := editKey{words: cmp.Or(e.Fingerprint, e.Old+"\x00"+e.New), severity: e.Severity, highlight: section.Highlight}
			if e.NotCompared {
				key.words += change.ID // equal file names do not make equal pictures
			}
			seen[key]++
			key.repeat = seen[key]
			if b.edits[key] == nil {
				b.edits[key] = &sharedEdit{edit: e, section: &section}
				b.order = append(b.order, b.edits[key])
			}
			b.edits[key].changes = append(b.edits[key].changes, len(b.changes))
		}
	}
	change.Sections, change.Truncated = []schemas.SectionChange{}, len(change.Sections) > 0
	b.changes, b.spelledOut = append(b.changes, change), append(b.spelledOut, len(seen) > 0)
}

// Digest returns the changes and their groups. The caller describes the period.
func (b *Builder) Digest() Digest {
	d := Digest{Groups: b.groups(), Changes: append([]schemas.Change{}, b.changes...)}
	slices.SortStableFunc(d.Changes, func(x, y schemas.Change) int { return y.Severity - x.Severity })
	slices.SortStableFunc(d.Groups, func(x, y EditGroup) int {
		return cmp.Or(y.Severity-x.Severity, len(y.ChangeIDs)-len(x.ChangeIDs))
	})
	return d
}

func (b *Builder) groups() []EditGroup {
	groups := []EditGroup{}
	byChanges := map[string]int{}
	lastSection := map[int]*schemas.SectionChange{}
	for _, shared := range b.order {
		changes := fmt.Sprint(shared.changes)
		at, known := byChanges[changes]
		if !known {
			at, byChanges[changes] = len(groups), len(groups)
			groups = append(groups, EditGroup{})
			for _, i := range shared.changes {
				groups[at].ChangeIDs = append(groups[at].ChangeIDs, b.changes[i].ID)
			}
		}
		g := &groups[at]
		if lastSection[at] != shared.section {
			lastSection[at], g.Sections = shared.section, append(g.Sections, *shared.section)
			// Whether an edit was declared differs from label to label, and each change says it for itself.
			s := &g.Sections[len(g.Sections)-1]
			s.Severity, s.Undeclared = 0, s.Undeclared && len(shared.changes) == 1
		}
		g.add(shared.edit)
	}
	for i := range groups {
		slices.SortStableFunc(groups[i].Sections, func(x, y schemas.SectionChange) int { return y.Severity - x.Severity })
	}
	for i, change := range b.changes {
		if change.Event != schemas.EventChanged && !b.spelledOut[i] {
			groups = append(groups, EditGroup{change.Category, change.Severity, []string{change.ID}, []schemas.SectionChange{}})
		}
	}
	return groups
}

// add appends an edit to the last section. Both are graded by the edits that they hold here, not in the whole change.
func (g *EditGroup) add(e schemas.Edit) {
	s := &g.Sections[len(g.Sections)-1]
	s.Edits = append(s.Edits, e)
	if e.Severity > s.Severity {
		s.Category, s.Severity = e.Category, e.Severity
	}
	if e.Severity > g.Severity {
		g.Category, g.Severity = e.Category, e.Severity
	}
}

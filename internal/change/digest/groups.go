package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/schemas"
)

// EditGroup is the edits that exactly these changes made. A change that shares only some edits is in several groups.
type EditGroup struct {
	Category    string                  `json:"category" enum:"safety,use,other,packaging,editorial,none"`
	Severity    int                     `json:"severity"`
	ChangeIDs   []string                `json:"change_ids"`
	Sections    []schemas.SectionChange `json:"sections" doc:"in the words of the first change; empty for a label that came or went"`
	Headlines   []schemas.Headline      `json:"headlines,omitempty" doc:"those that tell of these edits, in the change for which they matter most"`
	HeadlinesOf string                  `json:"headlines_of,omitempty" doc:"that change's id"`
}

// Builder keeps each distinct edit once, so that its memory does not grow with the number of labelers.
type Builder struct {
	lowest     int
	changes    []schemas.Change
	edits      map[editKey]*sharedEdit
	order      []*sharedEdit
	spelledOut []int // by change, how many edits
}

// editKey tells a sentence in a boxed warning from the same in the text, and its second use from its first.
type editKey struct {
	words     string
	severity  int
	highlight bool
	repeat    int
	drug      string
}

type sharedEdit struct {
	edit      schemas.Edit
	section   *schemas.SectionChange // without edits
	changes   []int                  // indexes in Builder.changes
	key       editKey
	headlines []headline
}

// headline gives the index of a change, and of one of its headlines.
type headline struct{ change, rank int }

// NewBuilder starts a digest that spells out the edits of a category and above. By default, that is those of substance.
func NewBuilder(lowest string) *Builder {
	return &Builder{lowest: schemas.CategoryRank(cmp.Or(lowest, schemas.CategoryOther)), edits: map[editKey]*sharedEdit{}}
}

// Add takes in a whole change.
func (b *Builder) Add(change schemas.Change) {
	seen, told, spelledOut := map[editKey]int{}, map[int]bool{}, 0
	drug := strings.ToLower(cmp.Or(change.GenericName, change.DrugName))
	for _, section := range change.Sections {
		edits := section.Edits
		section.Edits = nil
		for _, e := range edits {
			if schemas.CategoryRank(e.Category) < b.lowest {
				continue
			}
			key := editKey{words: cmp.Or(e.Fingerprint, e.Old+"\x00"+e.New), severity: e.Severity, highlight: section.Highlight, drug: drug}
			if e.NotCompared {
				key.words += change.ID // equal file names do not make equal pictures
			}
			seen[key]++
			key.repeat = seen[key]
			if b.edits[key] == nil {
				b.edits[key] = &sharedEdit{edit: e, section: &section, key: key}
				b.order = append(b.order, b.edits[key])
			}
			shared := b.edits[key]
			shared.changes, spelledOut = append(shared.changes, len(b.changes)), spelledOut+1
			for i, h := range change.Headlines {
				if !told[i] && h.Path == section.Path && h.Highlight == section.Highlight && strings.Contains(e.New+"\x00"+e.Old, h.Text) {
					told[i], shared.headlines = true, append(shared.headlines, headline{len(b.changes), i})
				}
			}
		}
	}
	change.Sections, change.Truncated = []schemas.SectionChange{}, len(change.Sections) > 0
	b.changes, b.spelledOut = append(b.changes, change), append(b.spelledOut, spelledOut)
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

// acrossDrugs joins the edits that labels of different drugs share, where they share enough for a change to a whole
// class. Any two labels may add the same stock sentence.
func (b *Builder) acrossDrugs() (edits []*sharedEdit) {
	const enough = 10
	joined := map[editKey]*sharedEdit{}
	anyDrug := func(e *sharedEdit) editKey { key := e.key; key.drug = ""; return key }
	for _, e := range b.order {
		all := joined[anyDrug(e)]
		if all == nil {
			joined[anyDrug(e)] = new(*e)
			continue
		}
		all.changes = slices.Sorted(slices.Values(slices.Concat(all.changes, e.changes)))
		all.headlines = slices.Concat(all.headlines, e.headlines)
	}
	inCommon := map[string]int{}
	for _, all := range joined {
		inCommon[fmt.Sprint(all.changes)]++
	}
	for _, e := range b.order {
		all := joined[anyDrug(e)]
		n := inCommon[fmt.Sprint(all.changes)]
		switch {
		case n < enough && (n < 2 || slices.ContainsFunc(all.changes, func(i int) bool { return b.spelledOut[i] > 4*n })):
			edits = append(edits, e)
		case all.key == e.key:
			edits = append(edits, all)
		}
	}
	return edits
}

func (b *Builder) groups() []EditGroup {
	groups := []EditGroup{}
	byChanges := map[string]int{}
	lastSection := map[int]*schemas.SectionChange{}
	headlines := map[int][]headline{}
	for _, shared := range b.acrossDrugs() {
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
		headlines[at] = append(headlines[at], shared.headlines...)
	}
	for i := range groups {
		b.lead(&groups[i], headlines[i])
		slices.SortStableFunc(groups[i].Sections, func(x, y schemas.SectionChange) int { return y.Severity - x.Severity })
	}
	for i, change := range b.changes {
		if change.Event != schemas.EventChanged && b.spelledOut[i] == 0 {
			groups = append(groups, EditGroup{Category: change.Category, Severity: change.Severity, ChangeIDs: []string{change.ID}, Sections: []schemas.SectionChange{}})
		}
	}
	return groups
}

// lead gives a group one label's headlines, so that it never mixes the words of several.
func (b *Builder) lead(g *EditGroup, all []headline) {
	slices.SortFunc(all, func(x, y headline) int { return cmp.Or(x.rank-y.rank, x.change-y.change) })
	for _, h := range all {
		if change := b.changes[h.change]; h.change == all[0].change {
			g.Headlines, g.HeadlinesOf = append(g.Headlines, change.Headlines[h.rank]), change.ID
		}
	}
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

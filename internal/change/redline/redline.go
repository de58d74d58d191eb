// Package redline says what differs between two versions of a label, and how much it matters.
//
// Sections are aligned first (align.go), then their units are linked (match.go) by keys that leave out all that is
// editorial (tokens.go, version.go). Whatever has no link, or a link that changes its words or its context (context.go),
// is an edit, graded by where it stands (topic.go, grade.go). Every rule that lowers a grade must prove its case.
package redline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

type comparison struct {
	old, new           *version
	oldNames, newNames *masker
	converted          bool // to the Highlights format
	edits              map[*part][]placedEdit
}

// placedEdit sorts by the new version's order. What was removed comes after the last unit that stayed before it.
type placedEdit struct {
	schemas.Edit
	after, rank int
}

// Compare returns the change from one version to another. They may belong to different sets.
func Compare(old, new *spl.Label) schemas.Change {
	r := newReader(old, new)
	c := &comparison{
		old: newVersion(old, r), new: newVersion(new, r),
		oldNames: newMasker(old, r), newNames: newMasker(new, r),
		edits: map[*part][]placedEdit{},
	}
	c.converted = !c.old.highlights && c.new.highlights
	alignSections(c.old, c.new)
	matchUnits(c.old, c.new, c.converted)
	layTrails(c.old, c.new)
	c.collectEdits()

	change := schemas.Change{
		ID: ChangeID(new.SetID, old.Version, new.Version), Event: schemas.EventChanged,
		SetID: new.SetID, DrugName: new.DrugName, GenericName: new.GenericName, Labeler: new.Labeler,
		FromVersion: old.Version, ToVersion: new.Version, FromDate: old.EffectiveDate, ToDate: new.EffectiveDate,
		Category: schemas.CategoryNone, Sections: c.sections(),
	}
	for _, s := range change.Sections {
		if s.Severity > change.Severity {
			change.Category, change.Severity = s.Category, s.Severity
		}
		change.Undeclared = change.Undeclared || s.Undeclared
		for _, e := range s.Edits {
			if e.NotCompared {
				change.NotCompared++
			}
		}
	}
	change.Summary, change.Fingerprint = summarize(change), changeFingerprint(change)
	return change
}

func (c *comparison) collectEdits() {
	for _, b := range c.new.items {
		switch {
		case b.link == nil:
			c.add(b.part, b.order, 0, nil, []*item{b}, schemas.Edit{Kind: schemas.KindAdded}, c.gradeLone(b, false))
		case b.link.new[0] == b:
			c.addLink(b.link)
		}
	}
	for _, p := range c.old.parts {
		after := -1
		for _, a := range p.items {
			switch l := a.link; {
			case l == nil:
				c.add(p, after, a.order+1, []*item{a}, nil, schemas.Edit{Kind: schemas.KindRemoved}, c.gradeLone(a, true))
			case l.departure != "" && l.old[0] == a:
				c.add(p, after, a.order+1, l.old, nil, schemas.Edit{Kind: schemas.KindMoved, Note: l.departure}, substanceOf(l.old))
			case !l.moved:
				after = max(after, l.new[len(l.new)-1].order)
			}
		}
	}
}

func (c *comparison) addLink(l *link) {
	a, b := l.old[0], l.new[0]
	g, note := c.gradeLink(l)
	edit := schemas.Edit{Kind: schemas.KindModified, Note: note}
	elsewhere := a.part.twin != b.part
	shift := c.shift(l)
	if (l.moved || shift != "") && !l.reworded {
		edit.Kind = schemas.KindMoved
	}
	switch {
	case shift != "":
		g, edit.Note = g.or(substanceOf(l.old)).or(substanceOf(l.new)), shift
		if elsewhere {
			// The section that lost the words changed too, and someone may be watching only that one.
			l.departure = "moved to " + b.part.Path
		}
	case elsewhere:
		edit.Note = cmp.Or(note, "moved from "+a.part.Path)
	case !l.moved && textOf(l.old) == textOf(l.new) && len(l.old) == len(l.new):
		return
	}
	c.add(b.part, b.order, 0, l.old, l.new, edit, g)
}

func (c *comparison) add(in *part, after, rank int, old, new []*item, edit schemas.Edit, g grade) {
	edit.Old, edit.New, edit.Category, edit.Severity = textOf(old), textOf(new), g.category, g.severity
	for _, it := range old {
		edit.OldUnits = append(edit.OldUnits, it.ref())
	}
	for _, it := range new {
		edit.NewUnits = append(edit.NewUnits, it.ref())
	}
	if images := pattern("image"); slices.Concat(old, new)[0].kind == spl.Image && edit.Old != edit.New ||
		!slices.Equal(images.FindAllString(edit.Old, -1), images.FindAllString(edit.New, -1)) {
		edit.NotCompared, edit.Note = true, cmp.Or(edit.Note, "the content of the image was not compared")
	}
	if g != editorial {
		edit.Fingerprint, edit.Context = c.fingerprint(old, new, edit.Note), slices.Concat(new, old)[0].leadIns()
	}
	if len(new) == 0 && in.twin != nil {
		in = in.twin
	}
	c.edits[in] = append(c.edits[in], placedEdit{edit, after, rank})
}

// sections lists those that differ in the new version's order, each removed one after its old neighbour.
func (c *comparison) sections() []schemas.SectionChange {
	removedAfter := map[*part][]*part{}
	var previous *part
	for _, p := range c.old.parts {
		if p.twin == nil {
			removedAfter[previous] = append(removedAfter[previous], p)
		} else if !p.twin.moved {
			previous = p.twin
		}
	}
	declared := c.declarations()
	sections := []schemas.SectionChange{}
	report := func(old, new *part) {
		if s, differs := c.section(old, new); differs {
			p := cmp.Or(new, old)
			s.Undeclared = s.Category == schemas.CategorySafety && declared.omits(p)
			sections = append(sections, s)
		}
	}
	for _, p := range append([]*part{nil}, c.new.parts...) {
		if p != nil {
			report(p.twin, p)
		}
		for _, removed := range removedAfter[p] {
			report(removed, nil)
		}
	}
	return sections
}

func (c *comparison) section(old, new *part) (s schemas.SectionChange, differs bool) {
	p := cmp.Or(new, old)
	s = schemas.SectionChange{
		TopLOINCCode: p.TopLOINCCode, LOINCCode: p.LOINCCode, Path: p.Path, Highlight: p.Kind == spl.Highlight,
		Kind: schemas.KindModified, Edits: []schemas.Edit{},
	}
	switch {
	case old == nil:
		s.Kind = schemas.KindAdded
	case new == nil:
		s.Kind = schemas.KindRemoved
	case old.Path != new.Path:
		s.OldPath = old.Path
	}
	if old != nil {
		s.OldSectionID = old.ID
	}
	if new != nil {
		s.NewSectionID = new.ID
	}
	edits := c.edits[p]
	slices.SortStableFunc(edits, func(x, y placedEdit) int { return cmp.Or(x.after-y.after, x.rank-y.rank) })
	g, reworded := editorial, false
	for _, e := range edits {
		s.Edits = append(s.Edits, e.Edit)
		g = g.or(grade{e.Category, e.Severity})
		reworded = reworded || e.Category != schemas.CategoryEditorial && e.Kind != schemas.KindMoved
	}
	if p.moved && !reworded {
		s.Kind = schemas.KindMoved
	}
	s.Category, s.Severity = g.category, g.severity
	return s, len(edits) > 0 || len(p.items) > 0 && (p.moved || p.twin == nil)
}

// summarize names the top-level sections of the change's own category, most severe first.
func summarize(change schemas.Change) string {
	if change.Category == schemas.CategoryNone {
		return "No difference in text or product data"
	}
	sections := slices.Clone(change.Sections)
	slices.SortStableFunc(sections, func(x, y schemas.SectionChange) int { return y.Severity - x.Severity })
	var names []string
	for _, s := range sections {
		name, _, _ := strings.Cut(s.Path, spl.PathSeparator)
		if t := topicCoded(s.TopLOINCCode); t != unclassified {
			name = t.name
		} else if name = clip(name); name == "" {
			name = "untitled section"
		}
		if s.Category == change.Category && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	const most = 4
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	summary := []rune(strings.Join(names, ", "))
	return strings.ToUpper(string(summary[:1])) + string(summary[1:])
}

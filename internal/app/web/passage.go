package web

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// sectionEdits is a section's edits, laid out for reading.
type sectionEdits struct {
	schemas.SectionChange
	Number   int
	Passages []passage
	// Folded holds its editorial edits, if it has more severe ones too.
	Folded      []passage
	FoldedEdits int
	// Source is the section's place in the label.
	Source string
}

// placedEdit is an edit, with what is known of its place in the label.
type placedEdit struct {
	schemas.Edit
	// number counts the edits of the whole change, from 1. It is 0 where only a part of the change is shown.
	number int
	unit   spl.UnitKind
	// continues is set if it goes on from the edit before, in the same paragraph.
	continues bool
	href      string
}

// passage is a paragraph, or the neighbouring rows of one table.
type passage struct {
	Context []string
	Header  []string
	Lines   []editLine
	IsTable bool
}

type editLine struct {
	Kind, Note  string
	Unit        spl.UnitKind
	NotCompared bool
	// Cells has one entry for prose.
	Cells [][]redline.Span
	// Uptake leads to the other labelers' handling of its edits, from First to Last.
	Uptake      string
	First, Last int
}

func (l editLine) HasOld() bool { return l.Kind != schemas.KindAdded }
func (l editLine) HasNew() bool { return l.Kind != schemas.KindRemoved }

func (p passage) HasOld() bool { return slices.ContainsFunc(p.Lines, editLine.HasOld) }
func (p passage) HasNew() bool { return slices.ContainsFunc(p.Lines, editLine.HasNew) }

func passages(edits []placedEdit) (all []passage) {
	var earlier []schemas.Edit
	for _, e := range edits {
		context := redline.NewContext(earlier, e.Edit)
		earlier = append(earlier, e.Edit)
		if rows := rowsOf(e); rows != nil {
			for _, row := range rows {
				all, context = addRow(all, row, e.Context, context), nil
			}
			continue
		}
		line := lineOf(e, e.Kind, [][]redline.Span{redline.Words(e.Old, e.New)})
		if n := len(all); n > 0 && e.continues && len(context) == 0 && !all[n-1].IsTable && all[n-1].Lines[0].absorb(line) {
			continue
		}
		all = append(all, passage{Context: context, Lines: []editLine{line}})
	}
	return all
}

func lineOf(e placedEdit, kind string, cells [][]redline.Span) editLine {
	return editLine{
		Kind: kind, Note: e.Note, Unit: e.unit, NotCompared: e.NotCompared, Cells: cells, Uptake: e.href, First: e.number, Last: e.number,
	}
}

// absorb joins sentences that came or went together, so that a new paragraph reads as one.
func (l *editLine) absorb(next editLine) bool {
	if l.Kind != next.Kind || l.HasOld() && l.HasNew() || l.Note != next.Note || l.Unit != next.Unit {
		return false
	}
	l.Cells[0], l.Last = slices.Concat(l.Cells[0], []redline.Span{{Op: redline.Same, Text: " "}}, next.Cells[0]), next.Last
	return true
}

// rowsOf returns an edit of a table as rows, or nil for prose. Where the columns changed, cells cannot be paired,
// so the old row goes and the new one comes.
func rowsOf(e placedEdit) []editLine {
	if cells := redline.Cells(e.Old, e.New); cells != nil {
		return []editLine{lineOf(e, e.Kind, cells)}
	}
	old, new := redline.Cells(e.Old, ""), redline.Cells("", e.New)
	if old == nil || new == nil {
		return nil
	}
	return []editLine{lineOf(e, schemas.KindRemoved, old), lineOf(e, schemas.KindAdded, new)}
}

// addRow extends the last table if the row belongs to it. Otherwise it starts one, under the row's whole context.
func addRow(all []passage, row editLine, context, unseen []string) []passage {
	if n := len(all); n > 0 && all[n-1].IsTable && len(unseen) == 0 && len(all[n-1].Lines[0].Cells) == len(row.Cells) {
		// A table that moved says so once.
		if row.Kind == schemas.KindMoved && slices.ContainsFunc(all[n-1].Lines, func(l editLine) bool { return l.Note == row.Note }) {
			row.Note = ""
		}
		all[n-1].Lines = append(all[n-1].Lines, row)
		return all
	}
	p := passage{IsTable: true, Lines: []editLine{row}}
	for _, above := range context {
		cells := cellsOf(above)
		switch {
		case p.Header == nil && len(cells) == len(row.Cells):
			p.Header = cells
		case cells != nil:
			p.Context = append(p.Context, strings.Join(slices.Compact(cells), " · "))
		case slices.Contains(unseen, above), strings.HasPrefix(above, "|"):
			p.Context = append(p.Context, above)
		}
	}
	return append(all, p)
}

// cellsOf splits a table's row, and returns nil for any other text.
func cellsOf(row string) (cells []string) {
	for _, spans := range redline.Cells("", row) {
		var text strings.Builder
		for _, span := range spans {
			text.WriteString(span.Text)
		}
		cells = append(cells, text.String())
	}
	return cells
}

// headlineTable lays out a headline that is a whole row, under its column headers. It returns nil for any other.
func headlineTable(h schemas.Headline) []passage {
	edit := schemas.Edit{Kind: schemas.KindAdded, New: h.Text, Context: h.Context}
	if h.Action == schemas.KindRemoved {
		edit = schemas.Edit{Kind: schemas.KindRemoved, Old: h.Text, Context: h.Context}
	}
	if len(h.Words) > 0 || cellsOf(h.Text) == nil {
		return nil
	}
	return passages([]placedEdit{{Edit: edit}})
}

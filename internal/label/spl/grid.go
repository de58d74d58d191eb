package spl

import (
	"slices"
	"strconv"
	"strings"
)

// table is a table as written, with its notes moved to the end.
type table struct {
	caption []block
	rows    []row
	foot    []block
	// framed is true for rows of data that were found, already placed, inside a layout table.
	framed bool
}

type row struct {
	cells []*cell
	// head is true in a thead, or when all cells are th. opens is true for the first row of a thead or tbody.
	head, opens bool
	// slots holds the cell that covers each column, or nil. It is set by place.
	slots []*cell
}

type cell struct {
	blocks           []block
	text             string
	colspan, rowspan int
	ruledBelow       bool
	// aligned is true if it is centered or set right, so that white space before its text is no indentation.
	aligned bool
	// row is where the cell starts.
	row int
}

// maxColumns bounds a colspan, as browsers do.
const maxColumns = 1000

func (s *scanner) scanTable(n *node) *table {
	// Each table numbers its own footnotes.
	outer := s.marks
	s.marks = nil
	t := &table{}
	s.scanRows(t, n)
	s.marks = outer
	return t
}

func (s *scanner) scanRows(t *table, group *node) {
	opens := true
	for n := group.FirstChild; n != nil; n = n.NextSibling {
		switch name := n.Data; {
		case !isElement(n):
			t.caption = append(t.caption, s.stray(n)...)
		case name == "thead" || name == "tbody" || name == "tfoot":
			s.scanRows(t, n)
		case name == "tr" && group.Data == "tfoot":
			t.foot = append(t.foot, s.scanRow(n).asLines()...)
		case name == "tr":
			r := s.scanRow(n)
			r.head, r.opens, opens = r.head || group.Data == "thead", opens, false
			t.rows = append(t.rows, r)
		default:
			t.caption = append(t.caption, s.blocks(n, 0)...)
		}
	}
}

// stray keeps text that lies between rows or cells.
func (s *scanner) stray(n *node) []block {
	if !isText(n) || strings.TrimSpace(n.Data) == "" {
		return nil
	}
	inner := scanner{renderer: s.renderer}
	inner.text(n.Data)
	inner.endLine()
	return inner.out
}

func (s *scanner) scanRow(tr *node) row {
	r := row{head: true}
	for n := tr.FirstChild; n != nil; n = n.NextSibling {
		var blocks []block
		if isElement(n) {
			blocks = s.blocks(n, styleOf(tr))
		} else if blocks = s.stray(n); blocks == nil {
			continue
		}
		c := &cell{blocks: blocks, colspan: min(spanOf(n, "colspan"), maxColumns), rowspan: spanOf(n, "rowspan")}
		c.text, _ = flatten(blocks, false)
		c.aligned = attr(n, "align") == "center" || attr(n, "align") == "right"
		code := attr(n, "styleCode")
		c.ruledBelow = strings.Contains(code, "Botrule") || strings.Contains(code, "botrule")
		r.cells, r.head = append(r.cells, c), r.head && n.Data == "th"
	}
	r.head = r.head && len(r.cells) > 0
	return r
}

func spanOf(n *node, name string) int {
	written := attr(n, name)
	if written == "" {
		return 1
	}
	count, err := strconv.ParseInt(written, 10, 32)
	if err != nil {
		return 1
	}
	return max(1, int(count))
}

// asLines returns the content of a row that is not data. Short cells, such as a mark and its note, share a line.
func (r row) asLines() []block {
	var blocks []block
	simple := true
	for _, c := range r.cells {
		blocks = append(blocks, c.blocks...)
		simple = simple && len(c.blocks) <= 1 && (len(c.blocks) == 0 || c.blocks[0].isLine())
	}
	if !simple || len(blocks) < 2 {
		return blocks
	}
	text, notes := flatten(blocks, len(blocks[0].text) <= 4)
	return []block{{line: line{text: text, notes: notes, opens: true}}}
}

// allBlocks returns the content of the table in reading order.
func (t *table) allBlocks() []block {
	blocks := slices.Clone(t.caption)
	for _, r := range t.rows {
		for _, c := range r.cells {
			blocks = append(blocks, c.blocks...)
		}
	}
	return append(blocks, t.foot...)
}

// place resolves the spans of rows into slots.
// A table that would grow out of all proportion to its source is placed without its spans.
func (r *renderer) place(rows []row) {
	if !r.placeSpans(rows) {
		for i := range rows {
			rows[i].slots = slices.Clone(rows[i].cells)
			for _, c := range rows[i].cells {
				c.row, c.colspan, c.rowspan = i, 1, 1
			}
		}
	}
}

// dropEmptyColumns drops the columns in which no text starts, and returns how many are left.
func dropEmptyColumns(rows []row) int {
	var used []bool
	for i := range rows {
		for column, c := range rows[i].slots {
			if c != nil && c.text != "" && (column == 0 || rows[i].slots[column-1] != c) {
				used = append(used, make([]bool, max(0, column+1-len(used)))...)
				used[column] = true
			}
		}
	}
	width := 0
	for i := range rows {
		kept := rows[i].slots[:0]
		for column, c := range rows[i].slots {
			if column < len(used) && used[column] {
				kept = append(kept, c)
			}
		}
		rows[i].slots, width = kept, max(width, len(kept))
	}
	return width
}

func (r *renderer) placeSpans(rows []row) bool {
	var above []*cell
	for i := range rows {
		if rows[i].opens {
			above = nil // a rowspan ends with its group of rows
		}
		slots := make([]*cell, 0, max(len(rows[i].cells), min(len(above), 16)))
		carried := func(column int) *cell {
			if column < len(above) && above[column] != nil && above[column].row+above[column].rowspan > i {
				return above[column]
			}
			return nil
		}
		for _, c := range rows[i].cells {
			for carried(len(slots)) != nil {
				slots = append(slots, carried(len(slots)))
			}
			if !r.afford(c.colspan - 1) {
				return false
			}
			c.row = i
			for range c.colspan {
				slots = append(slots, c)
			}
		}
		for end, column := len(slots), len(slots); column < len(above); column++ {
			if c := carried(column); c != nil {
				slots = append(append(slots, make([]*cell, column-end)...), c)
				end = column + 1
			}
		}
		if !r.afford(max(0, len(above)-len(rows[i].cells))) {
			return false
		}
		rows[i].slots, above = slots, slots
	}
	return true
}

// filled returns the distinct cells with text that cover the row, left to right.
func (r *row) filled() []*cell {
	cells := make([]*cell, 0, len(r.slots))
	for _, c := range r.slots {
		if c != nil && c.text != "" && (len(cells) == 0 || cells[len(cells)-1] != c) {
			cells = append(cells, c)
		}
	}
	return cells
}

// ownText reports whether any text starts in this row.
func (r *row) ownText() bool {
	return slices.ContainsFunc(r.cells, func(c *cell) bool { return c.text != "" })
}

// stub returns the text of the first column.
func (r *row) stub() string {
	if len(r.slots) == 0 || r.slots[0] == nil {
		return ""
	}
	return r.slots[0].text
}

// lone returns the row's only cell with text, if that starts in the first column.
func (r *row) lone() *cell {
	if r.stub() == "" || slices.ContainsFunc(r.slots, func(c *cell) bool { return c != nil && c != r.slots[0] && c.text != "" }) {
		return nil
	}
	return r.slots[0]
}

// banner returns the row's only cell, if that reaches across the table.
func (r *row) banner() *cell {
	if c := r.lone(); c != nil && !slices.ContainsFunc(r.slots, func(other *cell) bool { return other != c }) {
		return c
	}
	return nil
}

func (c *cell) emphasized() bool {
	return !slices.ContainsFunc(c.blocks, func(b block) bool { return !b.allEmphasized() && !isCount(b.text) })
}

func (c *cell) hasStructure() bool {
	return slices.ContainsFunc(c.blocks, func(b block) bool { return !b.isLine() || strings.HasPrefix(b.text, "•") })
}

// isPicture reports whether the cell holds only images and a few words about them.
func (c *cell) isPicture() bool {
	images, words := 0, 0
	for _, b := range c.blocks {
		switch {
		case !b.isLine():
			return false
		case b.kind == Image:
			images++
		default:
			words += len(b.text)
		}
	}
	return images > 0 && words <= 60
}

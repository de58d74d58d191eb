package spl

import (
	"slices"
	"strings"
)

const (
	// maxGeneralNotes is how many bytes of notes without a mark every row of their table needs.
	maxGeneralNotes = 300
	// headerJoint stands between the levels of a column's header, which Markdown must have on one line.
	headerJoint = " — "
	// ditto stands for a spanned cell that is too long to repeat.
	ditto = "〃"
)

// writeTable writes a table of data as Markdown, and one that only arranges prose as that prose.
func (w *writer) writeTable(t *table, sc scope) {
	if !t.framed {
		w.place(t.rows)
	}
	w.joinCellFractions(t.rows)
	width := dropEmptyColumns(t.rows)
	rows := slices.DeleteFunc(t.rows, func(r row) bool { return !r.ownText() })
	// Notes that were due before the table have marks of their own, which the table's may repeat.
	w.writeNotes()
	w.newBlock()
	sc.needs = w.writeCaption(t.caption, sc.needs)
	first := len(w.units)
	foot := t.foot
	if !t.framed && isLayout(rows, width) {
		w.writeLayout(rows, sc)
	} else {
		end := len(rows)
		for end > 1 && isFootRow(&rows[end-1]) {
			end--
		}
		var below []block
		for _, r := range rows[end:] {
			below = append(below, r.asLines()...)
		}
		foot = append(below, foot...)
		w.writeGrid(rows[:end], width, sc.needs)
	}
	w.writeFoot(foot, first)
	w.newBlock()
}

func (w *writer) writeCaption(blocks []block, needs []int) []int {
	text, notes := flatten(blocks, true)
	if text == "" {
		return needs
	}
	w.due = append(w.due, notes...)
	w.newLine("")
	return join(needs, w.unit(Caption, text, needs))
}

func isFootRow(r *row) bool {
	c := r.lone()
	return c != nil && len(r.cells) > 0 && c.row == r.cells[0].row && (r.banner() != nil || leadingMark(c.text) != "")
}

// writeFoot writes the notes under a table whose units start at first.
func (w *writer) writeFoot(foot []block, first int) {
	end := len(w.units)
	w.writeNotes()
	var general []int
	size := 0
	for _, b := range tidy(foot) {
		text, notes := flatten([]block{b}, false)
		if w.due = append(w.due, notes...); text == "" || strings.Trim(text, noteSymbols+",; ") == "" && len(notes) > 0 {
			continue
		}
		for _, unit := range w.writeNote(text, true) {
			if size += len(w.unitText(unit)); size <= maxGeneralNotes {
				general = append(general, unit)
			}
		}
	}
	w.writeNotes()
	for i := first; i < end; i++ {
		if w.units[i].Kind == TableRow {
			w.units[i].Needs = join(w.units[i].Needs, general...)
		}
	}
}

// writeGrid writes rows of data: titles, one header line, and a line for each row.
func (w *writer) writeGrid(rows []row, width int, needs []int) {
	for len(rows) > 1 && rows[0].banner() != nil && (rows[0].head || isTableTitle(rows[0].stub()) || headsTable(rows[1:], width)) {
		needs, rows = w.writeCaption(rows[0].slots[0].blocks, needs), rows[1:]
	}
	count := 0
	if len(rows) > 1 {
		count = headerRows(rows, width)
	}
	// Short rows are padded, unless a few very wide ones would make that dear.
	padded := width
	if width > 16 && !w.afford(width*len(rows)) {
		padded = 0
	}
	if n := len(w.units); n > 0 && w.units[n-1].Kind == Caption && !w.parted {
		w.text.WriteByte('\n')
	}
	w.newLine("")
	if count > 0 {
		needs = join(needs, w.unit(TableHeader, markdownRow(w.headerTexts(rows[:count], width), width), needs))
	} else {
		w.text.WriteString(markdownRow(nil, width))
	}
	w.text.WriteString("\n|" + strings.Repeat("---|", width))
	w.writeBody(rows[count:], padded, needs)
}

// headsTable reports whether the rows start with a header, after any more titles.
func headsTable(rows []row, width int) bool {
	for skipped := 0; len(rows) > 1 && rows[0].banner() != nil && skipped < maxHeaderRows; skipped++ {
		rows = rows[1:]
	}
	return len(rows) > 1 && (rows[0].head || looksLikeHeader(rows, width))
}

func (w *writer) headerTexts(rows []row, width int) []string {
	levels := make([][]string, width)
	above := make([]*cell, width)
	wrapped := map[*cell]string{}
	for _, r := range rows {
		for column, c := range r.slots {
			if c == nil || c.text == "" || c == above[column] {
				continue
			}
			text, repeated := wrapped[c]
			if !repeated {
				var notes []note
				text, notes = flatten(c.blocks, true)
				wrapped[c], w.due = text, append(w.due, notes...)
			} else if !w.afford(len(text)) {
				text = ditto
			}
			above[column], levels[column] = c, append(levels[column], text)
		}
	}
	texts := make([]string, width)
	for column := range texts {
		texts[column] = strings.Join(levels[column], headerJoint)
	}
	return texts
}

// writeBody writes rows, each under the sub-headers that govern it.
func (w *writer) writeBody(rows []row, width int, needs []int) {
	var header, groups, parent []int
	var body []bodyLine
	written := map[*cell]bool{}
	for i := range rows {
		r := &rows[i]
		last, lone := i == len(rows)-1, r.lone()
		lines, headed := unstack(r)
		if texts := w.rowTexts(r, written); lines == nil {
			lines = [][]string{texts}
		}
		for n, texts := range lines {
			line := markdownRow(texts, width)
			w.newLine("")
			look := lookOf(r, n)
			look.unit = len(w.units)
			switch {
			case headed && n == 0, lone != nil && !last && len(lone.text) <= 2*maxHeading && !closed(lone.text):
				look.group = true
				// One sub-header directly under another is its child. Otherwise it replaces the innermost.
				if len(groups) > 0 && groups[len(groups)-1] == len(w.units)-1 {
					groups = groups[len(groups)-1:]
				} else {
					groups = nil
				}
				groups, parent = join(groups, w.unit(TableHeader, line, join(needs, groups...))), nil
			case !last && repeatsHeader(r):
				look.header = true
				if len(groups) > 0 && groups[len(groups)-1] != len(w.units)-1 {
					groups = nil
				}
				header, parent = []int{w.unit(TableHeader, line, join(needs, groups...))}, nil
			case r.stub() == "":
				// An empty first cell means "as above".
				w.unit(TableRow, line, join(needs, slices.Concat(header, groups, parent)...))
			default:
				parent = []int{w.unit(TableRow, line, join(needs, slices.Concat(header, groups)...))}
			}
			body = append(body, look)
		}
	}
	if w.ownContext {
		w.nestRows(body, needs)
	}
}

// rowTexts returns the cells of a row with spans repeated.
func (w *writer) rowTexts(r *row, written map[*cell]bool) []string {
	texts := make([]string, len(r.slots))
	lone := r.lone()
	for column, c := range r.slots {
		switch {
		case c == nil || c.text == "" || lone != nil && column > 0:
		case c.colspan == 1 && c.rowspan == 1 || !written[c]:
			if texts[column] = c.text; c.colspan > 1 || c.rowspan > 1 {
				written[c] = true
			}
			w.due = appendNotes(w.due, c.blocks)
		case column > 0 && r.slots[column-1] == c && len(c.text) > 80, !w.afford(len(c.text)):
			texts[column] = ditto
		default:
			texts[column] = c.text
		}
	}
	return texts
}

func appendNotes(notes []note, blocks []block) []note {
	for i := range blocks {
		notes = append(notes, blocks[i].notes...)
		for _, it := range blocks[i].list {
			notes = appendNotes(notes, it.blocks)
		}
		if t := blocks[i].table; t != nil {
			notes = appendNotes(notes, t.allBlocks())
		}
	}
	return notes
}

// unstack parts a row that holds several, a line for each in every cell. It does so only where the lines must
// correspond: as many names as there are numbers beside them. Above the names there may be a heading.
func unstack(r *row) (lines [][]string, headed bool) {
	if len(r.cells) < 2 || len(r.cells[0].blocks) < 2 || !slices.Equal(r.slots, r.cells) {
		return nil, false
	}
	names, count := r.cells[0].blocks, len(r.cells[1].blocks)
	if head := &names[0]; len(names) == count+1 && count > 0 &&
		(lastRune(head.text) == ':' || head.allEmphasized() && names[1].emphasized == 0 || isCapitals(head.text) && !isCapitals(names[1].text)) {
		lines, names, headed = [][]string{{head.text}}, names[1:], true
	}
	if len(names) != count || slices.ContainsFunc(names, func(b block) bool { return !b.isLine() || startsLower(b.text) || b.text[0] == '(' }) {
		return nil, false
	}
	for column, c := range r.cells {
		if c.rowspan > 1 || column > 0 && (len(c.blocks) != count || slices.ContainsFunc(c.blocks, func(b block) bool {
			return !b.isLine() || hasLetter(b.text) || b.text[0] == '('
		})) {
			return nil, false
		}
	}
	for i, name := range names {
		texts := []string{name.text}
		for _, c := range r.cells[1:] {
			texts = append(texts, c.blocks[i].text)
		}
		lines = append(lines, texts)
	}
	return lines, headed
}

func markdownRow(texts []string, width int) string {
	var b strings.Builder
	b.Grow(64)
	b.WriteByte('|')
	for i := range max(len(texts), width) {
		if i < len(texts) && texts[i] != "" {
			b.WriteByte(' ')
			b.WriteString(strings.ReplaceAll(texts[i], "|", `\|`))
		}
		b.WriteString(" |")
	}
	return b.String()
}

package spl

import "slices"

// isLayout reports whether a table is mostly prose in a frame, as Medication Guides and Drug Facts are.
func isLayout(rows []row, width int) bool {
	if width <= 1 || len(rows) == 1 && isProseRow(&rows[0]) {
		return true
	}
	if !rows[0].head && slices.ContainsFunc(rows, func(r row) bool { return isIllustrated(&r) }) {
		return true
	}
	prose, data, trailing := 0, 0, 0
	for i := range rows {
		size := 0
		for _, c := range rows[i].cells {
			size += len(c.text)
			if slices.ContainsFunc(c.blocks, func(b block) bool { return b.table != nil }) {
				return true
			}
		}
		switch c := rows[i].banner(); {
		case c != nil && !c.hasStructure():
			// Under the last row of data these are notes, and above the first a title.
			if data > 0 || len(c.blocks) > 3 {
				trailing += size
			}
		case isProseRow(&rows[i]):
			prose, trailing = prose+trailing+size, 0
		default:
			prose, data, trailing = prose+trailing, data+size, 0
		}
	}
	return data == 0 || prose > max(2*data, 400) || prose > data && !rows[0].head && prose > 1000
}

// isProseRow recognizes a row that is one cell across, text beside a picture, or lists set side by side.
func isProseRow(r *row) bool {
	return r.banner() != nil || isIllustrated(r) || !slices.ContainsFunc(r.filled(), func(c *cell) bool {
		marker, _ := typedMarker(c.text)
		return !isBullet(marker) && !c.isPicture()
	})
}

// isIllustrated recognizes a step of the Instructions for Use: one cell of prose, and pictures.
func isIllustrated(r *row) bool {
	cells := r.filled()
	count := len(cells)
	cells = slices.DeleteFunc(cells, (*cell).isPicture)
	return len(cells) == 1 && count > 1 && len(cells[0].text) > 60
}

// writeLayout writes the cells as running text. Rows of data among them become small tables.
func (w *writer) writeLayout(rows []row, sc scope) {
	var blocks []block
	var inner *table
	for i := range rows {
		r := &rows[i]
		nested := slices.ContainsFunc(r.cells, func(c *cell) bool {
			return len(c.text) > 600 || slices.ContainsFunc(c.blocks, func(b block) bool { return b.table != nil })
		})
		if len(r.filled()) > 1 && !isProseRow(r) && !nested && len(rows) > 1 {
			if inner == nil {
				inner = &table{framed: true}
				blocks = append(blocks, block{table: inner})
			}
			inner.rows = append(inner.rows, *r)
			continue
		}
		inner = nil
		for _, c := range r.cells {
			for _, b := range c.blocks {
				if r.head && b.isLine() {
					b.emphasized, b.style = len(b.text), b.style|bold
				}
				blocks = append(blocks, b)
			}
		}
	}
	w.flow(blocks, sc)
}

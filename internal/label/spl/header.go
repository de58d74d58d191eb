package spl

import (
	"slices"
	"strings"
	"unicode"
)

// Most real tables have neither thead nor th, so their header rows are told by their look.

const maxHeaderRows = 6

// headerRows returns how many rows at the top are headers.
func headerRows(rows []row, width int) int {
	count := 0
	for count < len(rows) && rows[count].head {
		count++
	}
	if count == len(rows) {
		return min(count-1, 1)
	}
	if count == 0 {
		if !looksLikeHeader(rows, width) {
			return 0
		}
		count = 1
	}
	for count < min(len(rows)-1, maxHeaderRows) && continuesHeader(&rows[count-1], &rows[count]) {
		count++
	}
	return count
}

// looksLikeHeader judges the first row. In two columns it must be plainly a header, because there the first row
// is often the adult dose, which must never be shown as the heading of a child's.
func looksLikeHeader(rows []row, width int) bool {
	first := &rows[0]
	cells := first.filled()
	if slices.ContainsFunc(cells, func(c *cell) bool { return len(c.text) > 250 }) {
		return false
	}
	if len(cells) > 1 && namesPopulation(first.stub()) && !namesPopulation(cells[1].text) && namesPopulation(rows[1].stub()) {
		return false
	}
	if first.stub() == "" || allEmphasized(cells) && lastRune(first.stub()) != ':' {
		return true
	}
	if len(cells) == 1 || lastRune(first.stub()) == ':' || startsLower(first.stub()) && hasDigit(first.stub()) {
		return false
	}
	if width == 2 {
		second := cells[1].text
		if hasDigit(first.stub()) || hasDigit(second) && !strings.Contains(second, "=") || closed(second) {
			return false
		}
		return wordCount(second) <= 2 || wordCount(second) <= 8 && !startsLower(second) && (isTitleCase(second) || isValue(rows[1].slots))
	}
	// A row that holds numbers just where the next one does is data.
	return !sameShape(first, &rows[1])
}

func sameShape(a, b *row) bool {
	numbers := 0
	for i := range min(len(a.slots), len(b.slots)) {
		x, y := a.slots[i], b.slots[i]
		if x == nil || y == nil || x.text == "" || y.text == "" || x == y {
			continue
		}
		if isBareNumber(x.text) != isBareNumber(y.text) || hasDigit(x.text) != hasDigit(y.text) {
			return false
		}
		if hasDigit(x.text) && !strings.Contains(x.text, "=") {
			numbers++
		}
	}
	return numbers > 0
}

func startsWithValue(c *cell) bool {
	return isDigit(firstRune(strings.TrimLeft(c.text, "<>≤≥(-– ")))
}

func isValue(slots []*cell) bool {
	return len(slots) > 1 && slots[1] != nil && startsWithValue(slots[1])
}

// continuesHeader judges the row under a header row.
func continuesHeader(above, r *row) bool {
	cells := r.filled()
	if r.lone() != nil && len(r.cells) > 0 && r.slots[0].row == r.cells[0].row {
		return false
	}
	if r.stub() != "" && above.stub() != "" && r.slots[0] == above.slots[0] {
		return true
	}
	if dividesSpan(above, r) && (r.stub() == "" || allEmphasized(cells) || !slices.ContainsFunc(cells[1:], startsWithValue) && above.stub() == "") {
		return true
	}
	if slices.ContainsFunc(cells, func(c *cell) bool { return isBareNumber(c.text) || len(c.text) > 120 }) {
		return false
	}
	values := cells
	if r.stub() != "" {
		values = cells[1:]
	}
	return r.stub() == "" || allEmphasized(cells) || len(values) > 0 && !slices.ContainsFunc(values, func(c *cell) bool { return !isCount(c.text) })
}

// dividesSpan reports whether r has several cells under one of the row above.
func dividesSpan(above, r *row) bool {
	for i := 1; i < min(len(above.slots), len(r.slots)); i++ {
		if c := above.slots[i]; c != nil && c.text != "" && c == above.slots[i-1] && r.slots[i] != r.slots[i-1] {
			return true
		}
	}
	return false
}

// repeatsHeader recognizes a row in the body that heads the columns anew.
func repeatsHeader(r *row) bool {
	cells := r.filled()
	return r.head || len(cells) > 1 && allEmphasized(cells) &&
		!slices.ContainsFunc(cells, func(c *cell) bool {
			return isDigit(firstRune(c.text)) && !strings.Contains(c.text, "=") || len(c.text) > 120
		})
}

func allEmphasized(cells []*cell) bool {
	return !slices.ContainsFunc(cells, func(c *cell) bool { return !c.emphasized() })
}

// isBareNumber recognizes a value such as "12", "<1%" or "3 (4.5)".
func isBareNumber(text string) bool { return hasDigit(text) && !hasLetter(text) }

// isCount recognizes "(N=120)", "n (%)" and "%".
func isCount(text string) bool {
	return strings.ContainsAny(text, "=%") && (!hasDigit(text) || strings.Contains(text, "=")) &&
		!strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && r != 'n' && r != 'N' })
}

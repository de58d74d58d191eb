package spl

import (
	"slices"
	"strings"
	"unicode"
)

// maxTerm is the longest numerator or denominator, in bytes.
const maxTerm = 120

// joinFractions rewrites a fraction that is drawn as an underlined numerator above its denominator as (a) / (b).
// Read as two lines, a division would pass for a multiplication.
func (r rules) joinFractions(blocks []block) []block {
	kept := blocks[:0]
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		if i+1 < len(blocks) && b.underlined.end > 0 {
			above := ""
			if len(kept) > 0 {
				above = kept[len(kept)-1].text
			}
			if below := &blocks[i+1].line; r.isFraction(above, &b.line, below) {
				u := b.underlined
				b.text = b.text[:u.start] + divide(b.numerator(), below.text) + b.text[u.end:]
				b.emphasized, b.underlined, b.typed, b.notes = 0, span{}, "", append(b.notes, below.notes...)
				i++
			}
		}
		if i+2 < len(blocks) && isBar(blocks[i+1].text) {
			if text, ok := overBar(b.text, blocks[i+1].text, blocks[i+2].text); ok {
				b.text, b.emphasized, b.notes = text, 0, append(b.notes, blocks[i+2].notes...)
				i += 2
			}
		}
		kept = append(kept, b)
	}
	return kept
}

// isBar recognizes a typed fraction bar, which may have "x =" before it.
func isBar(text string) bool {
	return strings.HasSuffix(text, "____") || strings.HasSuffix(text, "----") || strings.HasSuffix(text, "———")
}

// overBar rewrites a fraction that is typed on three lines.
func overBar(top, bar, bottom string) (string, bool) {
	left := strings.TrimRight(bar, "_-— ")
	if at := strings.LastIndexByte(top, '='); left == "" && at >= 0 {
		left, top = top[:at+1], strings.TrimSpace(top[at+1:])
	}
	if !isTerm(top) || !isTerm(bottom) || lastRune(left) != '=' && (left != "" || !hasOperator(top)) {
		return "", false
	}
	return strings.TrimSpace(left + " " + divide(top, bottom)), true
}

// joinCellFractions rewrites a fraction that is drawn in a table: a ruled cell above the only text of the next row.
func (r rules) joinCellFractions(rows []row) {
	for i := 1; i < len(rows); i++ {
		above, cells := rows[i-1].slots, rows[i].cells
		at := slices.IndexFunc(cells, func(c *cell) bool { return c.text != "" })
		if at < 0 || slices.ContainsFunc(cells[at+1:], func(c *cell) bool { return c.text != "" }) {
			continue
		}
		bottom := cells[at]
		column := slices.Index(rows[i].slots, bottom)
		if column < 0 || column >= len(above) || above[column] == nil || len(above[column].blocks) != 1 || len(bottom.blocks) != 1 {
			continue
		}
		top, left := above[column], ""
		l := top.blocks[0].line
		if column > 0 && above[column-1] != nil {
			left = above[column-1].text
			// A rule under the whole row is only a border.
			if l.underlined.end == 0 && top.ruledBelow && (!above[column-1].ruledBelow || above[column-1].rowspan > 1) {
				l.underlined = span{0, len(l.text)}
			}
		}
		if u := l.underlined; u.end > 0 && r.isFraction(left, &l, &bottom.blocks[0].line) {
			top.text = l.text[:u.start] + divide(l.numerator(), bottom.text) + l.text[u.end:]
			top.blocks = []block{{line: line{text: top.text, opens: true, notes: append(l.notes, bottom.blocks[0].notes...)}}}
			bottom.text, bottom.blocks = "", nil
		}
	}
}

func divide(top, bottom string) string { return "(" + top + ") / (" + bottom + ")" }

// isFraction tells a numerator from an underlined heading by the arithmetic in and around it.
func (r rules) isFraction(above string, l, below *line) bool {
	u := l.underlined
	before, top, after := strings.TrimSpace(l.text[:u.start]), l.numerator(), strings.TrimSpace(l.text[u.end:])
	if len(top) > maxTerm || !isTerm(below.text) || below.kind != "" || below.underlined.end > 0 || lastRune(top) == ':' {
		return false
	}
	if after != "" && !startsWithOperator(after) {
		return false
	}
	if before == "" {
		before = above
	}
	// "Dose in mL" over "100" needs no operator: a bare number under a heading would mean nothing.
	reckons := strings.ContainsAny(top, "(/") || r.joinsUnderlines && addsNumber(top)
	if isBareNumber(below.text) && !below.opens && reckons && !strings.ContainsAny(below.text, "%(") {
		return true
	}
	return lastRune(before) == '=' || lastWord(before) == "x" || lastRune(before) == '×' || after != "" && hasOperator(l.text) ||
		hasOperator(top) && (hasDigit(top) || hasOperator(below.text) || isDigit(firstRune(below.text))) && !isTitleCase(top)
}

// addsNumber recognizes "level + 20", but not the "Drug + Placebo" that heads a count.
func addsNumber(text string) bool {
	last := lastWord(text)
	return isBareNumber(last) && strings.HasSuffix(text, " + "+last)
}

func isTerm(text string) bool {
	return text != "" && len(text) <= maxTerm && wordCount(text) <= 14 && !strings.ContainsRune(".:", lastRune(text))
}

func startsWithOperator(text string) bool {
	return strings.ContainsRune("=×*", firstRune(text)) || unicode.ToLower(firstRune(text)) == 'x' && !startsLower(text[1:]) ||
		strings.HasPrefix(text, "(x ") || strings.HasPrefix(text, "(×")
}

func hasOperator(text string) bool {
	return strings.ContainsAny(text, "=×") || strings.Contains(text, " x ") || strings.Contains(text, " X ") ||
		strings.Contains(text, ")(") || strings.Contains(text, ") (")
}

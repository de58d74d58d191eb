package spl

import (
	"strings"
	"unicode"
)

// maxTerm is the longest numerator or denominator, in bytes.
const maxTerm = 120

// joinFractions rewrites a fraction that is drawn as an underlined numerator above its denominator as (a) / (b).
// Read as two lines, a division would pass for a multiplication.
func joinFractions(blocks []block) []block {
	kept := blocks[:0]
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		if i+1 < len(blocks) && b.underlined.end > 0 {
			above := ""
			if len(kept) > 0 {
				above = kept[len(kept)-1].text
			}
			if below := &blocks[i+1].line; isFraction(above, &b.line, below) {
				u := b.underlined
				b.text = b.text[:u.start] + divide(b.text[u.start:u.end], below.text) + b.text[u.end:]
				b.emphasized, b.underlined, b.notes = 0, span{}, append(b.notes, below.notes...)
				i++
			}
		}
		kept = append(kept, b)
	}
	return kept
}

func divide(top, bottom string) string { return "(" + top + ") / (" + bottom + ")" }

// isFraction tells a numerator from an underlined heading by the arithmetic in and around it.
func isFraction(above string, l, below *line) bool {
	u := l.underlined
	before, top, after := strings.TrimSpace(l.text[:u.start]), l.text[u.start:u.end], strings.TrimSpace(l.text[u.end:])
	if len(top) > maxTerm || !isTerm(below.text) || below.kind != "" || below.underlined.end > 0 || lastRune(top) == ':' {
		return false
	}
	if after != "" && !startsWithOperator(after) {
		return false
	}
	if before == "" {
		before = above
	}
	return lastRune(before) == '=' || lastWord(before) == "x" || lastRune(before) == '×' || after != "" && hasOperator(l.text) ||
		hasOperator(top) && (hasDigit(top) || hasOperator(below.text) || isDigit(firstRune(below.text))) && !isTitleCase(top)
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

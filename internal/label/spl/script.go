package spl

import (
	"slices"
	"strings"
	"unicode"
)

const (
	level   = "0123456789+-−–=()"
	raised  = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"
	lowered = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"
)

var (
	toRaised   = pairRunes(level, raised)
	toLowered  = pairRunes(level, lowered)
	fromRaised = pairRunes(raised, level)
)

func pairRunes(from, to string) map[rune]rune {
	m, targets := map[rune]rune{}, []rune(to)
	for i, r := range []rune(from) {
		m[r] = targets[i]
	}
	return m
}

// translate maps every rune of text, or reports that it cannot.
func translate(text string, table map[rune]rune) (string, bool) {
	if strings.ContainsFunc(text, func(r rune) bool { return table[r] == 0 }) {
		return text, false
	}
	return strings.Map(func(r rune) rune { return table[r] }, text), true
}

// script adds a superscript or a subscript.
func (s *scanner) script(n *node) {
	// The placeholder makes the inner scanner keep a space at the start.
	inner := scanner{renderer: s.renderer, buf: append(make([]byte, 0, 16), '\x00')}
	// The charge of an underlined Na⁺ is under the same line, and is no ±.
	if s.joinsUnderlines && s.gap != space && s.under.reaches(len(s.buf)) && strings.Contains(plain(n), "+") {
		inner.style = underline
	}
	inner.children(n)
	trailing, underlined := inner.gap, len(inner.under.stretches) > 0
	inner.endLine()
	text, notes := flatten(inner.out, true)
	text = text[1:]
	leading := strings.HasPrefix(text, " ")
	s.line.notes = append(s.line.notes, notes...)
	if text = strings.TrimSpace(text); text == "" {
		s.gap = max(s.gap, trailing)
		return
	}
	after := " "
	if trailing == noGap {
		after = textAfter(n)
	}
	// A raised number directly before a word is an isotope or a note's mark, and belongs to that word.
	prefix := n.Data == "sup" && unicode.IsLetter(firstRune(after)) && !isDegree(text, s.last(), after)
	switch {
	case leading && (prefix || n.Data == "sub" && hasLetter(text)):
		s.gap = space
	case !prefix && s.gap == indent:
		s.gap = noGap
	}
	if len(notes) == 0 || hasLetter(text) || hasDigit(text) {
		if n.Data == "sup" {
			text = superscript(text, s.last(), after)
		} else {
			text = subscript(text, s.last(), after)
		}
	}
	s.putMark(text, underlined)
	if s.gap = trailing; text[0] == '^' && lastRune(text) != ')' && isAlnum(firstRune(after)) {
		s.gap = space
	}
}

// isDegree recognizes a raised o or zero between a number and a temperature scale.
func isDegree(text string, before rune, after string) bool {
	if text != "o" && text != "O" && text != "0" || !isDigit(before) {
		return false
	}
	after = strings.TrimLeft(after, " \u00a0\t\n")
	scale := after != "" && (after[0] == 'C' || after[0] == 'F') && !unicode.IsLetter(firstRune(after[1:]))
	return scale || text == "o" && (strings.HasPrefix(after, "to ") || strings.ContainsRune("-–", firstRune(after)))
}

// superscript writes raised text so that it cannot run into the number or word before it: 10⁹, dose^a, x^(0.5).
func superscript(text string, before rune, after string) string {
	if isDegree(text, before, after) {
		return "°"
	}
	if up, ok := translate(text, toRaised); ok {
		return up
	}
	switch {
	case text == "TM":
		return "™"
	case !hasLetter(text) && !hasDigit(text), text == "º":
		return text
	case isDigit(before) && slices.Contains([]string{"st", "nd", "rd", "th"}, text):
		return text
	case len(text) == 1:
		return "^" + text
	case text[0] == '(' && strings.IndexByte(text, ')') == len(text)-1:
		return "^" + text
	}
	return "^(" + text + ")"
}

// subscript keeps lowered text level, as people type it (Cmax, B12), unless it would then run into a number.
func subscript(text string, before rune, after string) string {
	touches := (isDigit(before) || before == '/' || before == '⁄') && isDigit(firstRune(text)) ||
		isDigit(lastRune(text)) && isDigit(firstRune(after))
	if !touches {
		return text
	}
	if down, ok := translate(text, toLowered); ok {
		return down
	}
	return "_(" + text + ")"
}

package spl

import (
	"strings"
	"unicode"
)

// An underline draws a fraction's bar, or makes a sign into ≥, ≤ or ±. Word processors cut it into pieces wherever
// the type changes, and often leave it off a subscript or a symbol. So it is judged when its line is complete.

// maxBreak is the most bytes without an underline that may lie within a numerator.
const maxBreak = 24

var underlinedSigns = strings.NewReplacer(">", "≥", "<", "≤", "+", "±")

// underlines records those of the line that is being scanned.
type underlines struct {
	stretches []stretch
	// signs holds the underlined elements that have little in them but a sign.
	signs []span
	// inGap is true if the pending white space is underlined; broken is true after a space that was not.
	inGap, broken bool
}

// stretch is underlined text that nothing interrupts but spaces, scripts and footnote marks.
type stretch struct {
	span
	// wordsEnd is where it ends without its scripts and marks; zero if it has nothing else.
	wordsEnd int
	// spaced is true if a space without an underline lies between it and the stretch before.
	spaced bool
}

// add records text that was put in the line. A mark, which is a script or a footnote's, shares the underline before it.
func (u *underlines) add(text span, before gap, underlined, mark bool) {
	u.broken, u.inGap = u.broken || before == space && !u.inGap, false
	last := len(u.stretches) - 1
	switch touches := u.reaches(text.start - 1); {
	case touches && (underlined || mark):
		u.stretches[last].end = text.end
	case underlined:
		u.stretches, last = append(u.stretches, stretch{span: text, spaced: u.broken}), last+1
	default:
		return
	}
	if u.broken = false; !mark {
		u.stretches[last].wordsEnd = text.end
	}
}

func (u *underlines) reaches(offset int) bool {
	return len(u.stretches) > 0 && u.stretches[len(u.stretches)-1].end >= offset
}

// isSign reports whether the text of an underlined element may be a typist's ≥, ≤ or ±.
func isSign(text []byte) bool {
	return len(text) <= 8 && !hasLetter(string(text)) && strings.ContainsAny(string(text), "<>+")
}

// resolve finds what may be a numerator in a complete line, and writes the line's signs as they were meant.
func (u *underlines) resolve(l *line) {
	typed, top := l.text, u.numerator(l.text)
	l.underlined, l.typed = top, typed[top.start:top.end]
	var text strings.Builder
	done, emphasized, stretches := 0, l.emphasized, u.stretches
	for _, sign := range u.signs {
		for len(stretches) > 1 && stretches[0].end < sign.end {
			stretches = stretches[1:]
		}
		piece := typed[sign.start:sign.end]
		if len(stretches) > 0 && isSummand(piece, sign, stretches[0]) {
			continue
		}
		meant := underlinedSigns.Replace(piece)
		text.WriteString(typed[done:sign.start] + meant)
		done = sign.end
		shift := func(offset *int, was int) {
			if was >= sign.end {
				*offset += len(meant) - len(piece)
			}
		}
		shift(&l.emphasized, emphasized)
		shift(&l.underlined.start, top.start)
		shift(&l.underlined.end, top.end)
	}
	if done > 0 {
		l.text = text.String() + typed[done:]
	}
}

// isSummand recognizes "+ 20" as a piece of a longer underline, and so no sign on its own.
func isSummand(piece string, at span, in stretch) bool {
	return hasDigit(piece) && !strings.ContainsAny(piece, "<>") && (in.start < at.start || in.wordsEnd > at.end)
}

// numerator returns the last underlined term of a line.
func (u *underlines) numerator(text string) span {
	var top span
	for _, s := range u.stretches {
		if s.wordsEnd == 0 {
			continue
		}
		words := text[s.start:s.wordsEnd]
		switch bare := !strings.ContainsFunc(words, isAlnum); {
		case bare && isSign([]byte(words)):
		case top.end > 0 && bridges(text[top.start:top.end], text[top.end:s.start], words, s.spaced):
			top.end = s.end
		case !isSign([]byte(words)) || isDigit(firstRune(strings.TrimPrefix(words, "("))):
			top = s.span
		}
	}
	if top.end == 0 || top.end-top.start > maxTerm {
		return top
	}
	// The underline may also miss the first or the last word.
	if rest := text[top.end:]; isBreak(rest) && lacksEnd(text[top.start:top.end]) && !lacksEnd(text[top.start:]) {
		top.end = len(text)
	}
	first := strings.TrimLeft(text[strings.LastIndexByte(text[:top.start], '=')+1:top.start], " ")
	if start := top.start - len(first); isBreak(first) && lacksStart(text[top.start:top.end]) && !lacksStart(text[start:top.end]) {
		top.start = start
	}
	return top
}

// bridges reports whether two stretches are one term: the line breaks only under words, or one cannot stand alone.
// Fractions that are set side by side have bare spaces between them.
func bridges(left, between, right string, spaced bool) bool {
	return len(left) <= maxTerm && isBreak(between) && (!spaced || lacksEnd(left) || lacksStart(right))
}

func isBreak(text string) bool { return len(text) <= maxBreak && !strings.ContainsAny(text, "=:;") }

func lacksEnd(term string) bool {
	return openBrackets(term) > 0 || strings.EqualFold(lastWord(term), "x") || strings.ContainsRune("×+-–−/", lastRune(term))
}

func lacksStart(term string) bool {
	first := firstRune(term)
	return openBrackets(term) < 0 || first == '×' || unicode.ToLower(first) == 'x' && strings.HasPrefix(term[1:], " ")
}

func openBrackets(text string) int {
	return strings.Count(text, "(") + strings.Count(text, "[") - strings.Count(text, ")") - strings.Count(text, "]")
}

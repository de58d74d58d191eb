package news

import (
	"slices"
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/text/words"
)

// withoutRestated returns one side's spans, in which those that only restate count as unchanged: the same letters spaced
// differently, a long word with one more letter at its end, and the initials of the words before them.
func withoutRestated(spans []redline.Span, op redline.Op) (side []redline.Span) {
	for i, span := range spans {
		var other, before string
		for _, near := range []int{i - 1, i + 1} {
			if near >= 0 && near < len(spans) && span.Op != redline.Same && spans[near].Op != redline.Same && spans[near].Op != span.Op {
				other = spans[near].Text
			}
		}
		if i > 0 {
			before = spans[i-1].Text
		}
		switch restates := span.Op != redline.Same && (respells(span.Text, other) || other == "" && abbreviates(span.Text, before)); {
		case !restates:
			side = append(side, span)
		case span.Op == op:
			side = append(side, redline.Span{Op: redline.Same, Text: span.Text})
		}
	}
	return side
}

func respells(a, b string) bool {
	a, b = strings.ToLower(strings.Join(strings.Fields(a), "")), strings.ToLower(strings.Join(strings.Fields(b), ""))
	if len(a) > len(b) {
		a, b = b, a
	}
	const shortestWord = 7 // "II" is not "I"
	return a == b && strings.ContainsFunc(a, unicode.IsLetter) || len(a) >= shortestWord && a == b[:len(b)-1] && unicode.IsLetter(rune(b[len(b)-1]))
}

func abbreviates(text, before string) bool {
	short, isBracketed := strings.CutPrefix(strings.TrimRight(strings.TrimSpace(text), ")s"), "(")
	long := slices.DeleteFunc(words.Words(before), words.IsStopWord)
	if !isBracketed || len(short) < 2 || len(short) > len(long) {
		return false
	}
	initials := ""
	for _, word := range long[len(long)-len(short):] {
		initials += word[:1]
	}
	return strings.EqualFold(short, initials)
}

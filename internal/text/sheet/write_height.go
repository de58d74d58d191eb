package sheet

import (
	"strings"
	"unicode/utf8"
)

// LibreOffice does not fit the rows of a file that it opens, so each row is given a height.
const (
	linePoints = 15
	// mostLines is what fits in the tallest row that Excel allows, of 409 points.
	mostLines = 27
)

// wrappedLines estimates how many lines a text takes in a column. It errs on the high side, since the font may be
// replaced by a wider one.
func wrappedLines(text string, width float64) (lines int) {
	room := max(int(width)-1, 1)
	for paragraph := range strings.SplitSeq(text, "\n") {
		lines++
		used := 0
		for word := range strings.FieldsSeq(paragraph) {
			size := utf8.RuneCountInString(word)
			if used > 0 && used+size > room {
				lines, used = lines+1, 0
			}
			full := (size - 1) / room
			lines, used = lines+full, used+size-full*room+1
		}
	}
	return lines
}

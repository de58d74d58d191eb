package sheet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	wholeNumber = regexp.MustCompile(`^(\d+)(?:[.,]0{1,2})?$`)
	scientific  = regexp.MustCompile(`^(\d)[.,](\d+)[eE]\+?(\d{1,2})$`)
	// textFormula is how exports keep a spreadsheet from dropping zeros: ="0071".
	textFormula = regexp.MustCompile(`^="([^"]*)"$`)
	noValue     = regexp.MustCompile(`(?i)^\(?(n ?[/.]? ?a\.?|not applicable|none|null|[-–—]+)\)?$`)
	errorValue  = regexp.MustCompile(`^#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|#+)$`)
)

// value reads one cell of a known column.
func (r *Reader) value(col Column, cell string) (string, error) {
	if n := utf8.RuneCountInString(cell); col.MaxChars > 0 && n > col.MaxChars {
		return "", fmt.Errorf("it has %d characters, and the limit is %d", n, col.MaxChars)
	}
	if col.Kind == ID {
		return cell, nil
	}
	text := textFormula.ReplaceAllString(tidy(cell), "$1")
	switch {
	case text == "", col.Kind != Text && noValue.MatchString(text):
		return "", nil
	case errorValue.MatchString(text):
		return "", fmt.Errorf("it holds the spreadsheet error %s", text)
	case col.Kind == Integer:
		return readInteger(text)
	case col.Kind == Date:
		return readDate(text, r.opts.Dates, r.date1904)
	case col.Kind == Drug:
		return readDrug(text)
	}
	return text, nil
}

func readInteger(text string) (string, error) {
	if m := wholeNumber.FindStringSubmatch(strings.TrimLeft(text, "'vV")); m != nil {
		if n, err := strconv.ParseInt(m[1], 10, 32); err == nil && n > 0 {
			return strconv.FormatInt(n, 10), nil
		}
	}
	return "", fmt.Errorf("%q is not a whole number above zero", excerpt(text))
}

// readDrug undoes what a spreadsheet does to an NDC that it takes for a number. Only four-digit labeler codes start
// with a zero, and for those, padding to eleven digits gives the right code whether it had ten or eleven before.
func readDrug(text string) (string, error) {
	digits := strings.TrimPrefix(text, "'")
	if m := scientific.FindStringSubmatch(digits); m != nil {
		if exponent, _ := strconv.Atoi(m[3]); exponent != len(m[2]) {
			return "", fmt.Errorf("%s looks like an NDC whose last digits a spreadsheet dropped: format the column as text, and enter it again", text)
		}
		digits = m[1] + m[2]
	}
	m := wholeNumber.FindStringSubmatch(digits)
	if m == nil {
		return text, nil
	}
	if digits = m[1]; len(digits) >= 7 && len(digits) <= 9 && digits[0] != '0' {
		digits = strings.Repeat("0", 11-len(digits)) + digits
	}
	return digits, nil
}

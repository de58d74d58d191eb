package sheet

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// storable drops what no database or spreadsheet can hold.
func storable(cell string) string {
	if strings.IndexByte(cell, 0x1b) >= 0 {
		cell = colourCode.ReplaceAllString(cell, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\v', r == '\f':
			return '\n'
		case r < ' ' && r != '\t' && r != '\n' && r != '\r', r == 0xFFFE, r == 0xFFFF:
			return -1
		}
		return r
	}, cell)
}

func zeroWidth(r rune) bool { return r == 0x200B || r == 0xFEFF || r == 0xAD || r == 0x2060 }

func invisible(r rune) bool { return unicode.IsSpace(r) || r < ' ' || zeroWidth(r) }

// tidy makes text that looks the same be the same.
func tidy(cell string) string {
	visible := strings.Map(func(r rune) rune {
		if zeroWidth(r) {
			return -1
		}
		return r
	}, storable(cell))
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}

func excerpt(text string) string {
	if runes := []rune(tidy(text)); len(runes) > 80 {
		return string(runes[:80]) + "…"
	}
	return tidy(text)
}

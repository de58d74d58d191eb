package sheet

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

const (
	// cellUnits is how much of a text stays in one cell: Excel's 32,767 UTF-16 units, less room for the pointer.
	cellUnits = 32_000
	// overflowSheet holds the rest of texts that are too long for a cell.
	overflowSheet = "Long cells"
)

// fit returns what a cell can hold of a text, and files the rest.
func (t *Table) fit(at, text string) (any, error) {
	if text == "" {
		return nil, nil
	}
	first, rest := cut(storable(text))
	if rest == "" {
		return first, nil
	}
	w := t.book
	if w.overflow == nil {
		var err error
		if w.overflow, err = w.Table(overflowSheet, []Heading{{Name: "cell", Width: 22}, {Name: "part"}, {Name: "text", Width: 150}}); err != nil {
			return nil, err
		}
	}
	pointer := fmt.Sprintf("\n[continued in the worksheet %q, row %d]", overflowSheet, w.overflow.rows+1)
	for n := 2; rest != ""; n++ {
		var part string
		part, rest = cut(rest)
		if err := w.overflow.Row(t.name+"!"+at, n, part); err != nil {
			return nil, err
		}
	}
	return first + pointer, nil
}

// cut splits off what one cell holds, after white space if there is some near, so that no dose is split in two.
func cut(text string) (first, rest string) {
	units := 0
	for i, r := range text {
		if units += utf16.RuneLen(r); units > cellUnits {
			if space := strings.LastIndexAny(text[:i], " \n"); space > i-200 {
				i = space + 1
			}
			return text[:i], text[i:]
		}
	}
	return text, ""
}

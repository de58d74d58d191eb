package sheet

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// CSV writes a table as UTF-8, with the byte-order mark that Excel needs to know it.
type CSV struct{ out *csv.Writer }

// NewCSV starts a table with its header.
func NewCSV(w io.Writer, headings []Heading) (*CSV, error) {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return nil, err
	}
	c := &CSV{out: csv.NewWriter(w)}
	names := make([]any, len(headings))
	for i, h := range headings {
		names[i] = h.Name
	}
	return c, c.Row(names...)
}

// Row writes a row. A cell is a string, a Link, a number, or nil.
func (c *CSV) Row(cells ...any) error {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		switch v := cell.(type) {
		case nil:
		case float64:
			texts[i] = strconv.FormatFloat(v, 'f', -1, 64)
		default:
			texts[i] = defuse(fmt.Sprint(v))
		}
	}
	return c.out.Write(texts)
}

// Close writes what is buffered.
func (c *CSV) Close() error {
	c.out.Flush()
	return c.out.Error()
}

var signedNumber = regexp.MustCompile(`^[+-]\d+(\.\d+)?$`)

// defuse puts an apostrophe before text that a spreadsheet would run as a formula.
func defuse(text string) string {
	start := strings.TrimLeftFunc(text, invisible)
	if strings.IndexAny(start, "=+-@＝＋－＠") == 0 && !signedNumber.MatchString(text) {
		return "'" + text
	}
	return text
}

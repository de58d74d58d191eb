package sheet

import (
	"errors"
	"io"
	"strings"
)

// delimited splits lines into cells. encoding/csv would take the rows after an unclosed quote for part of its cell.
func delimited(in *lines, sep string) source {
	number := 0
	return func() (record, error) {
		for {
			line, err := in.next()
			if err != nil {
				return record{}, err
			}
			if number == 0 && sepHint.MatchString(line) {
				continue
			}
			if number++; decoration(line) {
				continue
			}
			rec, err := splitRecord(in, line, sep)
			if err != nil || filled(rec.cells) > 0 {
				rec.number = number
				return rec, err
			}
		}
	}
}

func splitRecord(in *lines, rest, sep string) (rec record, err error) {
	for more := true; more; {
		var cell string
		if opened, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); ok {
			q, err := readQuoted(in, opened, sep)
			if err != nil {
				return rec, err
			}
			if q.closed {
				rec.cells = append(rec.cells, q.cell)
				rest, more = strings.CutPrefix(q.rest, sep)
				more = more && sep != ""
				continue
			}
			if !strings.Contains(opened, `"`) {
				rec.problem = "a quote is opened and never closed"
			}
		}
		if cell, more = rest, false; sep != "" {
			cell, rest, more = strings.Cut(rest, sep)
		}
		rec.cells = append(rec.cells, cell)
	}
	return rec, nil
}

type quoted struct {
	cell, rest string
	closed     bool
}

// readQuoted reads from just after an opening quote to the closing one, over several lines if need be. If the cell
// does not end there, the quote was part of the text, and the lines are given back.
func readQuoted(in *lines, rest, sep string) (quoted, error) {
	var cell strings.Builder
	var taken []string
	for cell.Len() < maxRowBytes {
		text, after, found := strings.Cut(rest, `"`)
		cell.WriteString(text)
		if !found {
			line, err := in.next()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				return quoted{}, err
			}
			cell.WriteByte('\n')
			rest, taken = line, append(taken, line)
			continue
		}
		if rest, found = strings.CutPrefix(after, `"`); found {
			cell.WriteByte('"')
			continue
		}
		if after = strings.TrimLeft(after, " "); after == "" || sep != "" && strings.HasPrefix(after, sep) {
			return quoted{cell.String(), after, true}, nil
		}
		break
	}
	in.unread(taken)
	return quoted{}, nil
}

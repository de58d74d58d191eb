package sheet

import (
	"errors"
	"io"
	"strings"
)

// record is a row as its format gives it. A format without a header row names each cell.
type record struct {
	number  int
	cells   []string
	names   []string
	problem string
}

// source yields records that are not empty, then io.EOF.
type source func() (record, error)

// take reads up to n records.
func take(next source, n int) ([]record, error) {
	var records []record
	for len(records) < n {
		rec, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		records = append(records, rec)
	}
	return records, nil
}

// prepend yields records that were read ahead, then the rest.
func prepend(records []record, rest source) source {
	return func() (record, error) {
		if len(records) == 0 {
			return rest()
		}
		rec := records[0]
		records = records[1:]
		return rec, nil
	}
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimFunc(cell, invisible) != "" {
			n++
		}
	}
	return n
}

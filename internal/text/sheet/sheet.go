// Package sheet reads the tables that people have, and writes tables that are safe to hand on.
//
// A Reader takes XLSX, delimited text, JSON lines or a plain list, told apart by content. What spoils the whole file
// is an *Error; what spoils one row is that row's Problem, and reading goes on.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Limits that hold for every sheet.
const (
	MaxColumns   = 200
	maxRowBytes  = 1 << 20
	headerWindow = 50 // how many rows that are not empty may stand above the header
)

// Kind says how a column's cells are read.
type Kind int

const (
	// Text has its white space collapsed and its accents composed.
	Text Kind = iota
	// ID is kept as it was typed, without the white space around it.
	ID
	// Integer is a whole number above zero.
	Integer
	// Date becomes YYYY-MM-DD.
	Date
	// Drug is Text, unless it is a number: then it is an NDC, and gets back the zeros that a spreadsheet dropped.
	Drug
)

// Column is a column that the caller understands. Case, spaces and punctuation in a header do not count.
type Column struct {
	Name    string
	Aliases []string
	Kind    Kind
	// MaxChars, if set, is the most characters that a cell may hold.
	MaxChars int
	// Key columns mark the header row: it must name at least one.
	Key bool
}

// Options say what to look for, and settle what a file leaves open.
type Options struct {
	// Columns starts with the one that a list without a header fills.
	Columns []Column
	// MaxRows, if set, is the most rows that the file may hold.
	MaxRows int
	// Dates is "dmy" or "mdy". Without it, a date that reads both ways is a problem.
	Dates string
	// Encoding names the encoding of a text file that has no byte-order mark, such as "shift_jis".
	Encoding string
	// Worksheet picks one by name. Without it, the first visible one with a header is read.
	Worksheet string
}

// Row is one row that is not empty.
type Row struct {
	// Number is the one that a spreadsheet program shows beside the row.
	Number int
	// Cells follow Reader.Header, and may be fewer.
	Cells []string
	// Values holds the known columns that are filled and readable, by Column.Name.
	Values map[string]string
	// Problem names the row and says what is wrong with it, or is empty.
	Problem string
}

// Error is a fault in the file as a whole. Its text is meant for whoever sent the file.
type Error struct{ msg string }

func (e *Error) Error() string { return e.msg }

func refuse(format string, args ...any) error { return &Error{fmt.Sprintf(format, args...)} }

// record is a row as its format gives it. A format without a header row names each cell.
type record struct {
	number  int
	cells   []string
	names   []string
	problem string
}

// source yields records that are not empty, then io.EOF.
type source func() (record, error)

// Reader yields the rows of a sheet, in memory that does not grow with their number.
type Reader struct {
	opts     Options
	next     source
	close    func() error
	layout   layout
	notes    []string
	rows     int
	date1904 bool
	// mostRows is a number of rows that the file cannot exceed.
	mostRows int64
}

// Open finds the format and the header of a sheet. The caller closes the Reader.
func Open(file io.ReaderAt, size int64, opts Options) (*Reader, error) {
	r, err := open(file, size, opts)
	if err != nil || opts.MaxRows == 0 || r.mostRows <= int64(opts.MaxRows) {
		return r, err
	}
	// Counting first refuses too many rows before the caller has worked on any.
	for err == nil {
		_, err = r.nextRecord()
	}
	if closeErr := r.Close(); !errors.Is(err, io.EOF) {
		return nil, errors.Join(err, closeErr)
	}
	return open(file, size, opts)
}

func open(file io.ReaderAt, size int64, opts Options) (*Reader, error) {
	if opts.Dates != "" && opts.Dates != "dmy" && opts.Dates != "mdy" {
		return nil, refuse("the date order is %q: use dmy or mdy", opts.Dates)
	}
	head := make([]byte, min(size, 512))
	if _, err := file.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("read the sheet: %w", err)
	}
	r := &Reader{opts: opts, close: func() error { return nil }, layout: newLayout(opts.Columns)}
	var err error
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		err = r.openWorkbook(file, size)
	case bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0")):
		err = refuse("this is an old .xls workbook, or one with a password: save it as .xlsx without a password, or as CSV")
	case bytes.HasPrefix(head, []byte("%PDF-")), bytes.HasPrefix(head, []byte(`{\rtf`)):
		err = refuse("this is a PDF or RTF document, not a sheet: save it as .xlsx, CSV or plain text")
	default:
		r.mostRows = size/2 + 1
		err = r.openText(io.NewSectionReader(file, 0, size))
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Reader) nextRecord() (record, error) {
	rec, err := r.next()
	for err == nil && r.layout.repeatsHeader(rec) {
		rec, err = r.next()
	}
	if r.rows++; err == nil && r.opts.MaxRows > 0 && r.rows > r.opts.MaxRows {
		err = refuse("the sheet has more than %d rows, which is the limit: split it", r.opts.MaxRows)
	}
	return rec, err
}

// Next returns the next row, or io.EOF.
func (r *Reader) Next() (Row, error) {
	rec, err := r.nextRecord()
	if err != nil {
		return Row{}, err
	}
	cells, problem := r.layout.place(rec)
	if len(r.layout.header) > MaxColumns {
		return Row{}, refuse("row %d brings the sheet to more than %d columns, which is the limit", rec.number, MaxColumns)
	}
	row := Row{Number: rec.number, Cells: cells, Values: map[string]string{}}
	fail := func(format string, args ...any) {
		if row.Problem == "" {
			row.Problem = fmt.Sprintf("row %d", rec.number) + fmt.Sprintf(format, args...)
		}
	}
	if problem != "" {
		fail(": %s", problem)
	}
	for _, col := range r.opts.Columns {
		i, ok := r.layout.known[col.Name]
		if !ok || i >= len(cells) {
			continue
		}
		if value, err := r.value(col, cells[i]); err != nil {
			fail(", column %s: %v", r.layout.header[i], err)
		} else if value != "" {
			row.Values[col.Name] = value
		}
	}
	return row, nil
}

// Header returns the names of the columns, as the file spells them. It is complete only after the last row, because
// a JSON key or a column without a name joins it when a row first uses it.
func (r *Reader) Header() []string { return slices.Clone(r.layout.header) }

// Known returns the header's name for each known column that the file has, by Column.Name.
func (r *Reader) Known() map[string]string {
	names := map[string]string{}
	for column, i := range r.layout.known {
		names[column] = r.layout.header[i]
	}
	return names
}

// Notes lists what was guessed or passed over so far, for whoever sent the file.
func (r *Reader) Notes() []string { return slices.Clone(r.notes) }

// Close removes the temporary files of a large workbook.
func (r *Reader) Close() error { return r.close() }

func (r *Reader) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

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

package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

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

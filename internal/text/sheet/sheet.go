// Package sheet reads the tables that people have, and writes tables that are safe to hand on.
//
// A Reader takes XLSX, delimited text, JSON lines or a plain list, told apart by content. What spoils the whole file
// is an *Error; what spoils one row is that row's Problem, and reading goes on.
package sheet

import (
	"fmt"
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
	// Code is Text that identifies something. As in every kind but Text and ID, a filler such as "N/A" leaves it empty.
	Code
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

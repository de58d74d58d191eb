package sheet

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/labelwire/labelwire/internal/text/decode"
)

// separators are tried in this order. The empty one reads a line as a single cell.
var separators = []string{"", "\t", ",", ";", "|"}

var (
	sepHint = regexp.MustCompile(`^"?sep=(.)"?$`)
	markup  = regexp.MustCompile(`(?i)^<(\?xml|!doctype|html|table)`)
)

// textFile can be read from its start any number of times, so each guess at its form gets a fresh look.
type textFile func() io.Reader

func (r *Reader) openText(file *io.SectionReader) error {
	start, err := decode.Reader(file, r.opts.Encoding)
	if err != nil {
		return refuse("%v", err)
	}
	text := textFile(func() io.Reader {
		again, _ := decode.Reader(io.NewSectionReader(file, 0, file.Size()), r.opts.Encoding) // The name is known to be good.
		return again
	})
	head, _ := bufio.NewReader(start).Peek(512) // An error comes again when the lines are read.
	if binary(head) {
		return refuse("this is neither text nor an .xlsx workbook: save it as .xlsx, or as CSV or JSON lines in UTF-8")
	}
	if documentStart.Match(head) {
		r.next = jsonDocument(text(), head)
		return nil
	}
	first, err := firstLine(text())
	if err != nil {
		return err
	}
	switch {
	case markup.MatchString(first):
		return refuse("this is XML or a web page, not a sheet: save it as .xlsx or CSV")
	case strings.HasPrefix(first, "{"):
		r.next = jsonLines(newLines(text()))
		return nil
	}
	candidates := separators
	if hint := sepHint.FindStringSubmatch(first); hint != nil {
		candidates = hint[1:]
	}
	return r.openDelimited(text, candidates)
}

// binary allows some control characters, since exports leave colour codes and zero bytes in cells.
func binary(head []byte) bool {
	controls := 0
	for _, b := range head {
		if b < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1a\x1b", rune(b)) {
			controls++
		}
	}
	return controls > len(head)/4
}

func notUTF8(unit string, number int) error {
	return refuse(`%s %d is not UTF-8: save the file as UTF-8 ("CSV UTF-8" in Excel) or .xlsx, or name its encoding, such as windows-1252`, unit, number)
}

func firstLine(text io.Reader) (string, error) {
	for in := newLines(text); ; {
		line, err := in.next()
		if errors.Is(err, io.EOF) {
			return "", refuse("the file is empty")
		}
		if err != nil || !decoration(line) && !comment(line) {
			return strings.Trim(line, " "), err
		}
	}
}

// openDelimited takes the separator that gives the best header. Without any header, the file is a list.
func (r *Reader) openDelimited(text textFile, candidates []string) error {
	var sep string
	var best int
	var headless []record
	for _, candidate := range candidates {
		records, err := take(delimited(newLines(text()), candidate), headerWindow)
		if err != nil {
			return err
		}
		// Read whole, "question," names the column too, but the rows below it end in a separator.
		if at, score := r.layout.findHeader(records); score > best || score > 0 && score == best && sep == "" && len(records[at].cells) > 1 {
			sep, best = candidate, score
		}
		if headless == nil && r.layout.looksLikeTable(records, candidate) {
			headless = records
		}
	}
	if best == 0 && headless != nil {
		return r.layout.noHeader("the table", headless)
	}
	next := delimited(newLines(text()), sep)
	if best == 0 {
		r.startList(0, next)
		return nil
	}
	records, err := take(next, headerWindow)
	if err != nil {
		return err
	}
	at, _ := r.layout.findHeader(records)
	r.layout.width = len(records[at].cells)
	return r.startTable(records, at, next)
}

// looksLikeTable keeps a table whose header we do not know from being read as a list of sentences with commas.
func (l *layout) looksLikeTable(records []record, sep string) bool {
	split, tight := 0, 0
	for i, rec := range records {
		if filled(rec.cells) < 2 {
			continue
		}
		split++
		if !strings.HasPrefix(rec.cells[1], " ") {
			tight++
		}
		for _, cell := range rec.cells {
			if col, _ := l.match(cell); col != nil && (i == 0 || split == 1 && tight == 1) {
				return true
			}
		}
	}
	if sep == "\t" || sep == "|" {
		return 2*split > len(records)
	}
	return tight > 1 && 4*tight > 3*len(records)
}

// delimited splits lines into cells. It stands in for encoding/csv, which after an unclosed quote takes the rows
// that follow for part of the cell, and cannot give them back.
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

package sheet

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/labelwire/labelwire/internal/text/decode"
)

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

package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/labelwire/labelwire/internal/text/decode"
)

// lines yields the lines of a text in UTF-8, and can take lines back.
type lines struct {
	scanner *bufio.Scanner
	held    []string
	count   int
}

func newLines(text io.Reader) *lines {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(nil, maxRowBytes)
	// After an error, the scanner would pass off the start of a line as a whole one.
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		return splitLines(data, atEOF && scanner.Err() == nil)
	})
	return &lines{scanner: scanner}
}

// splitLines ends a line at LF, CRLF or CR.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	i := bytes.IndexAny(data, "\r\n")
	switch {
	case i < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case i < 0, data[i] == '\r' && i == len(data)-1 && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[i:], []byte("\r\n")):
		return i + 2, data[:i], nil
	}
	return i + 1, data[:i], nil
}

func (l *lines) next() (string, error) {
	if len(l.held) > 0 {
		line := l.held[0]
		l.held = l.held[1:]
		return line, nil
	}
	if !l.scanner.Scan() {
		switch err := l.scanner.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return "", refuse("line %d is longer than %d bytes, which is the limit", l.count+1, maxRowBytes)
		case errors.Is(err, decode.ErrNotUTF8):
			return "", notUTF8("line", l.count+1)
		case err != nil:
			return "", fmt.Errorf("read line %d: %w", l.count+1, err)
		}
		return "", io.EOF
	}
	l.count++
	// Files that were joined have a byte-order mark at each seam.
	return strings.TrimPrefix(l.scanner.Text(), "\ufeff"), nil
}

func (l *lines) unread(lines []string) { l.held = append(lines, l.held...) }

// decoration is a line that holds no row: blank, a code fence, or the rule below a Markdown header.
func decoration(line string) bool {
	line = strings.TrimFunc(line, invisible)
	return strings.HasPrefix(line, "```") || strings.Trim(line, "|-: ") == ""
}

func comment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ")
}

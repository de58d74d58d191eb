package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// textEncoding tells the encoding from a file's first bytes. Nil means UTF-8 where a line is valid as such.
func textEncoding(head []byte, named string) (encoding.Encoding, error) {
	has := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case has("\xFF\xFE\x00\x00"), has("\x00\x00\xFE\xFF"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), nil
	case has("\xFF\xFE"), has("\xFE\xFF"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), nil
	case has("\xEF\xBB\xBF"):
		return nil, nil
	case named != "":
		enc, err := htmlindex.Get(named)
		if err != nil {
			return nil, refuse("the encoding %q is unknown: use a name such as utf-8, windows-1250 or shift_jis", named)
		}
		return enc, nil
	case zeros[1] > len(head)/4 && zeros[0] < len(head)/16+1:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), nil
	case zeros[0] > len(head)/4 && zeros[1] < len(head)/16+1:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), nil
	}
	controls := 0
	for _, b := range head {
		if b > 0 && b < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1a\x1b", rune(b)) {
			controls++
		}
	}
	if controls > len(head)/32+1 {
		return nil, refuse("this is neither text nor an .xlsx workbook: save it as .xlsx, CSV or JSON lines")
	}
	return nil, nil
}

// lines yields the lines of a text in UTF-8, and can take lines back.
type lines struct {
	scanner *bufio.Scanner
	held    []string
	count   int
	// guessed is called for the first line that is not UTF-8.
	guessed func(line int)
}

func newLines(text io.Reader, guessed func(line int)) *lines {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(nil, maxRowBytes)
	scanner.Split(splitLines)
	return &lines{scanner: scanner, guessed: guessed}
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
		case err != nil:
			return "", fmt.Errorf("read line %d: %w", l.count+1, err)
		}
		return "", io.EOF
	}
	l.count++
	line := strings.TrimPrefix(l.scanner.Text(), "\ufeff")
	if !utf8.ValidString(line) {
		line, _ = charmap.Windows1252.NewDecoder().String(line)
		if l.guessed != nil {
			l.guessed(l.count)
			l.guessed = nil
		}
	}
	return line, nil
}

func (l *lines) unread(lines []string) { l.held = append(lines, l.held...) }

// decoration is a line that holds no row: blank, a code fence, or the rule below a Markdown header.
func decoration(line string) bool {
	line = strings.TrimFunc(line, invisible)
	return strings.HasPrefix(line, "```") || strings.Trim(line, "|-: ") == ""
}

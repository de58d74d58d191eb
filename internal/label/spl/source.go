package spl

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/antchfx/xmlquery"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Limits on one XML file. The largest real label seen has 1.5 MB and a depth of 30.
const (
	MaxBytes = 64 << 20
	MaxDepth = 256
	// maxNodes bounds the tree's memory, which follows the number of elements and attributes, not of bytes.
	maxNodes = 2_000_000
)

// The causes for which a file is refused. Every error of Read and Parse wraps one of them.
var (
	ErrEmpty     = errors.New("the file is empty")
	ErrTruncated = errors.New("the XML is cut short")
	ErrMalformed = errors.New("the XML is not well formed")
	ErrNotSPL    = errors.New("not an SPL document")
	ErrTooLarge  = errors.New("the XML is too large")
	ErrTooDeep   = errors.New("the XML is nested too deeply")
	ErrNotLabel  = errors.New("not a product label")
)

const hl7 = "urn:hl7-org:v3"

// load returns the root element of an SPL file.
func load(data []byte) (*node, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%w: the limit is %d MB", ErrTooLarge, MaxBytes>>20)
	}
	data, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	data = bytes.Trim(data, " \t\r\n\x00\x1a")
	if err := checkOutline(data); err != nil {
		return nil, err
	}
	tree, err := xmlquery.ParseWithOptions(bytes.NewReader(data), xmlquery.ParserOptions{Decoder: &xmlquery.DecoderOptions{
		Strict: true,
		Entity: xml.HTMLEntity,
		// The bytes are UTF-8 by now, whatever the declaration says.
		CharsetReader: func(_ string, r io.Reader) (io.Reader, error) { return r, nil },
	}})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	root := child(tree, "document")
	if root == nil || root.NamespaceURI != hl7 {
		return nil, fmt.Errorf("%w: its root element is not in the namespace %s", ErrNotSPL, hl7)
	}
	return root, nil
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

// toUTF8 believes the bytes before the declaration, which editors leave as it was when they convert a file.
func toUTF8(data []byte) ([]byte, error) {
	if order, ok := utf16Order(data); ok {
		return unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if utf8.Valid(data) {
		return data, nil
	}
	if m := declaredEncoding.FindSubmatch(data[:min(len(data), 200)]); m != nil {
		if enc, name := charset.Lookup(string(m[1])); enc != nil && !bytes.HasPrefix([]byte(name), []byte("utf-")) {
			return enc.NewDecoder().Bytes(data)
		}
	}
	if mostlyUTF8(data) {
		// Damaged UTF-8. Read as Latin-1 it would turn every ≥ and µ into debris, so the parser gets to refuse it.
		return data, nil
	}
	return charmap.Windows1252.NewDecoder().Bytes(data)
}

func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch string(data[:min(len(data), 2)]) {
	case "\xff\xfe", "<\x00":
		return unicode.LittleEndian, true
	case "\xfe\xff", "\x00<":
		return unicode.BigEndian, true
	}
	return unicode.BigEndian, false
}

func mostlyUTF8(data []byte) bool {
	balance := 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
		data = data[size:]
	}
	return balance >= 0
}

// checkOutline finds, without building a tree, what the XML parser would miss or pay dearly to find.
func checkOutline(data []byte) error {
	if len(data) == 0 {
		return ErrEmpty
	}
	if data[0] != '<' {
		return fmt.Errorf("%w: it is not XML", ErrNotSPL)
	}
	ended := bytes.HasSuffix(data, []byte("</document>"))
	depth, nodes, rooted := 0, 0, false
	for len(data) > 0 {
		at := bytes.IndexByte(data, '<')
		if at < 0 {
			at = len(data)
		}
		if depth == 0 && len(bytes.TrimSpace(data[:at])) > 0 {
			return fmt.Errorf("%w: there is text outside the root element", ErrMalformed)
		}
		if data = data[at:]; len(data) == 0 {
			break
		}
		size, attributes := markupSize(data)
		if size < 0 {
			return fmt.Errorf("%w: it ends inside a tag; get the file again", ErrTruncated)
		}
		tag := data[:size]
		data = data[size:]
		if tag[1] == '/' {
			depth--
			continue
		}
		if nodes += 1 + attributes; nodes > maxNodes {
			return fmt.Errorf("%w: the limit is %d elements and attributes", ErrTooLarge, maxNodes)
		}
		if tag[1] == '!' || tag[1] == '?' {
			continue
		}
		if depth == 0 {
			if err := checkRoot(tag, rooted); err != nil {
				return err
			}
			rooted = true
		}
		if depth >= MaxDepth {
			return fmt.Errorf("%w: the limit is %d levels", ErrTooDeep, MaxDepth)
		}
		if tag[size-2] != '/' {
			depth++
		}
	}
	// A file that does end with its root has an unclosed element, which the parser will name with its line.
	if depth > 0 && !ended || !rooted {
		return fmt.Errorf("%w: it ends before </document>; get the file again", ErrTruncated)
	}
	return nil
}

func checkRoot(tag []byte, second bool) error {
	if second {
		return fmt.Errorf("%w: it has a second root element; keep one document in each file", ErrMalformed)
	}
	name := tag[1:bytes.IndexAny(tag, " \t\r\n/>")]
	if local := name[bytes.IndexByte(name, ':')+1:]; string(local) != "document" {
		return fmt.Errorf("%w: its root element is %.40q", ErrNotSPL, name)
	}
	return nil
}

var enclosures = [...][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}}

// markupSize measures the tag, comment or declaration that data begins with. The size is -1 if it never ends.
func markupSize(data []byte) (size, attributes int) {
	if len(data) > 1 && (data[1] == '!' || data[1] == '?') {
		for _, e := range enclosures {
			if rest, ok := bytes.CutPrefix(data, []byte(e[0])); ok {
				if end := bytes.Index(rest, []byte(e[1])); end >= 0 {
					return len(e[0]) + end + len(e[1]), 0
				}
				return -1, 0
			}
		}
	}
	inSubset := false // between the brackets of a DOCTYPE
	for i := 1; i < len(data); i++ {
		switch c := data[i]; c {
		case '>':
			if !inSubset {
				return i + 1, attributes
			}
		case '[', ']':
			inSubset = c == '[' && data[1] == '!'
		case '"', '\'':
			end := bytes.IndexByte(data[i+1:], c)
			if end < 0 {
				return -1, 0
			}
			i += end + 1
			attributes++
		}
	}
	return -1, 0
}

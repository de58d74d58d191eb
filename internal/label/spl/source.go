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

	"github.com/labelwire/labelwire/internal/text/decode"
)

// Limits on one XML file. Real labels have up to a few MB, and most a depth below 30, but some pass 256.
const (
	MaxBytes = 64 << 20
	// MaxDepth bounds the stack, of which a level takes a few kB.
	MaxDepth = 10_000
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
func load(data []byte, mostNodes int) (*node, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%w: the limit is %d MB", ErrTooLarge, MaxBytes>>20)
	}
	data, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	data = bytes.Trim(data, " \t\r\n\x00\x1a")
	if err := checkOutline(data, mostNodes); err != nil {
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

// toUTF8 reads a file in the encoding that it declares, unless it is UTF-8: editors leave the declaration as it was
// when they convert a file, and to obey it would turn µg into Âµg.
func toUTF8(data []byte) ([]byte, error) {
	var declared string
	if m := declaredEncoding.FindSubmatch(data[:min(len(data), 200)]); m != nil && !utf8.Valid(data) {
		declared = string(m[1])
	}
	text, err := decode.Bytes(data, declared)
	switch {
	case err != nil && errors.Is(checkOutline(bytes.TrimSpace(data), maxNodes), ErrTruncated):
		return nil, fmt.Errorf("%w: get the file again", ErrTruncated)
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return text, nil
}

// checkOutline finds, without building a tree, what the XML parser would miss or pay dearly to find.
func checkOutline(data []byte, mostNodes int) error {
	if len(data) == 0 {
		return ErrEmpty
	}
	if data[0] != '<' {
		return fmt.Errorf("%w: it is not XML", ErrNotSPL)
	}
	if bytes.HasPrefix(data, []byte("<\x00")) {
		return fmt.Errorf("%w: it has zero bytes, as UTF-16 without a byte-order mark does: save the file as UTF-8", ErrMalformed)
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
		if nodes += 1 + attributes; nodes > mostNodes {
			return fmt.Errorf("%w: the limit is %d elements and attributes", ErrTooLarge, mostNodes)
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

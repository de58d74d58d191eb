package archive

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

type format int

const (
	otherFormat format = iota
	xmlFormat
	zipFormat
)

// headSize is how much of a file is needed to tell its format.
const headSize = 1024

// sniff tells a format by content. The name decides only when the content says nothing, so that an error page
// or an empty file saved as label.xml is reported and not passed over.
func sniff(name string, head []byte) format {
	head = head[:min(len(head), headSize)]
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06")) {
		return zipFormat
	}
	// Without its zero bytes, the start of a UTF-16 file reads as ASCII.
	text := bytes.TrimLeft(bytes.ReplaceAll(head, []byte{0}, nil), "\xef\xbb\xbf\xff\xfe\ufeff \t\r\n")
	switch ext := extension(name); {
	case bytes.HasPrefix(text, []byte("<")) && bytes.Contains(text, []byte("urn:hl7-org:v3")), ext == ".xml":
		return xmlFormat
	case ext == ".zip":
		return zipFormat
	}
	return otherFormat
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// irrelevantExtensions are not even opened. Office files are among them because they are ZIPs full of XML.
var irrelevantExtensions = strings.Fields(".jpg .jpeg .png .gif .bmp .tif .tiff .svg .pdf .xsl .xsd .docx .xlsx .pptx .ods .odt .jar")

func irrelevant(name string) bool { return slices.Contains(irrelevantExtensions, extension(name)) }

// hidden recognizes what operating systems and tools leave in folders.
func hidden(element string) bool {
	return element == "__MACOSX" || strings.HasPrefix(element, ".") && element != "." && element != ".."
}

func fingerprint(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%x", sum[:16])
}

// readXML reads a file that is said to have this size.
func readXML(name string, r io.Reader, size int64) File {
	tooLarge := fmt.Errorf("%w: the limit is %d MB", spl.ErrTooLarge, spl.MaxBytes>>20)
	if size < 0 || size > spl.MaxBytes {
		return failure(name, tooLarge)
	}
	buf := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(r, spl.MaxBytes+1)); err != nil {
		return failure(name, err)
	}
	if buf.Len() > spl.MaxBytes {
		return failure(name, tooLarge)
	}
	return File{Name: name, Data: buf.Bytes()}
}

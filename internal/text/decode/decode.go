// Package decode turns the bytes of a text file into UTF-8. It never guesses, since a wrong guess garbles µ and ≥ unseen.
package decode

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 ends a Reader at the first byte that should be UTF-8 and is not.
var ErrNotUTF8 = encoding.ErrInvalidUTF8

// Reader reads r in the encoding of its byte-order mark, or else in the named one, which is UTF-8 by default.
func Reader(r io.Reader, name string) (io.Reader, error) {
	enc, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return nil, fmt.Errorf("the encoding %q is unknown: use a name such as utf-8, windows-1252 or shift_jis", name)
	}
	if enc == unicode.UTF8 {
		enc = encoding.Nop // UTF-8's own decoder would replace bad bytes before the validator saw them.
	}
	return transform.NewReader(transform.NewReader(r, unicode.BOMOverride(enc.NewDecoder())), encoding.UTF8Validator), nil
}

// Bytes reads a whole file through Reader.
func Bytes(data []byte, name string) ([]byte, error) {
	r, err := Reader(bytes.NewReader(data), name)
	if err != nil {
		return nil, err
	}
	text := bytes.NewBuffer(make([]byte, 0, len(data)+bytes.MinRead))
	if _, err := text.ReadFrom(r); err != nil {
		return nil, fmt.Errorf("line %d is not UTF-8: save the file as UTF-8", 1+bytes.Count(text.Bytes(), []byte("\n")))
	}
	return text.Bytes(), nil
}

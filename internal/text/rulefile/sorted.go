package rulefile

import (
	"bytes"
	"compress/gzip"
	"io"
	"sort"
	"strings"
)

// Sorted is a table too large to be worth a map: lines of a key, a tab and a value, in the order of their keys.
type Sorted string

// Unpack reads a gzipped Sorted.
func Unpack(file []byte) Sorted {
	reader, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		panic(err)
	}
	var text strings.Builder
	if _, err := io.Copy(&text, reader); err != nil {
		panic(err)
	}
	return Sorted(text.String())
}

// Get returns the value of a key.
func (t Sorted) Get(key string) (string, bool) {
	text := string(t)
	lineAt := func(i int) string {
		line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:i], '\n')+1:], "\n")
		return line
	}
	key += "\t"
	if i := sort.Search(len(text), func(i int) bool { return lineAt(i) >= key }); i < len(text) && strings.HasPrefix(lineAt(i), key) {
		return lineAt(i)[len(key):], true
	}
	return "", false
}

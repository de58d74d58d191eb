package redline

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"regexp"
	"sort"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

var (
	//go:embed data/patterns.txt
	patternFile string
	//go:embed data/topics.tsv
	topicFile string
	//go:embed data/opposites.txt
	oppositeFile string
	// The lower-cased words of SCOWL, size 95, sorted. Its licence is in data/words.LICENSE.
	//go:embed data/words.txt.gz
	wordFile []byte
)

var patterns = sync.OnceValue(func() map[string]*regexp.Regexp { return rulefile.Patterns(patternFile, "(?i)", "") })

func pattern(name string) *regexp.Regexp { return patterns()[name] }

var dictionary = sync.OnceValue(func() string {
	packed, err := gzip.NewReader(bytes.NewReader(wordFile))
	if err != nil {
		panic(err)
	}
	var words strings.Builder
	if _, err := io.Copy(&words, packed); err != nil {
		panic(err)
	}
	return words.String()
})

// isEnglish reports whether a folded word is in the dictionary, which is searched as it lies, a word a line.
func isEnglish(w string) bool {
	words := dictionary()
	lineAt := func(i int) string {
		line, _, _ := strings.Cut(words[strings.LastIndexByte(words[:i], '\n')+1:], "\n")
		return line
	}
	i := sort.Search(len(words), func(i int) bool { return lineAt(i) >= w })
	return i < len(words) && lineAt(i) == w
}

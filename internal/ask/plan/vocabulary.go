package plan

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

var (
	//go:embed words.txt
	wordFile string
	//go:embed patterns.txt
	patternFile string
)

var (
	grammar        = rulefile.List(wordFile, "grammar")
	fillers        = rulefile.List(wordFile, "filler")
	compareWords   = rulefile.List(wordFile, "compare")
	medicalEndings = rulefile.List(wordFile, "medical")
	formNouns      = rulefile.List(wordFile, "form")

	patterns = sync.OnceValue(func() map[string]*regexp.Regexp { return rulefile.Patterns(patternFile, `(?:^| )(?:`, `)(?: |$)`) })
)

// matches reports whether a pattern of patterns.txt is found in the words.
func matches(pattern string, words []string) bool {
	return patterns()[pattern].MatchString(strings.Join(words, " "))
}

package redline

import (
	_ "embed"
	"regexp"
	"sync"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

var (
	//go:embed data/patterns.txt
	patternFile string
	//go:embed data/topics.tsv
	topicFile string
)

var patterns = sync.OnceValue(func() map[string]*regexp.Regexp { return rulefile.Patterns(patternFile, "(?i)", "") })

func pattern(name string) *regexp.Regexp { return patterns()[name] }

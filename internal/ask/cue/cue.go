// Package cue finds turns of phrase in a question, by the named patterns in data/. The gate and the planner both use them.
package cue

import (
	_ "embed"
	"regexp"
	"sync"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

var (
	//go:embed data/gate-patterns.txt
	gatePatternFile string
	//go:embed data/patterns.txt
	patternFile string
)

var patterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	return rulefile.Patterns(gatePatternFile+patternFile, `(?:^| )(?:`, `)(?: |$)`)
})

// Has reports whether the named pattern matches whole words of a text that Normalize has prepared.
func Has(name, text string) bool { return patterns()[name].MatchString(text) }

// Replace puts a word in place of each match of the named pattern.
func Replace(name, text, word string) string {
	return patterns()[name].ReplaceAllLiteralString(text, " "+word+" ")
}

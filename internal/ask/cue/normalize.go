package cue

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

var (
	plainToken  = regexp.MustCompile(`\d+(?:\.\d+)?|\pL[\pL\pN]*|[<>≤≥]=?|[.?]`)
	dashedRange = regexp.MustCompile(`(\d) ?[-–] ?(\d)`)
	// "Off-label" does not cite the label.
	offLabel = regexp.MustCompile(`(?i)\boff[ -]label`)
	// These would otherwise be read as "I" and "I'm".
	romanOne      = regexp.MustCompile(`(?i)\b(phase|type|class|stage|grade|factor|bipolar|schedule|part|study|trial|angiotensin) I\b`)
	intramuscular = regexp.MustCompile(`\bIM\b|\bI\.[MV]\.|\bi\.[mv]\.|\bim (?:dos|inj|or iv|route)`)
)

// Normalize prepares text for the patterns.
func Normalize(text string) string {
	text = dashedRange.ReplaceAllString(offLabel.ReplaceAllString(text, "offlabel"), "$1 to $2")
	text = strings.ReplaceAll(romanOne.ReplaceAllString(text, "$1 1"), "i.e.", "")
	if text != strings.ToUpper(text) {
		text = intramuscular.ReplaceAllStringFunc(text, func(found string) string {
			_, rest, _ := strings.Cut(found, " ")
			return "injected " + rest
		})
	}
	text = strings.NewReplacer("'", "", "’", "", "`", "").Replace(words.Fold(text))
	return strings.Join(plainToken.FindAllString(text, -1), " ")
}

//go:embed data/shorthand.txt
var shorthandFile string

// keywords are the words that the patterns turn on and that people often misspell.
var shorthand, keywords = func() (shorthand map[string]string, keywords []string) {
	shorthand = rulefile.Pairs(shorthandFile)
	for word, long := range shorthand {
		if long == "" {
			keywords = append(keywords, word)
		}
	}
	slices.Sort(keywords)
	return shorthand, keywords
}()

// Expand writes out the shorthand in a normalized text, and corrects typos in the words that the patterns turn on.
func Expand(text string) string {
	said := strings.Fields(text)
	for i, word := range said {
		if long := shorthand[word]; long != "" {
			said[i] = long
		} else if meant, edits := drug.Speller.Nearest(word, keywords); edits == 1 {
			said[i] = meant[len(meant)-1] // "overdosed" rather than "overdose"
		}
	}
	return strings.Join(said, " ")
}

// MisspellsKeyword reports whether a word is likely a typo of one that the patterns turn on, and so no drug's name.
func MisspellsKeyword(word string) bool {
	return slices.ContainsFunc(keywords, func(meant string) bool { _, ok := dictionary.Resembles(word, meant); return ok })
}

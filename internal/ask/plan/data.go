package plan

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

var (
	//go:embed data/words.txt
	askedWordFile string
	//go:embed data/gate.txt
	gateFile string
	//go:embed data/gate-patterns.txt
	gatePatternFile string
	//go:embed data/patterns.txt
	patternFile string
	//go:embed data/shorthand.txt
	shorthandFile string
	//go:embed data/weights.tsv
	weightFile string
)

var (
	variants       = rulefile.List(askedWordFile, "variant")
	grammar        = rulefile.List(askedWordFile, "grammar")
	fillers        = rulefile.List(askedWordFile, "filler")
	compareWords   = rulefile.List(askedWordFile, "compare")
	medicalEndings = rulefile.List(askedWordFile, "medical")
)

var patterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	return rulefile.Patterns(gatePatternFile+patternFile, `(?:^| )(?:`, `)(?: |$)`)
})

func matches(pattern, text string) bool { return patterns()[pattern].MatchString(text) }

var (
	plainToken  = regexp.MustCompile(`\d+(?:\.\d+)?|\pL[\pL\pN]*|[<>≤≥]=?|[.?]`)
	dashedRange = regexp.MustCompile(`(\d) ?[-–] ?(\d)`)
	// "Off-label" does not cite the label.
	offLabel = regexp.MustCompile(`(?i)\boff[ -]label`)
	// These would otherwise be read as "I" and "I'm".
	romanOne      = regexp.MustCompile(`(?i)\b(phase|type|class|stage|grade|factor|bipolar|schedule|part|study|trial|angiotensin) I\b`)
	intramuscular = regexp.MustCompile(`\bIM\b|\bI\.[MV]\.|\bi\.[mv]\.|\bim (?:dos|inj|or iv|route)`)
)

// plain prepares text for the patterns.
func plain(text string) string {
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

package lookup

import (
	"regexp"

	"github.com/labelwire/labelwire/internal/text/words"
)

// A date such as 12.3.24 has the same form, but a guideline's numbers all begin with 1.
var number = regexp.MustCompile(`(?:^|[^\d.])(1\.\d{1,2}\.\d{1,2})\b`)

// Numbers returns the recommendation numbers that a question gives.
func Numbers(question string) (ids []string) {
	for _, m := range number.FindAllStringSubmatch(question, maxNamed) {
		ids = words.AppendNew(ids, m[1])
	}
	return ids
}

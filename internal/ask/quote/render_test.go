package quote

import (
	"strings"
	"testing"

	"github.com/labelwire/labelwire/schemas"
)

func TestRenderMarksOnlyRowsThatAreLeftOut(t *testing.T) {
	// The row of stage B is exactly as long as the rule.
	const text = "Table 1\n\n| Stage | Dose |\n|---|---|\n| A | 10 |\n| B | 5 |\n| C | 2.5 |"
	for _, want := range []string{
		"| Stage | Dose |\n| A | 10 |",
		"Table 1\n| Stage | Dose |\n| A | 10 |",
		"| Stage | Dose |\n[…]\n| C | 2.5 |",
		"| Stage | Dose |\n| A | 10 |\n[…]\n| C | 2.5 |",
	} {
		var quotes []schemas.Quote
		for line := range strings.SplitSeq(want, "\n") {
			if start := strings.Index(text, line); start >= 0 {
				quotes = append(quotes, schemas.Quote{Role: schemas.RoleContext, Text: line, Start: start, End: start + len(line)})
			}
		}
		quotes[len(quotes)-1].Role = schemas.RoleEvidence
		if got, _, _ := strings.Cut(Render(quotes), "\n[Source"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

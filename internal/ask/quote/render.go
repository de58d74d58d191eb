package quote

import (
	"fmt"
	"strings"

	"github.com/labelwire/labelwire/schemas"
)

// Render writes quotes as an answer's text. Quotes from one section share a source line, and "[…]" stands
// wherever text between them is left out, or a table goes on past them.
func Render(quotes []schemas.Quote) string {
	const separator = 8 // bytes; anything longer between two quotes is more than white space and a list marker
	var out strings.Builder
	for i, q := range quotes {
		if out.WriteString(q.Text); q.MoreRows {
			out.WriteString("\n[…]")
		}
		if i+1 < len(quotes) && sameSection(q, quotes[i+1]) {
			if out.WriteString("\n"); !q.MoreRows && quotes[i+1].Start-q.End > separator && !partedByRule(quotes, i) {
				out.WriteString("[…]\n")
			}
			continue
		}
		m := q.Metadata
		fmt.Fprintf(&out, "\n[Source: %s (%s), %s, set %s version %d, %s]\n\n", m.DrugName, m.Labeler, m.SectionPath, m.SetID, m.Version, m.LastUpdated)
	}
	return strings.TrimSpace(out.String())
}

// partedByRule reports whether quote i ends with a table's header, and the next begins just under its rule.
// A short row can be as long as the rule, so the length counts only after the first row that is quoted.
func partedByRule(quotes []schemas.Quote, i int) bool {
	q := quotes[i]
	header := lastLine(q.Text)
	if q.Role != schemas.RoleContext || !strings.HasPrefix(header, "|") || strings.Contains(q.Text, "|\n|") ||
		i > 0 && sameSection(quotes[i-1], q) && header == q.Text && strings.HasPrefix(lastLine(quotes[i-1].Text), "|") {
		return false
	}
	columns := strings.Count(header, "|") - strings.Count(header, `\|`) - 1
	return quotes[i+1].Start-q.End == len("\n|\n")+columns*len("---|")
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func sameSection(a, b schemas.Quote) bool {
	return a.SectionID == b.SectionID && a.Metadata.SetID == b.Metadata.SetID && a.Metadata.Version == b.Metadata.Version
}

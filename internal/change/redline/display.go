package redline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/schemas"
)

// Cells returns the redline of a table's row, a cell at a time. Either text may be empty, for a row that was added or
// removed. It returns nil unless each is one row, and both have as many cells.
func Cells(old, new string) [][]Span {
	was, is := splitRow(old), splitRow(new)
	if old == "" {
		was = make([]string, len(is))
	}
	if new == "" {
		is = make([]string, len(was))
	}
	if len(was) != len(is) {
		return nil
	}
	var cells [][]Span
	for i := range was {
		cells = append(cells, Words(was[i], is[i]))
	}
	return cells
}

func splitRow(text string) (cells []string) {
	if len(text) < 2 || text[0] != '|' || !strings.HasSuffix(text, " |") || strings.Contains(text, "\n") {
		return nil
	}
	// The renderer writes a bar inside a cell as \|, so only a border has a space before it.
	for cell := range strings.SplitSeq(strings.TrimSuffix(text[1:], " |"), " |") {
		cells = append(cells, strings.ReplaceAll(strings.TrimSpace(cell), `\|`, "|"))
	}
	return cells
}

// SectionName is a section's path as people should see it.
func SectionName(path string, highlight bool) string {
	if highlight && !strings.HasPrefix(strings.ToLower(path), "highlights") {
		return "Highlights: " + path
	}
	return cmp.Or(path, "Untitled section")
}

// NewContext returns the lines of an edit's context that a reader of the section's earlier edits has not just seen.
func NewContext(earlier []schemas.Edit, e schemas.Edit) []string {
	if len(earlier) == 0 {
		return e.Context
	}
	last := earlier[len(earlier)-1]
	return slices.DeleteFunc(slices.Clone(e.Context), func(line string) bool {
		return line == last.New || line == last.Old || slices.Contains(last.Context, line)
	})
}

package wording

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/schemas"
)

// Watched reports whether an edit holds a term that the reader watches for. It is nil if there is none.
type Watched func(schemas.SectionChange, schemas.Edit) bool

// sectionEdit is an edit and the index of its section.
type sectionEdit struct {
	schemas.Edit
	section int
	watched bool
}

// inOrder is for anything that has no room for every edit: the watched first, and then the most severe.
// Equals keep the order that they came in.
func inOrder(sections []schemas.SectionChange, watched Watched) (edits []sectionEdit) {
	for i, section := range sections {
		for _, edit := range section.Edits {
			edits = append(edits, sectionEdit{edit, i, watched != nil && watched(section, edit)})
		}
	}
	rank := func(e sectionEdit) int {
		if e.watched {
			return e.Severity + 1000
		}
		return e.Severity
	}
	slices.SortStableFunc(edits, func(a, b sectionEdit) int { return rank(b) - rank(a) })
	return edits
}

// Preview is the edits that stand for a change in a list.
type Preview struct {
	// Sections hold only the edits that are shown.
	Sections []schemas.SectionChange
	// More counts the edits that are left out, and Elsewhere names the first sections of which none is shown.
	More      int
	Elsewhere []string
}

const previewEdits, previewHeadings = 3, 4

// NewPreview takes the watched edits. Unless headlines stand for the change, it goes on with the most severe, but takes
// none that is less severe than another in its section.
func NewPreview(sections []schemas.SectionChange, watched Watched, headlined bool) (p Preview) {
	room := previewEdits
	var shown []int // for each of p.Sections, its index in sections
	for _, e := range inOrder(sections, watched) {
		s := sections[e.section]
		switch _, heading := SplitPath(s.Path); {
		case e.Old == "" && e.New == heading && len(s.Edits) > 1 && !e.watched:
			// The section's name shows a new heading.
		case room == 0 || !e.watched && (headlined || e.Severity < s.Severity):
			p.More++
		default:
			if !slices.Contains(shown, e.section) {
				s.Edits = nil
				p.Sections, shown = append(p.Sections, s), append(shown, e.section)
			}
			into := &p.Sections[slices.Index(shown, e.section)]
			into.Edits, room = append(into.Edits, e.Edit), room-1
		}
	}
	for i, s := range sections {
		if !slices.Contains(shown, i) {
			p.Elsewhere = append(p.Elsewhere, SectionHeading(s))
		}
	}
	if len(p.Elsewhere) > previewHeadings {
		p.Elsewhere = append(p.Elsewhere[:previewHeadings], "…")
	}
	return p
}

// Excerpt returns an edit's redline from just before its first difference, so that a line cut to width still shows that.
func Excerpt(old, new string) string {
	const lead = 24
	spans := redline.Words(old, new)
	if len(spans) > 1 && spans[0].Op == redline.Same {
		if same := []rune(spans[0].Text); len(same) > lead {
			_, words, _ := strings.Cut(string(same[len(same)-lead:]), " ")
			spans[0].Text = "… " + words
		}
	}
	return redline.Marked(spans)
}

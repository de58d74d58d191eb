package wording

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/schemas"
)

// HeadlinesAreASelection must stand wherever headlines do without the edits.
const HeadlinesAreASelection = "Headlines are a model's selection. The redline has every edit."

// HeadlineKind says what a headline is about, such as "warning added".
func HeadlineKind(h schemas.Headline) string {
	kind := strings.ReplaceAll(h.Kind, "_", " ")
	if h.Action == schemas.KindRemoved && len(h.Words) > 0 {
		return "words removed from " + kind
	}
	return kind + " " + h.Action
}

// HeadlinePlace names its section.
func HeadlinePlace(h schemas.Headline) string { return redline.SectionName(h.Path, h.Highlight) }

// HeadlineSpans returns its text, with the words that came or went marked, and an ellipsis where it is cut.
func HeadlineSpans(h schemas.Headline) (spans []redline.Span) {
	op, rest := redline.Inserted, h.Text
	if h.Action == schemas.KindRemoved {
		op = redline.Deleted
	}
	if h.CutBefore {
		spans = append(spans, redline.Span{Op: redline.Same, Text: "… "})
	}
	for _, words := range h.Words {
		// Words that stand twice could be marked in the wrong place.
		if before, after, _ := strings.Cut(rest, words); strings.Count(rest, words) == 1 {
			spans, rest = append(spans, redline.Span{Op: redline.Same, Text: before}, redline.Span{Op: op, Text: words}), after
		}
	}
	if h.CutAfter {
		rest += " …"
	}
	return append(spans, redline.Span{Op: redline.Same, Text: rest})
}

// HeadlineRemark names the words that came or went, where they are only a part of the text.
func HeadlineRemark(h schemas.Headline) string {
	var parts []string
	say := func(what string, words []string) {
		if len(words) > 0 {
			parts = append(parts, what+": “"+strings.Join(words, "”, “")+"”")
		}
	}
	if h.Action == schemas.KindRemoved {
		say("gone", h.Words)
	} else {
		say("new", h.Words)
	}
	say("was", h.Was)
	return strings.Join(parts, "; ")
}

// HeadlineText is its text, with an ellipsis where it is cut.
func HeadlineText(h schemas.Headline) string {
	var text strings.Builder
	for _, span := range HeadlineSpans(h) {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Headline gives all of one as lines of plain text.
func Headline(h schemas.Headline) string {
	lines := slices.Concat([]string{Sentence(HeadlineKind(h)) + ", in " + HeadlinePlace(h) + ":"}, h.Context, []string{HeadlineText(h)})
	if remark := HeadlineRemark(h); remark != "" {
		lines = append(lines, "("+remark+")")
	}
	return strings.Join(lines, "\n")
}

// Lead gives a change's first headline for one line of a list, or "" if it has none.
func Lead(c schemas.Change) string {
	if len(c.Headlines) == 0 {
		return ""
	}
	h := c.Headlines[0]
	if len(h.Words) > 0 {
		return HeadlineKind(h) + ": " + strings.Join(h.Words, " … ")
	}
	return HeadlineKind(h) + ": " + HeadlineText(h)
}

// AndMoreImportant names what a filter with this lowest importance lets through.
func AndMoreImportant(lowest string) string {
	switch lowest {
	case schemas.ImportanceMajor:
		return "major only"
	case schemas.ImportanceMinor:
		return "major and minor"
	}
	return "any importance"
}

package web

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/schemas"
)

var functions = template.FuncMap{
	"at":         at,
	"static":     func(name string) string { return "/static/" + name + "?v=" + staticTag() },
	"words":      func(code string) string { return strings.ReplaceAll(code, "_", " ") },
	"present":    present,
	"join":       strings.Join,
	"seconds":    func(n int) time.Duration { return time.Duration(n) * time.Second },
	"indented":   indented,
	"list":       func(items ...any) []any { return items },
	"spaced":     spaced,
	"padded":     padded,
	"sameName":   strings.EqualFold,
	"options":    options,
	"categories": categories,
	"decisions":  decisions,

	"importances":   importances,
	"once":          rand.Text,
	"headlineTable": headlineTable,

	"pointerHref": pointerHref,
	"forPage":     forPage,
	"pageInstead": pageInstead,

	"counted":           wording.Count,
	"sentence":          wording.Sentence,
	"when":              wording.Time,
	"step":              wording.Step,
	"effective":         wording.Effective,
	"effectiveOn":       wording.EffectiveOn,
	"date":              wording.Date,
	"category":          wording.Category,
	"summary":           wording.Summary,
	"imagesNotCompared": wording.ImagesNotCompared,
	"sameEdits":         wording.SameEdits,
	"sectionName":       redline.SectionName,
	"sectionHeading":    wording.SectionHeading,
	"sectionParents":    wording.SectionParents,
	"sectionKind":       wording.SectionKind,
	"formerPath":        wording.FormerPath,
	"decision":          wording.Decision,
	"reviewer":          wording.Reviewer,
	"assignment":        wording.Assignment,
	"headlineKind":      wording.HeadlineKind,
	"headlinePlace":     wording.HeadlinePlace,
	"headlineSpans":     wording.HeadlineSpans,
	"headlineRemark":    wording.HeadlineRemark,
	"importance":        wording.AndMoreImportant,
	"aSelection":        func() string { return wording.HeadlinesAreASelection },
	"ofWiderChange":     func() string { return wording.OfWiderChange },
	"latestReview":      wording.LatestReview,
	"notReviewed":       func() string { return wording.NotReviewed },
	"undeclared":        func() string { return wording.Undeclared },
	"hasUndeclared":     func() string { return wording.HasUndeclared },
	"splitInto":         func() string { return wording.SplitInto },
}

func present(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func indented(value json.RawMessage) string {
	var out bytes.Buffer
	if json.Indent(&out, value, "", "  ") != nil {
		return string(value)
	}
	return out.String()
}

// spaced puts a space between old words and new. Copied or read aloud, a dose cut from 10 to 5 would otherwise be 105.
func spaced(spans []redline.Span) []redline.Span {
	spans = slices.Clone(spans)
	for i := 1; i < len(spans); i++ {
		switch old := &spans[i-1]; {
		case old.Op != redline.Deleted || spans[i].Op != redline.Inserted:
		case old.Text == " " && strings.HasPrefix(spans[i].Text, " "):
			old.Op = redline.Same // struck, it would look like a hyphen
		default:
			old.Text += " "
		}
	}
	return spans
}

type padding struct{ Before, Words, After string }

// padded separates changed words from the spaces around them, which look like stray dashes when struck.
func padded(text string) padding {
	words := strings.Trim(text, " ")
	if words == "" {
		return padding{Words: text}
	}
	before, after, _ := strings.Cut(text, words)
	return padding{before, words, after}
}

type option struct {
	Value, Text string
	Chosen      bool
}

// options fills a select element from values and texts in turn.
func options(chosen string, pairs ...string) (all []option) {
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, option{pair[0], pair[1], pair[0] == chosen})
	}
	return all
}

// categories are the choices of a lowest category.
func categories(chosen string) (all []option) {
	for _, category := range slices.Backward(schemas.CategoriesFrom("")) {
		all = append(all, option{category, wording.Sentence(wording.AndAbove(category)), category == chosen})
	}
	return all
}

// importances are the choices of a lowest importance.
func importances(chosen string) (all []option) {
	for _, importance := range slices.Backward(news.From("")) {
		all = append(all, option{importance, wording.Sentence(wording.AndMoreImportant(importance)), importance == chosen})
	}
	return all
}

func decisions(chosen string) (all []option) {
	for _, decision := range wording.Decisions {
		all = append(all, option{decision, wording.Sentence(wording.Decision(decision)), decision == chosen})
	}
	return all
}

// lines returns the entries of a text area.
func lines(text string) []string {
	all := []string{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			all = append(all, line)
		}
	}
	return all
}

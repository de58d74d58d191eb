package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/schemas"
)

var functions = template.FuncMap{
	"at":          at,
	"static":      func(name string) string { return "/static/" + name + "?v=" + staticTag() },
	"counted":     counted,
	"words":       func(code string) string { return strings.ReplaceAll(code, "_", " ") },
	"sentence":    sentence,
	"present":     present,
	"join":        strings.Join,
	"when":        func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") + " UTC" },
	"seconds":     func(n int) time.Duration { return time.Duration(n) * time.Second },
	"summary":     summary,
	"step":        step,
	"sectionName": redline.SectionName,
	"indented":    indented,
	"lastReview":  lastReview,
	"list":        func(items ...any) []any { return items },
	"parted":      parted,
	"padded":      padded,
	"sameName":    strings.EqualFold,
	"options":     options,
	"categories":  categories,
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// sentence starts a message, which was written for a terminal, with a capital.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func present(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func step(c schemas.Change) string {
	switch {
	case c.Event == schemas.EventChanged:
		return fmt.Sprintf("v%d → v%d", c.FromVersion, c.ToVersion)
	case c.Event == schemas.EventAdded && c.FromVersion == 0:
		return fmt.Sprintf("new, v%d", c.ToVersion)
	case c.Event == schemas.EventAdded:
		return "listed again"
	}
	return c.Event
}

// summary says that a change's own summary names only its weightiest sections, lest the rest be thought unchanged.
func summary(c schemas.Change) string {
	if c.Event == schemas.EventChanged && ofSubstance(c.Category) && c.Summary != "" {
		return "Most severe: " + c.Summary
	}
	return c.Summary
}

func lastReview(c schemas.Change) *schemas.Review {
	if len(c.Reviews) == 0 {
		return nil
	}
	return &c.Reviews[len(c.Reviews)-1]
}

func indented(value json.RawMessage) string {
	var out bytes.Buffer
	if json.Indent(&out, value, "", "  ") != nil {
		return string(value)
	}
	return out.String()
}

// parted puts a space between old words and new. Copied or read aloud, a dose cut from 10 to 5 would otherwise be 105.
func parted(spans []redline.Span) []redline.Span {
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

// padded parts changed words from the spaces around them, which look like stray dashes when struck.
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
func categories(chosen string) []option {
	return options(chosen, schemas.CategorySafety, "Safety only", schemas.CategoryUse, "Use and above", schemas.CategoryOther, "Other and above",
		schemas.CategoryPackaging, "Packaging and above", schemas.CategoryEditorial, "Editorial and above", schemas.CategoryNone, "Every version")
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

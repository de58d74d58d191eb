// Package wording puts a change into words. The terminal, the web page, the digest and the alerts only lay them out.
//
// Results are plain text that may hold a label's or a reviewer's words, so a caller escapes them for its own format.
// Phrases start in lower case, and Sentence gives them a capital.
package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/schemas"
)

const (
	// HasUndeclared is said of a change, and Undeclared of the section that holds the edit.
	HasUndeclared = "has a safety edit " + Undeclared
	Undeclared    = "not declared in Recent Major Changes"
	// SplitInto leads the ids of the changes that replace one.
	SplitInto = "a version that came late has split this change into"
)

// Step says what happened to the label, such as "v3 to v4" or "removed".
func Step(c schemas.Change) string {
	switch {
	case c.WithdrawnVersion != 0:
		return fmt.Sprintf("v%d withdrawn", c.WithdrawnVersion)
	case c.Event == schemas.EventChanged:
		return fmt.Sprintf("v%d to v%d", c.FromVersion, c.ToVersion)
	case isNew(c):
		return fmt.Sprintf("new, v%d", c.ToVersion)
	case c.Event == schemas.EventAdded:
		return "listed again"
	}
	return c.Event
}

func isNew(c schemas.Change) bool { return c.Event == schemas.EventAdded && c.FromVersion == 0 }

// Title names the label and says what happened to it, for a reader who sees nothing else.
func Title(c schemas.Change) string {
	what := c.Category + " change, " + Step(c)
	switch {
	case c.WithdrawnVersion != 0:
		what = Step(c)
	case isNew(c):
		what = "new label"
	case c.Event != schemas.EventChanged:
		what = "label " + Step(c)
	case c.Category == schemas.CategoryNone:
		what = Category(c.Category) + ", " + Step(c)
	}
	if c.Importance == schemas.ImportanceMajor && what == c.Category+" change, "+Step(c) {
		what = "major " + what
	}
	if c.Labeler == "" {
		return c.DrugName + ": " + what
	}
	return fmt.Sprintf("%s (%s): %s", c.DrugName, c.Labeler, what)
}

// Effective gives the dates on which the two versions took effect, or "" unless both are known.
func Effective(c schemas.Change) string {
	if c.FromDate == "" || c.ToDate == "" {
		return ""
	}
	return "effective " + c.FromDate + " to " + c.ToDate
}

// Date gives a version's effective date for a column or a list.
func Date(date string) string { return cmp.Or(date, "undated") }

// EffectiveOn gives a version's effective date for a byline.
func EffectiveOn(date string) string {
	if date == "" {
		return "no effective date"
	}
	return "effective " + date
}

// Version names a version with its effective date.
func Version(number int, date string) string {
	if date == "" {
		return fmt.Sprintf("version %d, which is undated", number)
	}
	return fmt.Sprintf("version %d of %s", number, date)
}

// Category names a category.
func Category(category string) string {
	if category == schemas.CategoryNone {
		return "no difference"
	}
	return category
}

// AndAbove names what a filter with this lowest category lets through.
func AndAbove(lowest string) string {
	switch lowest {
	case schemas.CategorySafety:
		return "safety only"
	case schemas.CategoryNone:
		return "every version"
	}
	return lowest + " and above"
}

// Substantive reports whether a category is above packaging.
func Substantive(category string) bool {
	return schemas.CategoryRank(category) >= schemas.CategoryRank(schemas.CategoryOther)
}

// Summary says that a change's own summary names only its most severe sections, so that the rest are not thought unchanged.
func Summary(c schemas.Change) string {
	switch {
	case c.Retracted:
		return "Retracted: a version that this change compares was loaded by mistake, and has been withdrawn."
	case c.Event == schemas.EventChanged && c.WithdrawnVersion == 0 && Substantive(c.Category) && c.Summary != "":
		return "Most severe: " + c.Summary
	}
	return c.Summary
}

// Remarks says where a label changed and what else a reviewer must know, in one cell of a table.
func Remarks(c schemas.Change) string {
	remarks := strings.TrimSuffix(c.Summary, ".")
	if c.Undeclared {
		remarks += ". " + Sentence(HasUndeclared)
	}
	if c.NotCompared > 0 {
		remarks += ". " + ImagesNotCompared(c.NotCompared)
	}
	return remarks
}

// Flags are Remarks' warnings for a narrow column. Images are named only where they may be the whole of the change.
func Flags(c schemas.Change) (flags []string) {
	if c.Undeclared {
		flags = append(flags, "undeclared")
	}
	if c.NotCompared > 0 && c.Category == schemas.CategoryEditorial {
		flags = append(flags, ImagesNotCompared(c.NotCompared))
	}
	return flags
}

// ImagesNotCompared counts the images that were added, removed or replaced.
func ImagesNotCompared(n int) string { return Count(n, "changed image") + " not compared" }

// SameEdits heads the edits that several labels made.
func SameEdits(labels int) string { return "the same edits in " + Count(labels, "label") }

// Tally counts changes by category, most severe first, and those that await review.
func Tally(changes []schemas.Change) string {
	if len(changes) == 0 {
		return "No change was recorded."
	}
	counts, unreviewed := map[string]int{}, 0
	for _, c := range changes {
		counts[c.Category]++
		if len(c.Reviews) == 0 {
			unreviewed++
		}
	}
	var parts []string
	for _, category := range slices.Backward(schemas.CategoriesFrom("")) {
		name := Category(category)
		if category == schemas.CategoryNone {
			name = "with " + name
		}
		if counts[category] > 0 {
			parts = append(parts, fmt.Sprint(counts[category], " ", name))
		}
	}
	return fmt.Sprintf("%s: %s. Not yet reviewed: %d.", Count(len(changes), "change"), strings.Join(parts, ", "), unreviewed)
}

// Count gives a number with its noun, whose plural must end in a plain s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Time gives a moment to the minute, in UTC.
func Time(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// Sentence starts a phrase with a capital.
func Sentence(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + phrase[size:]
}

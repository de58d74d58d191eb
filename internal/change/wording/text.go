// Package wording words a change for people who are told of it in a chat or a feed reader.
package wording

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// room is the bytes of edits in one alert. Slack advises messages of under 4,000 characters.
const room = 3000

func title(c schemas.Change) string {
	what := fmt.Sprintf("%s change, version %d to %d", c.Category, c.FromVersion, c.ToVersion)
	switch {
	case c.Event == schemas.EventAdded && c.FromVersion > 0:
		what = "listed again"
	case c.Event == schemas.EventAdded:
		what = "new label"
	case c.Event != schemas.EventChanged:
		what = "label " + c.Event
	case c.Category == schemas.CategoryNone:
		what = fmt.Sprintf("the same text, version %d to %d", c.FromVersion, c.ToVersion)
	}
	if c.Labeler == "" {
		return c.DrugName + ": " + what
	}
	return fmt.Sprintf("%s (%s): %s", c.DrugName, c.Labeler, what)
}

// link is empty for a guideline, which has no page on DailyMed.
func link(c schemas.Change) string {
	if uuid.Validate(c.SetID) != nil {
		return ""
	}
	return spl.URL(cmp.Or(c.SuccessorSetID, c.SetID))
}

// Text returns a change as plain text.
func Text(c schemas.Change) string {
	return strings.TrimSpace(title(c) + "\n" + details(c) + "\n" + link(c))
}

// details shows the most severe edits, each whole or not at all: half a sentence may say the opposite of the whole.
func details(c schemas.Change) string {
	type placed struct {
		path string
		schemas.Edit
	}
	var edits []placed
	for _, section := range c.Sections {
		for _, edit := range section.Edits {
			edits = append(edits, placed{section.Path, edit})
		}
	}
	slices.SortStableFunc(edits, func(a, b placed) int { return b.Severity - a.Severity })

	var text strings.Builder
	fmt.Fprintln(&text, c.Summary)
	if c.Undeclared {
		fmt.Fprintln(&text, "Recent Major Changes does not declare all of this.")
	}
	shown, place := 0, ""
	for _, edit := range edits {
		lines := editLines(edit.Edit)
		// A list item or a table row means little without its lead-in or header.
		here := strings.Join(append([]string{edit.path}, edit.Context...), "\n")
		if here != place {
			lines = "\n" + here + "\n" + lines
		}
		if text.Len()+len(lines) > room {
			break
		}
		text.WriteString(lines)
		shown, place = shown+1, here
	}
	switch {
	case c.Truncated:
		fmt.Fprintln(&text, "\nThe edits are too many to show here.")
	case shown < len(edits):
		fmt.Fprintf(&text, "\n%d of %d edits are not shown.\n", len(edits)-shown, len(edits))
	}
	return text.String() + "\nChange " + c.ID
}

func editLines(e schemas.Edit) (lines string) {
	switch {
	case e.Kind == schemas.KindMoved && (e.Old == e.New || e.Old == "" || e.New == ""):
		lines = "Moved: " + cmp.Or(e.New, e.Old) + "\n"
	case e.Old == "":
		lines = "Added: " + e.New + "\n"
	case e.New == "":
		lines = "Removed: " + e.Old + "\n"
	default:
		lines = "Was: " + e.Old + "\nNow: " + e.New + "\n"
	}
	if e.Note != "" {
		lines += "(" + e.Note + ")\n"
	}
	return lines
}

var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Slack returns the body that posts a text through an incoming webhook. Markup is off, since ~ and * mean other things in a label.
func Slack(text string) ([]byte, error) {
	return json.Marshal(map[string]any{"text": slackEscapes.Replace(text), "mrkdwn": false, "unfurl_links": false})
}

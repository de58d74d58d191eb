package wording

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// maxEditBytes bounds the edits in one alert. Slack advises messages of under 4,000 characters.
const maxEditBytes = 3000

// link is empty for a guideline, which has no page on DailyMed.
func link(c schemas.Change) string {
	if uuid.Validate(c.SetID) != nil {
		return ""
	}
	return spl.URL(cmp.Or(c.SuccessorSetID, c.SetID))
}

// Text returns a change as plain text.
func Text(c schemas.Change, watched Watched) string {
	return strings.TrimSpace(Title(c) + "\n" + details(c, watched) + "\n" + link(c))
}

// details gives as many headlines as fit, and then Edits.
func details(c schemas.Change, watched Watched) string {
	var text strings.Builder
	for i, h := range c.Headlines {
		if text.Len() > maxEditBytes/2 {
			fmt.Fprintf(&text, "\n%s not shown.\n", Count(len(c.Headlines)-i, "more headline"))
			break
		}
		text.WriteString("\n" + Headline(h) + "\n")
	}
	if text.Len() > 0 {
		text.WriteString("\n")
	}
	return text.String() + Edits(c, watched)
}

// Edits shows the watched edits and, for a change without headlines, the most severe. Each is shown whole or not at
// all: half a sentence may say the opposite of the whole.
func Edits(c schemas.Change, watched Watched) string {
	edits := inOrder(c.Sections, watched)
	var text strings.Builder
	fmt.Fprintln(&text, Summary(c))
	if c.Undeclared {
		fmt.Fprintln(&text, Sentence(HasUndeclared)+".")
	}
	shown, place, limit := 0, "", text.Len()+maxEditBytes
	for _, edit := range edits {
		lines := editLines(edit.Edit)
		// A list item or a table row means little without its lead-in or header.
		here := strings.Join(append([]string{SectionName(c.Sections[edit.section])}, edit.Context...), "\n")
		if here != place {
			lines = "\n" + here + "\n" + lines
		}
		if text.Len()+len(lines) > limit && (shown > 0 || !edit.watched) || len(c.Headlines) > 0 && !edit.watched {
			break
		}
		text.WriteString(lines)
		shown, place = shown+1, here
	}
	switch {
	case len(c.Headlines) > 0:
		fmt.Fprintln(&text, "\n"+HeadlinesAreASelection)
	case c.Truncated:
		fmt.Fprintln(&text, "\nThe edits are too many to show here.")
	case shown < len(edits):
		fmt.Fprintf(&text, "\n%d of %s not shown.\n", len(edits)-shown, Count(len(edits), "edit"))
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

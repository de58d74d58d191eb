package bulk

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/text/sheet"
	"github.com/labelwire/labelwire/schemas"
)

// column is one that follows the sheet's own.
type column struct {
	sheet.Heading
	value func(Result) any
}

func field(name string, width float64, value func(schemas.Answer) any) column {
	return column{sheet.Heading{Name: name, Width: width}, func(r Result) any { return value(r.Answer) }}
}

// labelField has a line for each label, in the same order in every such column.
func labelField(name string, width float64, value func(label) string) column {
	return field(name, width, func(a schemas.Answer) any {
		var lines []string
		for _, l := range labelsOf(a) {
			lines = append(lines, value(l))
		}
		text := strings.TrimRight(strings.Join(lines, "\n"), "\n")
		if len(lines) == 1 && strings.HasPrefix(text, "https://") {
			return sheet.Link(text)
		}
		if n, err := strconv.Atoi(text); err == nil && name == "label_version" {
			return n
		}
		return text
	})
}

var answerColumns = []column{
	field("status", 13, func(a schemas.Answer) any { return status(a) }),
	field("reason", 18, func(a schemas.Answer) any { return a.Reason }),
	field("answer", 100, func(a schemas.Answer) any { return answerText(a) }),
	labelField("label_drug", 20, func(l label) string { return l.DrugName }),
	labelField("route", 15, func(l label) string { return l.Route }),
	labelField("form", 18, func(l label) string { return l.Form }),
	labelField("labeler", 24, func(l label) string { return l.Labeler }),
	labelField("section_path", 36, func(l label) string { return strings.Join(l.paths, "; ") }),
	labelField("label_set_id", 38, func(l label) string { return l.SetID }),
	labelField("label_version", 0, func(l label) string { return strconv.Itoa(l.Version) }),
	labelField("effective_date", 0, func(l label) string { return l.date }),
	labelField("link", 44, func(l label) string { return l.url }),
	field("confidence", 0, confidence),
	field("notes", 60, notes),
	field("answer_id", 38, func(a schemas.Answer) any { return a.ID }),
}

var standingColumns = []column{
	{sheet.Heading{Name: "changed"}, func(r Result) any {
		if r.Previous != nil {
			return "yes"
		}
		if rechecking(r.Answer) {
			return "rechecking"
		}
		return "no"
	}},
	{sheet.Heading{Name: "changed_on"}, func(r Result) any {
		if r.ChangedAt.IsZero() {
			return nil
		}
		return r.ChangedAt.UTC().Format(time.DateOnly)
	}},
	{sheet.Heading{Name: "previous_answer", Width: 100}, func(r Result) any {
		if r.Previous == nil {
			return nil
		}
		return r.Previous.Answer
	}},
}

// table lays results out as rows.
type table struct {
	headings []sheet.Heading
	own      int
	columns  []column
}

// newTable gives the disclaimer a column where the format has no other place for it.
func newTable(j Job, disclaimer bool) table {
	t := table{own: len(j.Reading.Columns), columns: slices.Clone(answerColumns)}
	if j.Standing {
		// Whether a row changed stands first, where it is seen without scrolling.
		t.columns = slices.Concat(standingColumns[:1], t.columns, standingColumns[1:])
	}
	if disclaimer {
		t.columns = append(t.columns, field("disclaimer", 0, func(a schemas.Answer) any { return a.Disclaimer }))
	}
	names := slices.Clone(j.Reading.Columns)
	for _, name := range names {
		width := map[string]float64{j.Reading.Used["id"]: 10, j.Reading.Used["question"]: 42}[name]
		t.headings = append(t.headings, sheet.Heading{Width: cmp.Or(width, 16)})
	}
	for _, c := range t.columns {
		names, t.headings = append(names, c.Name), append(t.headings, c.Heading)
	}
	for i, name := range distinct(names) {
		t.headings[i].Name = name
	}
	return t
}

func (t table) row(r Result) []any {
	cells := make([]any, t.own, len(t.headings))
	for i, cell := range r.Cells {
		cells[i] = cell
	}
	for _, c := range t.columns {
		cells = append(cells, c.value(r))
	}
	return cells
}

func outdated(a schemas.Answer) bool {
	return a.State == schemas.StateSuperseded || a.State == schemas.StateWithdrawn
}

func rechecking(a schemas.Answer) bool { return a.Currency != nil && a.Currency.Rechecking }

// status shows an outdated answer's state instead, so that filtering on "validated" never finds words that no longer hold.
func status(a schemas.Answer) string {
	if outdated(a) {
		return a.State
	}
	return a.Status
}

func answerText(a schemas.Answer) string {
	if a.State == schemas.StateWithdrawn && a.Currency != nil && a.Currency.SourceWithdrawn {
		return "[WITHDRAWN: " + answers.WhyWithdrawn(a) + "]\n" + a.Answer
	}
	if outdated(a) {
		return "[NO LONGER CURRENT: the label has changed since this answer was given.]\n" + a.Answer
	}
	if rechecking(a) {
		return "[BEING RECHECKED: the label has changed, and this may be out of date.]\n" + a.Answer
	}
	return a.Answer
}

func confidence(a schemas.Answer) any {
	if a.Confidence.Overall == 0 && len(a.Confidence.Factors) == 0 {
		return nil
	}
	// Rounding down never lifts a refusal's score to its threshold.
	return math.Floor(a.Confidence.Overall*1000+1e-9) / 1000
}

func notes(a schemas.Answer) any {
	lines := []string{answers.Caution(a), answers.Confirmation(a)}
	for _, l := range labelsOf(a) {
		lines = append(lines, l.Warning)
	}
	lines = append(lines, a.Notes...)
	if a.Status == schemas.StatusClarification {
		lines = append(lines, a.FollowUpQuestions...)
	}
	for _, p := range a.SeeAlso {
		lines = append(lines, fmt.Sprintf("See also: %s, in %s (set %s).", p.SectionPath, p.Label(), p.SetID))
	}
	if a.SupersededBy != "" {
		lines = append(lines, "The answer "+a.SupersededBy+" has taken this one's place.")
	}
	var kept []string
	for _, line := range lines {
		if line != "" && !slices.Contains(kept, line) {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// label is one that was searched, with what was quoted from it.
type label struct {
	schemas.LabelChoice
	date, url string
	paths     []string
}

func labelsOf(a schemas.Answer) []label {
	choices := a.LabelChoices
	if len(choices) == 0 && a.LabelChoice.SetID != "" {
		choices = []schemas.LabelChoice{a.LabelChoice}
	}
	labels := make([]label, len(choices))
	for i, choice := range choices {
		labels[i].LabelChoice = choice
	}
	for _, q := range a.Quotes {
		m := q.Metadata
		i := slices.IndexFunc(labels, func(l label) bool { return l.SetID == m.SetID })
		if i < 0 {
			i, labels = len(labels), append(labels, label{LabelChoice: schemas.LabelChoice{SetID: m.SetID, DrugName: m.DrugName, Labeler: m.Labeler}})
		}
		l := &labels[i]
		l.Version, l.date, l.url = m.Version, m.EffectiveDate, m.URL
		if q.Role == schemas.RoleEvidence && !slices.Contains(l.paths, m.SectionPath) {
			l.paths = append(l.paths, m.SectionPath)
		}
	}
	return labels
}

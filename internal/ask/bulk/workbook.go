package bulk

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/text/sheet"
)

func xlsxWriter(out io.Writer, j Job, since time.Time) (Writer, error) {
	book, err := sheet.NewWorkbook()
	if err != nil {
		return Writer{}, err
	}
	t, tally := newTable(j, false), summary{job: j, since: since, outcomes: map[string]int{}}
	rows, err := book.Table("Answers", t.headings)
	if err != nil {
		return Writer{}, errors.Join(err, book.Close())
	}
	cover, err := book.Summary("Summary")
	if err != nil {
		return Writer{}, errors.Join(err, book.Close())
	}
	return Writer{
		Write: func(r Result) error {
			tally.add(r)
			return rows.Row(t.row(r)...)
		},
		Finish: func() error {
			for _, row := range tally.rows() {
				if err := cover.Row(row...); err != nil {
					return err
				}
			}
			return book.Save(out)
		},
		Close: func() { _ = book.Close() },
	}, nil
}

// summary counts results for the worksheet that explains them.
type summary struct {
	job      Job
	since    time.Time
	outcomes map[string]int
	changed  int
}

func (s *summary) add(r Result) {
	outcome := status(r.Answer)
	if r.Answer.Reason != "" && !outdated(r.Answer) {
		outcome += ": " + r.Answer.Reason
	}
	s.outcomes[outcome]++
	if r.Previous != nil {
		s.changed++
	}
}

func (s *summary) rows() [][]any {
	const minute = "2006-01-02 15:04 UTC"
	j := s.job
	rows := [][]any{
		{"Disclaimer", corpus.Disclaimer},
		{"Sheet", j.Name},
		{"Job", j.ID + " (" + j.State + ")"},
		{"Submitted", j.CreatedAt.UTC().Format(minute)},
		{"Fetched", time.Now().UTC().Format(minute)},
		{"Rows", j.Rows},
		{"Distinct questions", j.Questions},
	}
	if j.Standing {
		rows = append(rows, []any{"Changed since " + s.since.UTC().Format(time.DateOnly), s.changed})
	}
	commonestFirst := func(a, b string) int { return cmp.Or(s.outcomes[b]-s.outcomes[a], cmp.Compare(a, b)) }
	for _, outcome := range slices.SortedFunc(maps.Keys(s.outcomes), commonestFirst) {
		rows = append(rows, []any{outcome, s.outcomes[outcome]})
	}
	if missing := j.Reading.MissingDrugs; len(missing) > 0 {
		rows = append(rows, []any{"No label loaded when submitted", strings.Join(missing, "; ")})
	}
	for _, note := range j.Reading.Notes {
		rows = append(rows, []any{"Note", note})
	}
	return append(rows,
		[]any{"Answers", "A validated answer is the label's own words, with the lead-ins, table headers and footnotes that they need. " +
			"A refusal does not mean that the label says nothing. A yellow cell holds more than its row can show: select it to read it all."},
		[]any{"Source", "FDA labeling from DailyMed, courtesy of the U.S. National Library of Medicine, which does not endorse this product."})
}

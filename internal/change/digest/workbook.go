package digest

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/text/sheet"
)

// WriteXLSX writes a workbook with a summary, a row for each change, a row for each distinct edit, and the coverage.
func (d Digest) WriteXLSX(w io.Writer) error {
	book, err := sheet.NewWorkbook()
	if err != nil {
		return err
	}
	r := newReport(d)
	for _, add := range []func(*sheet.Workbook) error{r.summarySheet, r.changeSheet, r.editSheet, r.coverageSheet, r.gapSheet} {
		if err := add(book); err != nil {
			return errors.Join(err, book.Close())
		}
	}
	return errors.Join(book.Save(w), book.Close())
}

func (r report) summarySheet(book *sheet.Workbook) error {
	t, err := book.Summary("Summary")
	if err != nil {
		return err
	}
	rows := [][]any{{"Digest", r.Title()}, {"Made by labelwire on", wording.Time(r.MadeAt)}, {"Found", wording.Tally(r.Changes)}}
	for _, filter := range r.Filters {
		rows = append(rows, []any{"Filter", filter})
	}
	for _, caution := range r.Cautions() {
		rows = append(rows, []any{"Caution", caution})
	}
	return fill(t, append(rows, []any{"How to read it", "Changes has a row for each change. Its entries lead to Edits, where an edit that " +
		"several labels made stands once, in the first label's words. Deleted words are struck through, and inserted ones underlined."}))
}

func (r report) changeSheet(book *sheet.Workbook) error {
	t, err := book.Table("Changes", []sheet.Heading{
		{Name: "category"}, {Name: "severity"}, {Name: "date"}, {Name: "drug", Width: 24}, {Name: "labeler", Width: 30}, {Name: "versions"},
		{Name: "effective"}, {Name: "where", Width: 48}, {Name: "entries"}, {Name: "review", Width: 28}, {Name: "note", Width: 36},
		{Name: "id", Width: 48}, {Name: "DailyMed", Width: 50},
	})
	if err != nil {
		return err
	}
	var rows [][]any
	for _, c := range r.Rows {
		note := ""
		if review := wording.LatestReview(c.Change); review != nil {
			note = review.Note
		}
		rows = append(rows, []any{
			c.Category, c.Severity, c.Date, c.DrugName, c.Labeler, wording.Step(c.Change), c.ToDate, wording.Remarks(c.Change),
			strings.Trim(fmt.Sprint(c.Entries), "[]"), wording.Review(c.Change), note, c.ID, sheet.Link(c.URL()),
		})
	}
	return fill(t, rows)
}

func (r report) editSheet(book *sheet.Workbook) error {
	t, err := book.Table("Edits", []sheet.Heading{
		{Name: "entry", Width: 9}, {Name: "category"}, {Name: "labels", Width: 28}, {Name: "section", Width: 26}, {Name: "kind", Width: 10},
		{Name: "before", Width: 60}, {Name: "after", Width: 60}, {Name: "stands under", Width: 36}, {Name: "note", Width: 26},
	})
	if err != nil {
		return err
	}
	for _, entry := range r.Entries {
		labels := entry.Heading()
		if len(entry.Rows) == 1 {
			labels += ", " + wording.Step(entry.Rows[0].Change)
		}
		for _, s := range entry.Sections {
			for _, e := range s.Edits {
				before, after := sides(redline.Words(e.Old, e.New))
				notes := strings.Trim(strings.Join(append(wording.SectionRemarks(s), e.Note), "; "), "; ")
				if err := t.Row(entry.Number, e.Category, labels, wording.SectionName(s), e.Kind, before, after, strings.Join(e.Context, "\n"), notes); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// sides keeps the two texts in cells of their own, so that each is right when it is copied without its formatting.
func sides(spans []redline.Span) (before, after sheet.Rich) {
	for _, s := range spans {
		run := sheet.Run{Text: s.Text, Deleted: s.Op == redline.Deleted, Inserted: s.Op == redline.Inserted}
		if !run.Inserted {
			before = append(before, run)
		}
		if !run.Deleted {
			after = append(after, run)
		}
	}
	return before, after
}

func (r report) coverageSheet(book *sheet.Workbook) error {
	t, err := book.Table("Coverage", []sheet.Heading{
		{Name: "checked", Width: 44}, {Name: "covers from"}, {Name: "covers to"}, {Name: "good polls"}, {Name: "failed polls"},
		{Name: "last good poll (UTC)"}, {Name: "latest error", Width: 60},
	})
	if err != nil {
		return err
	}
	var rows [][]any
	for _, s := range r.Coverage.Scopes {
		last := ""
		if s.LastGood != nil {
			last = s.LastGood.UTC().Format(time.DateTime)
		}
		rows = append(rows, []any{s.Scope, s.Since, s.Through, s.Good, s.Failed, last, s.LastError})
	}
	return fill(t, rows)
}

func (r report) gapSheet(book *sheet.Workbook) error {
	t, err := book.Table("Gaps", []sheet.Heading{
		{Name: "set id", Width: 40}, {Name: "title", Width: 50}, {Name: "lacking", Width: 22}, {Name: "since"}, {Name: "tries"}, {Name: "error", Width: 60},
	})
	if err != nil {
		return err
	}
	var rows [][]any
	for _, g := range r.Coverage.Gaps {
		lacking := fmt.Sprint("version ", g.Version)
		if g.History {
			lacking = fmt.Sprint("versions before ", g.Version)
		}
		rows = append(rows, []any{g.SetID, g.Title, lacking, g.Since.UTC().Format(time.DateOnly), g.Attempts, g.Error})
	}
	return fill(t, rows)
}

func fill(t *sheet.Table, rows [][]any) error {
	for _, cells := range rows {
		if err := t.Row(cells...); err != nil {
			return err
		}
	}
	return nil
}

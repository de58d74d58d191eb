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

// WriteXLSX writes a workbook with a summary, a row for each headline, change, distinct edit and review, and the coverage.
func (d Digest) WriteXLSX(w io.Writer) error {
	book, err := sheet.NewWorkbook()
	if err != nil {
		return err
	}
	r := newReport(d)
	for _, add := range []func(*sheet.Workbook) error{
		r.summarySheet, r.newsSheet, r.changeSheet, r.editSheet, r.reviewSheet, r.coverageSheet, r.itemSheet, r.gapSheet,
	} {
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
	for _, filter := range r.Choice() {
		rows = append(rows, []any{"Filter", strings.TrimSuffix(filter, ".")})
	}
	for _, caution := range r.Cautions() {
		rows = append(rows, []any{"Caution", caution})
	}
	return fill(t, append(rows, []any{"How to read it", "News has a model's selection of the edits. Changes has a row for each change. Its entries lead to Edits, where an edit that " +
		"several labels made stands once, in the first label's words. Deleted words are struck through, and inserted ones underlined."}))
}

func (r report) newsSheet(book *sheet.Workbook) error {
	t, err := book.Table("News", []sheet.Heading{
		{Name: "drug", Width: 24}, {Name: "labeler", Width: 30}, {Name: "versions"}, {Name: "news", Width: 24}, {Name: "text", Width: 70},
		{Name: "words", Width: 36}, {Name: "section", Width: 36}, {Name: "stands under", Width: 36}, {Name: "id", Width: 48},
	})
	if err != nil {
		return err
	}
	var rows [][]any
	for _, c := range r.News() {
		for _, h := range c.Headlines {
			rows = append(rows, []any{
				c.DrugName, c.Labeler, wording.Step(c), wording.HeadlineKind(h), wording.HeadlineText(h), wording.HeadlineRemark(h),
				wording.HeadlinePlace(h), strings.Join(h.Context, "\n"), c.ID,
			})
		}
	}
	return fill(t, rows)
}

func (r report) reviewSheet(book *sheet.Workbook) error {
	t, err := book.Table("Reviews", []sheet.Heading{
		{Name: "drug", Width: 24}, {Name: "versions"}, {Name: "time (UTC)", Width: 20}, {Name: "decision", Width: 16}, {Name: "reviewer", Width: 20},
		{Name: "key", Width: 20}, {Name: "note", Width: 60}, {Name: "id", Width: 48}, {Name: "made on", Width: 48},
	})
	if err != nil {
		return err
	}
	var rows [][]any
	for _, c := range r.Changes {
		for _, v := range c.Reviews {
			rows = append(rows, []any{
				c.DrugName, wording.Step(c), v.Timestamp.UTC().Format(time.DateTime), wording.Decision(v.Decision), v.Reviewer, v.Key, v.Note, c.ID, v.ChangeID,
			})
		}
	}
	return fill(t, rows)
}

func (r report) itemSheet(book *sheet.Workbook) error {
	if r.Items == nil {
		return nil
	}
	t, err := book.Table("Watched", []sheet.Heading{
		{Name: "item", Width: 30}, {Name: "coverage", Width: 60}, {Name: "label", Width: 24}, {Name: "labeler", Width: 30},
		{Name: "last check", Width: 32}, {Name: "set id", Width: 40},
	})
	if err != nil {
		return err
	}
	var rows [][]any
	for _, item := range r.Items {
		rows = append(rows, []any{item.Value, item.State()})
		for _, label := range item.Labels {
			rows = append(rows, []any{item.Value, "", label.Name, label.Labeler, label.String(), label.SetID})
		}
	}
	return fill(t, rows)
}

func (r report) changeSheet(book *sheet.Workbook) error {
	t, err := book.Table("Changes", []sheet.Heading{
		{Name: "category"}, {Name: "severity"}, {Name: "date"}, {Name: "drug", Width: 24}, {Name: "labeler", Width: 30}, {Name: "versions"},
		{Name: "effective"}, {Name: "where", Width: 48}, {Name: "entries"}, {Name: "review", Width: 28}, {Name: "note", Width: 36},
		{Name: "id", Width: 48}, {Name: "DailyMed", Width: 50}, {Name: "importance"}, {Name: "assignment", Width: 30},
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
			strings.Trim(fmt.Sprint(c.Entries), "[]"), wording.Review(c.Change), note, c.ID, sheet.Link(c.URL()), c.Importance, wording.Assignment(c.Change),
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
		{Name: "acknowledged", Width: 60},
	})
	if err != nil {
		return err
	}
	var rows [][]any
	for _, g := range r.Coverage.AllGaps() {
		lacking := fmt.Sprint("version ", g.Version)
		if g.History {
			lacking = fmt.Sprint("versions before ", g.Version)
		}
		rows = append(rows, []any{g.SetID, g.Title, lacking, g.Since.UTC().Format(time.DateOnly), g.Attempts, g.Error, g.Acknowledgement()})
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

package sheet

import (
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// worksheet is one whose first rows have been read.
type worksheet struct {
	name   string
	top    []record
	rest   source
	at     int
	header bool
}

func (r *Reader) chooseWorksheet(book *excelize.File, merged bool) error {
	var sheets []worksheet
	for _, name := range book.GetSheetList() {
		visible, _ := book.GetSheetVisible(name)
		if r.opts.Worksheet == "" && !visible || r.opts.Worksheet != "" && !strings.EqualFold(name, r.opts.Worksheet) {
			continue
		}
		ws, err := r.peek(book, name, merged)
		if err != nil {
			return err
		}
		if len(ws.top) > 0 {
			sheets = append(sheets, ws)
		}
	}
	if len(sheets) == 0 && r.opts.Worksheet != "" {
		return refuse("no worksheet named %q has rows: there are %q", r.opts.Worksheet, book.GetSheetList())
	}
	if len(sheets) == 0 {
		return refuse("the workbook is empty")
	}
	chosen, best := sheets[0], 0
	for _, ws := range sheets {
		// A cover sheet with the title "Questions" must not beat a real table, but of two tables the first is read.
		if _, score := r.layout.findHeader(ws.top); min(score, 3) > best {
			chosen, best = ws, min(score, 3)
		}
	}
	for _, ws := range sheets {
		if ws.name != chosen.name && (ws.header || !chosen.header) {
			r.note("The worksheet %q was read and %q was not. Name a worksheet to read another.", chosen.name, ws.name)
		}
	}
	if chosen.header {
		return r.startTable(chosen.top, chosen.at, chosen.rest)
	}
	if slices.ContainsFunc(chosen.top, func(rec record) bool { return filled(rec.cells) > 1 }) {
		return r.layout.noHeader("the worksheet "+chosen.name, chosen.top)
	}
	place := slices.IndexFunc(chosen.top[0].cells, func(cell string) bool { return filled([]string{cell}) > 0 })
	r.startList(place, prepend(chosen.top, chosen.rest))
	return nil
}

func (r *Reader) peek(book *excelize.File, name string, merged bool) (worksheet, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return worksheet{}, refuse("the worksheet %s cannot be read (%v): save the workbook again", name, err)
	}
	closeRest := r.close
	r.close = func() error {
		_ = rows.Close() // Next has reported its error already.
		return closeRest()
	}
	var spans []span
	if merged {
		spans = rowSpans(book, name)
	}
	ws := worksheet{name: name, rest: worksheetRows(rows, name, spans)}
	if ws.top, err = take(ws.rest, headerWindow); err != nil {
		return worksheet{}, err
	}
	at, score := r.layout.findHeader(ws.top)
	ws.at, ws.header = at, score > 0
	return ws, nil
}

// span is a cell that is merged down over several rows, and so belongs to each.
type span struct {
	place, first, last int
	value              string
}

func rowSpans(book *excelize.File, name string) []span {
	var spans []span
	cells, _ := book.GetMergeCells(name, true) // A chart sheet has none, and says so with an error.
	for _, cell := range cells {
		column, first, err1 := excelize.CellNameToCoordinates(cell.GetStartAxis())
		_, last, err2 := excelize.CellNameToCoordinates(cell.GetEndAxis())
		if err1 == nil && err2 == nil && last > first {
			spans = append(spans, span{place: column - 1, first: first, last: last})
		}
	}
	return spans
}

func worksheetRows(rows *excelize.Rows, name string, spans []span) source {
	number := 0
	return func() (record, error) {
		for rows.Next() {
			number++
			cells, err := rows.Columns()
			if err != nil {
				return record{}, refuse("row %d of the worksheet %s cannot be read (%v): save the workbook again", number, name, err)
			}
			if filled(cells) == 0 {
				continue
			}
			for i, s := range spans {
				if number < s.first || number > s.last {
					continue
				}
				for len(cells) <= s.place {
					cells = append(cells, "")
				}
				if number == s.first {
					spans[i].value = cells[s.place]
				}
				cells[s.place] = spans[i].value
			}
			return record{number: number, cells: cells}, nil
		}
		if err := rows.Error(); err != nil {
			return record{}, refuse("the worksheet %s cannot be read past row %d (%v): save the workbook again", name, number, err)
		}
		return record{}, io.EOF
	}
}

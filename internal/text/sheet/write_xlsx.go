package sheet

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	// maxLinks is how many links of a worksheet can be clicked. excelize holds them in memory; later ones are text.
	maxLinks = 2_000
	// pageWidth is the most characters across a printed page that can still be read.
	pageWidth = 260
)

// Workbook writes an XLSX file whose worksheets are ready to hand on. Every text is stored as text, so none can
// become a formula. Rows wait in temporary files until Save; the caller must call Close to remove them.
type Workbook struct {
	file                      *excelize.File
	header, body, link, label int
	// tall shades a cell that holds more than its row can show.
	tall     int
	tables   []*Table
	overflow *Table
}

// NewWorkbook starts an empty workbook.
func NewWorkbook() (*Workbook, error) {
	w := &Workbook{file: excelize.NewFile()}
	wrap := &excelize.Alignment{WrapText: true, Vertical: "top", Horizontal: "left"}
	rule := []excelize.Border{{Type: "bottom", Color: "D0D7DE", Style: 1}}
	font := func(color string, bold bool, underline string) *excelize.Font {
		return &excelize.Font{Family: "Calibri", Size: 11, Color: color, Bold: bold, Underline: underline}
	}
	var errs [5]error
	w.header, errs[0] = w.file.NewStyle(&excelize.Style{
		Alignment: wrap, Font: font("FFFFFF", true, ""), Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"1F3A5F"}},
	})
	w.body, errs[1] = w.file.NewStyle(&excelize.Style{Alignment: wrap, Border: rule, Font: font("000000", false, "")})
	w.link, errs[2] = w.file.NewStyle(&excelize.Style{Alignment: wrap, Border: rule, Font: font("0B57D0", false, "single")})
	w.label, errs[3] = w.file.NewStyle(&excelize.Style{Alignment: wrap, Border: rule, Font: font("000000", true, "")})
	w.tall, errs[4] = w.file.NewStyle(&excelize.Style{
		Alignment: wrap, Border: rule, Font: font("000000", false, ""), Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"FFF4CC"}},
	})
	return w, errors.Join(errs[:]...)
}

// Table is a worksheet that is written row by row. Several may be open at once.
type Table struct {
	book    *Workbook
	name    string
	stream  *excelize.StreamWriter
	widths  []float64
	rows    int
	links   int
	summary bool
}

// Table adds a worksheet with a frozen header, filters and wrapped text.
func (w *Workbook) Table(name string, headings []Heading) (*Table, error) {
	t, err := w.worksheet(name, headings)
	if err != nil {
		return nil, err
	}
	if err := t.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return nil, err
	}
	cells := make([]any, len(headings))
	for i, h := range headings {
		cells[i] = h.Name
	}
	return t, t.Row(cells...)
}

// Summary adds a worksheet without a header, whose rows are each a name and a value.
func (w *Workbook) Summary(name string) (*Table, error) {
	t, err := w.worksheet(name, []Heading{{Width: 34}, {Width: 100}})
	if err != nil {
		return nil, err
	}
	t.summary = true
	return t, nil
}

func (w *Workbook) worksheet(name string, headings []Heading) (*Table, error) {
	var err error
	if len(w.tables) == 0 {
		err = w.file.SetSheetName(w.file.GetSheetName(0), name)
	} else {
		_, err = w.file.NewSheet(name)
	}
	if err != nil {
		return nil, fmt.Errorf("add the worksheet %s: %w", name, err)
	}
	t, total := &Table{book: w, name: name}, 0.0
	for _, h := range headings {
		width := max(cmp.Or(h.Width, 14), min(float64(len(h.Name)+4), 30)) // The filter's button takes room.
		t.widths, total = append(t.widths, width), total+width
	}
	pages := 1 + int(total/pageWidth)
	err = errors.Join(
		w.file.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		w.file.SetPageLayout(name, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToWidth: &pages, FitToHeight: new(0)}),
	)
	if err != nil {
		return nil, err
	}
	if t.stream, err = w.file.NewStreamWriter(name); err != nil {
		return nil, err
	}
	// excelize puts each new width first, and Excel wants them in ascending order.
	for i, width := range slices.Backward(t.widths) {
		if err := t.stream.SetColWidth(i+1, i+1, width); err != nil {
			return nil, err
		}
	}
	w.tables = append(w.tables, t)
	return t, nil
}

// Row writes a row. A cell is a string, a Link, a Rich, a number, or nil. A text that is too long for a cell goes on in
// another worksheet, and the cell says where.
func (t *Table) Row(cells ...any) error {
	if t.rows++; t.rows > excelize.TotalRows {
		return fmt.Errorf("the worksheet %s would have more than %d rows, which Excel cannot hold: write CSV instead", t.name, excelize.TotalRows)
	}
	values, lines := make([]any, len(cells)), 1
	for i, value := range cells {
		at, err := excelize.CoordinatesToCellName(i+1, t.rows)
		if err != nil {
			return err
		}
		cell := excelize.Cell{StyleID: t.style(i), Value: value}
		switch v := value.(type) {
		case Link:
			if t.links < maxLinks && len(v) < 2000 && strings.HasPrefix(string(v), "https://") {
				t.links++
				cell.StyleID = t.book.link
				if err := t.book.file.SetCellHyperLink(t.name, at, string(v), "External"); err != nil {
					return err
				}
			}
			cell.Value, err = t.fit(at, string(v))
		case string:
			cell.Value, err = t.fit(at, v)
		case Rich:
			cell.Value, err = t.fitRich(at, v)
		}
		if err != nil {
			return err
		}
		if text := shownText(cell.Value); text != "" && i < len(t.widths) {
			needed := wrappedLines(text, t.widths[i])
			if lines = max(lines, needed); needed > mostLines {
				cell.StyleID = t.book.tall
			}
		}
		values[i] = cell
	}
	return t.stream.SetRow(fmt.Sprintf("A%d", t.rows), values, excelize.RowOpts{Height: float64(linePoints*min(lines, mostLines) + 4)})
}

func (t *Table) style(column int) int {
	switch {
	case t.summary && column == 0:
		return t.book.label
	case !t.summary && t.rows == 1:
		return t.book.header
	}
	return t.book.body
}

// Save writes the file. No rows can be added afterwards.
func (w *Workbook) Save(out io.Writer) error {
	for _, t := range w.tables {
		if !t.summary {
			end, err := excelize.CoordinatesToCellName(len(t.widths), t.rows)
			if err != nil {
				return err
			}
			if err := w.file.AutoFilter(t.name, "A1:"+end, nil); err != nil {
				return err
			}
		}
		if err := t.stream.Flush(); err != nil {
			return err
		}
	}
	// Left alone, excelize would build the whole archive in memory first.
	w.file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(out) })
	return w.file.Write(io.Discard)
}

// Close removes the temporary files.
func (w *Workbook) Close() error { return w.file.Close() }

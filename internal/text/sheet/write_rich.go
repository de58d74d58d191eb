package sheet

import (
	"strings"

	"github.com/xuri/excelize/v2"
)

// Rich is a worksheet's cell in which some words are marked. One that is too long for a cell loses its marks.
type Rich []Run

// Run is a stretch of a Rich cell.
type Run struct {
	Text              string
	Deleted, Inserted bool
}

func (t *Table) fitRich(at string, cell Rich) (any, error) {
	var whole strings.Builder
	var runs []excelize.RichTextRun
	for _, run := range cell {
		font := &excelize.Font{Family: "Calibri", Size: 11, Color: "000000"}
		if run.Deleted {
			font.Color, font.Strike = "B3261E", true
		} else if run.Inserted {
			font.Color, font.Underline = "0A6B2D", "single"
		}
		whole.WriteString(run.Text)
		runs = append(runs, excelize.RichTextRun{Text: storable(run.Text), Font: font})
	}
	// excelize limits rich text by bytes.
	if whole.Len() == 0 || whole.Len() > cellUnits {
		return t.fit(at, whole.String())
	}
	return runs, nil
}

// shownText returns the words of a cell's value, by which its row's height is set.
func shownText(value any) string {
	text, _ := value.(string)
	runs, _ := value.([]excelize.RichTextRun)
	var all strings.Builder
	for _, run := range runs {
		all.WriteString(run.Text)
	}
	return text + all.String()
}

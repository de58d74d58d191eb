package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

func TestCSVCellsNeverBecomeFormulas(t *testing.T) {
	var out bytes.Buffer
	w, err := NewCSV(&out, []Heading{{Name: "=name"}})
	check(t, err)
	for _, cell := range []any{"=1+1", " \t@SUM(A1)", "-2+3", "+x", "-2.5", "a,\"b\"\nc", 0.91, 7, Link("https://example.org")} {
		check(t, w.Row(cell))
	}
	check(t, w.Close())
	text, marked := strings.CutPrefix(out.String(), "\ufeff")
	if !marked {
		t.Error("no byte-order mark")
	}
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	check(t, err)
	var got []string
	for _, record := range records {
		got = append(got, record...)
	}
	expect(t, got, "'=name", "'=1+1", "' \t@SUM(A1)", "'-2+3", "'+x", "-2.5", "a,\"b\"\nc", "0.91", "7", "https://example.org")
}

func writeWorkbook(t *testing.T, cells ...any) *excelize.File {
	t.Helper()
	w, err := NewWorkbook()
	check(t, err)
	defer w.Close()
	table, err := w.Table("Answers", []Heading{{Name: "text", Width: 60}, {Name: "link"}})
	check(t, err)
	check(t, table.Row(cells...))
	var out bytes.Buffer
	check(t, w.Save(&out))
	book, err := excelize.OpenReader(&out)
	check(t, err)
	t.Cleanup(func() { book.Close() })
	return book
}

func TestWorkbookIsReadyToHandOn(t *testing.T) {
	book := writeWorkbook(t, "=1+1", Link("https://example.org/?a=1&b=2"))
	if formula, _ := book.GetCellFormula("Answers", "A2"); formula != "" {
		t.Errorf("A2 is the formula %q", formula)
	}
	if panes, _ := book.GetPanes("Answers"); !panes.Freeze || panes.YSplit != 1 {
		t.Errorf("the header is not frozen: %+v", panes)
	}
	if sheet, _ := book.Pkg.Load("xl/worksheets/sheet1.xml"); !bytes.Contains(sheet.([]byte), []byte(`<autoFilter ref="$A$1:$B$2"`)) ||
		bytes.Index(sheet.([]byte), []byte(`<col min="1"`)) > bytes.Index(sheet.([]byte), []byte(`<col min="2"`)) {
		t.Errorf("no filter, or columns out of order:\n%s", sheet)
	}
	id, _ := book.GetCellStyle("Answers", "A2")
	if style, _ := book.GetStyle(id); !style.Alignment.WrapText {
		t.Error("text is not wrapped")
	}
	if _, target, _ := book.GetCellHyperLink("Answers", "B2"); target != "https://example.org/?a=1&b=2" {
		t.Errorf("the link leads to %q", target)
	}
}

func FuzzWorkbookKeepsEveryCharacter(f *testing.F) {
	f.Add("=cmd|' /C calc'!A0", uint16(1))
	f.Add(" _x000D_ _x005F_ <b>&amp;\t\r\n", uint16(1))
	f.Add("12.5 mg 😀 ", uint16(7000))
	f.Add("😀", uint16(16001))
	f.Fuzz(func(t *testing.T, piece string, times uint16) {
		if len(piece)*int(times) > 200_000 || !utf8.ValidString(piece) {
			t.Skip()
		}
		text := storable(strings.Repeat(piece, int(times)))
		book := writeWorkbook(t, text)
		got, err := book.GetCellValue("Answers", "A2")
		check(t, err)
		if rest, err := book.GetRows(overflowSheet); err == nil {
			var pointed bool
			if got, pointed = strings.CutSuffix(got, "\n[continued in the worksheet \"Long cells\", row 2]"); !pointed {
				t.Fatal("the cell does not say where it goes on")
			}
			for _, row := range rest[1:] {
				got += row[2]
			}
		}
		if got != text {
			t.Errorf("wrote %d bytes, %.80q; read %d, %.80q", len(text), text, len(got), got)
		}
	})
}

func TestRowsAreAsTallAsTheirText(t *testing.T) {
	book, err := NewWorkbook()
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	table, err := book.Table("T", []Heading{{Name: "a", Width: 21}})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	err = errors.Join(table.Row("one line"), table.Row("a\nnineteen characters nineteen characters"), table.Row(strings.Repeat("x", 2000)), book.Save(&out))
	if err != nil {
		t.Fatal(err)
	}
	file, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for row, want := range map[int]float64{2: 19, 3: 49, 4: 409} {
		height, _ := file.GetRowHeight("T", row)
		id, _ := file.GetCellStyle("T", "A"+strconv.Itoa(row))
		style, _ := file.GetStyle(id)
		if shaded := len(style.Fill.Color) > 0; height != want || shaded != (row == 4) {
			t.Errorf("row %d is %v high, want %v; shaded: %t", row, height, want, shaded)
		}
	}
}

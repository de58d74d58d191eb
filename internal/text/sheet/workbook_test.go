package sheet

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// workbook builds a file with the worksheets in the order of their names.
func workbook(tb testing.TB, sheets map[string][][]any, edit func(*excelize.File)) []byte {
	tb.Helper()
	book := excelize.NewFile()
	for _, name := range slices.Sorted(maps.Keys(sheets)) {
		_, err := book.NewSheet(name)
		check(tb, err)
		for i, row := range sheets[name] {
			check(tb, book.SetSheetRow(name, fmt.Sprintf("A%d", i+1), &row))
		}
	}
	if edit != nil {
		edit(book)
	}
	data, err := book.WriteToBuffer()
	check(tb, err)
	return data.Bytes()
}

func TestWorkbookCellsAreReadByValueNotByLook(t *testing.T) {
	for _, date1904 := range []bool{false, true} {
		day := map[bool]int{false: 45720, true: 44258}[date1904]
		data := workbook(t, map[string][][]any{"Sheet1": {
			{"Label review"}, {},
			{nil, "Question", "Drug", "As of", "Due"},
			{nil, "a", 99123401, day, day},
			{nil, "b", 99999123401, day},
			{nil, "c", "Zentrafen", day},
			{nil, "d", nil, "03/04/2025"},
			{nil, "e"},
		}}, func(book *excelize.File) {
			check(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &date1904}))
			for cell, style := range map[string]excelize.Style{
				"D4": {CustomNumFmt: new("dd/mm/yy")}, "E4": {NumFmt: 14}, "D5": {NumFmt: 17}, "C5": {CustomNumFmt: new(`00000\-0000\-00`)},
			} {
				id, err := book.NewStyle(&style)
				check(t, err)
				check(t, book.SetCellStyle("Sheet1", cell, cell, id))
			}
			check(t, book.MergeCell("Sheet1", "C6", "C8"))
		})
		got := mustRead(t, string(data), Options{Dates: "dmy"})
		expect(t, got.lines(), "a||00099123401||2025-03-04", "b||99999-1234-01||2025-03-04", "c||Zentrafen||2025-03-04",
			"d||Zentrafen||2025-04-03", "e||Zentrafen")
		expect(t, got.rows[0].Cells, "a", "99123401", "2025-03-04", "2025-03-04")
		if got.rows[0].Number != 4 {
			t.Errorf("the first row is number %d, want 4", got.rows[0].Number)
		}
	}
}

func TestChoiceOfWorksheet(t *testing.T) {
	data := string(workbook(t, map[string][][]any{
		"A cover":  {{"Questions"}, {"For the March review"}},
		"B hidden": {{"id", "question"}, {1, "hidden"}},
		"C":        {{"id", "question"}, {2, "first"}},
		"D":        {{"id", "question", "drug"}, {3, "second"}},
		"E list":   {{nil, "one"}, {nil, "two"}},
		"F":        {{"id", "text"}, {4, "third"}},
	}, func(book *excelize.File) { check(t, book.SetSheetVisible("B hidden", false)) }))
	got := mustRead(t, data, Options{})
	expect(t, got.lines(), "first|2")
	if !strings.Contains(fmt.Sprint(got.notes), `"D" was not`) {
		t.Errorf("the notes do not name the table that was left out: %q", got.notes)
	}
	expect(t, mustRead(t, data, Options{Worksheet: "d"}).lines(), "second|3")
	expect(t, mustRead(t, data, Options{Worksheet: "E list"}).lines(), "one", "two")
	for name, want := range map[string]string{"F": "no column named", "G": "no worksheet named"} {
		if _, err := readAll([]byte(data), Options{Worksheet: name}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("worksheet %s: got %v, want %q", name, err, want)
		}
	}
}

func TestDamagedWorkbookIsRefused(t *testing.T) {
	data := workbook(t, map[string][][]any{"Sheet1": {{"question"}, {"Dose?"}}}, nil)
	data[bytes.Index(data, []byte("sheet1.xml"))+60] ^= 0xFF
	if _, err := readAll(data, Options{}); !strings.Contains(fmt.Sprint(err), "damaged") {
		t.Errorf("got %v", err)
	}
}

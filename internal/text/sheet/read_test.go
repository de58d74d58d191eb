package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

var testColumns = []Column{
	{Name: "question", Aliases: []string{"questions"}, Key: true, MaxChars: 60},
	{Name: "id", Aliases: []string{"ref"}, Kind: ID},
	{Name: "drug", Kind: Drug},
	{Name: "version", Kind: Integer},
	{Name: "as_of", Kind: Date},
}

type table struct {
	header, notes []string
	rows          []Row
}

func readAll(data []byte, opts Options) (table, error) {
	opts.Columns = testColumns
	r, err := Open(bytes.NewReader(data), int64(len(data)), opts)
	if err != nil {
		return table{}, err
	}
	defer r.Close()
	var rows []Row
	for {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			return table{r.Header(), r.Notes(), rows}, nil
		}
		if err != nil {
			return table{}, err
		}
		rows = append(rows, row)
	}
}

func mustRead(t *testing.T, data string, opts Options) table {
	t.Helper()
	got, err := readAll([]byte(data), opts)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// lines gives each row as its problem, or else as its known values.
func (tb table) lines() []string {
	var out []string
	for _, row := range tb.rows {
		v := row.Values
		line := strings.TrimRight(strings.Join([]string{v["question"], v["id"], v["drug"], v["version"], v["as_of"]}, "|"), "|")
		if row.Problem != "" {
			line = row.Problem
		}
		out = append(out, line)
	}
	return out
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func encode(enc encoding.Encoding, text string) string {
	out, err := enc.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return out
}

const (
	cleanCSV  = "id,question,version,as_of\na,\"Dose, in µg?\",3,2025-03-14\nb,Café warning?,,\n"
	firstJSON = `{"id":"a","question":"Dose, in µg?","version":3,"as_of":"2025-03-14"}`
	nextJSON  = `{"Question":"Caf\u00e9 warning?","ID":"b","asOf":null}`
)

var unmarkedUTF16 = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

var cleanRows = []string{"Dose, in µg?|a||3|2025-03-14", "Café warning?|b"}

var sameSheets = map[string]string{
	"clean":              cleanCSV,
	"byte-order mark":    "\ufeff" + cleanCSV,
	"UTF-16":             encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanCSV),
	"CRLF":               strings.ReplaceAll(cleanCSV, "\n", "\r\n"),
	"CR":                 strings.ReplaceAll(cleanCSV, "\n", "\r"),
	"title":              "Questions,,,\nExported:,2025-01-01\n\n" + cleanCSV + ",,,\n  \n",
	"code fence":         "```csv\n" + cleanCSV + "```\n",
	"tabs":               "ID\tQuestion \tVersion\tAs of (date)\na\tDose, in µg?\t3.0\t3/14/2025\nb\tCafe\u0301\u00a0warning?\n",
	"semicolons":         "sep=;\nref;question;version;as-of;\na;Dose, in µg?;3,0;14.03.2025;\nb; \"Café warning?\" ;;;\n",
	"joined files":       "id,question,version,as_of\na,\"Dose,\nin µg?\",v3,45730\nID,Question,version,as_of\nb,Café warning?\x00,,",
	"Markdown":           "| id | question | version | as_of |\n|---|---|--:|---|\n| a | Dose, in µg? | 3 | 14-Mar-25 |\n| b | Café warning? | | |\n",
	"JSON lines":         "// export\n" + firstJSON + ",\r\n \n" + nextJSON,
	"JSON array":         "\ufeff[\n" + firstJSON + ",\n" + nextJSON + "\n]\n",
	"JSON over lines":    strings.ReplaceAll(firstJSON+nextJSON, "{", "{\n "),
	"JSON numbers":       strings.Replace(firstJSON, ":3", ":3.0", 1) + "\n" + nextJSON,
	"JSON with a comma ": strings.Replace(firstJSON, "}", ",}", 1) + "\n" + nextJSON,
}

func TestEveryFormGivesTheSameRows(t *testing.T) {
	for name, data := range sameSheets {
		t.Run(name, func(t *testing.T) { expect(t, mustRead(t, data, Options{}).lines(), cleanRows...) })
	}
}

func TestLists(t *testing.T) {
	want := []string{"Dose, if any?", `"Black box" warning, or not?`, "Storage, once open?"}
	for _, data := range []string{
		strings.Join(want, "\n"),
		"Question\n\n" + strings.Join(want, "\n"),
		"\"Dose, if any?\"\n\"\"\"Black box\"\" warning, or not?\"\n\"Storage, once open?\"\n",
		"question,\n\"Dose, if any?\",\n\"\"\"Black box\"\" warning, or not?\",\n\"Storage, once open?\",\n",
	} {
		expect(t, mustRead(t, data, Options{}).lines(), want...)
	}
}

func TestABadRowSpoilsOnlyItself(t *testing.T) {
	got := mustRead(t, "id,question,version,as_of\n"+
		"1,\"never closed,,\n"+
		"2,fine,,\n"+
		"3,\"also, fine\",,\n"+
		"\n"+
		"4,stray, comma,1,2025-01-01\n"+
		"5,q,2.5,\n"+
		"6,q,,03/04/2025\n"+
		"7,#N/A,,\n"+
		"8,"+strings.Repeat("é", 61)+"\n"+
		"9,last", Options{})
	expect(t, got.lines(),
		"row 2: a quote is opened and never closed",
		"fine|2",
		"also, fine|3",
		"row 6: it has 5 cells and the header has 4: put quotes around text that holds the separator",
		`row 7, column version: "2.5" is not a whole number above zero`,
		"row 8, column as_of: 03/04/2025 could be March 4, 2025 or April 3, 2025: write it as YYYY-MM-DD, or give the date order (mdy or dmy)",
		"row 9, column question: it holds the spreadsheet error #N/A",
		"row 10, column question: it has 61 characters, and the limit is 60",
		"last|9")

	got = mustRead(t, "{\"question\": \"cut\n[1]\n{\"question\":\"a\",\"Question\":\"b\"}\n{\"question\":\"fine\"}", Options{})
	expect(t, got.lines(), "row 1: it is not valid JSON: unexpected end of JSON input", "row 2: it is not a JSON object",
		"row 3: it gives question twice", "fine")
}

func TestOwnColumnsAreKept(t *testing.T) {
	got := mustRead(t, ",Owner,Ref,ID,question,\n,Ana,r,007,q,late note\n", Options{})
	expect(t, got.header, "Owner", "Ref", "ID", "question", "column F")
	expect(t, got.rows[0].Cells, "Ana", "r", "007", "q", "late note")
	expect(t, got.lines(), "q|007")

	got = mustRead(t, `{"question":"q"}`+"\n"+`{"n":12345678901234567890,"tags":["a"],"question":"r"}`, Options{})
	expect(t, got.header, "question", "n", "tags")
	expect(t, got.rows[1].Cells, "r", "12345678901234567890", `["a"]`)
}

func TestGuessesAreNoted(t *testing.T) {
	if notes := mustRead(t, cleanCSV, Options{}).notes; len(notes) > 0 {
		t.Errorf("a clean file has notes: %q", notes)
	}
	if notes := fmt.Sprint(mustRead(t, sameSheets["title"], Options{}).notes); !strings.Contains(notes, "header is in row 4") {
		t.Errorf("notes are %s", notes)
	}
}

func TestANamedEncodingIsRead(t *testing.T) {
	expect(t, mustRead(t, encode(charmap.Windows1252, cleanCSV), Options{Encoding: "windows-1252"}).lines(), cleanRows...)
	expect(t, mustRead(t, encode(unmarkedUTF16, cleanCSV), Options{Encoding: "utf-16be"}).lines(), cleanRows...)
	expect(t, mustRead(t, encode(japanese.ShiftJIS, "question\n用量"), Options{Encoding: "shift_jis"}).lines(), "用量")
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		data, want string
		opts       Options
	}{
		{data: "", want: "empty"},
		{data: "id,text\n1,Dose?\n", want: `no column named "question": row 1 reads "id | text"`},
		{data: "Nr;Frage\n1;Dosis?\n2;Warnung?\n", want: `no column named "question"`},
		{data: "1\tDose?\n", want: `no column named "question"`},
		{data: "question,Question\na,b\n", want: "twice"},
		{data: "a\nb\nc\n", opts: Options{MaxRows: 2}, want: "more than 2 rows"},
		{data: "question" + strings.Repeat(",x", MaxColumns), want: "more than 200 columns"},
		{data: "a\n" + strings.Repeat("x", maxRowBytes+1), want: "line 2 is longer"},
		{data: "[" + firstJSON + "," + nextJSON, want: "breaks off after record 2"},
		{data: "[" + firstJSON + ",{oops}]", want: "record 2 is not valid JSON"},
		{data: "\xD0\xCF\x11\xE0\xA1\xB1", want: "old .xls"},
		{data: "PK\x03\x04cut", want: "damaged"},
		{data: "%PDF-1.7", want: "PDF"},
		{data: "<?xml version=\"1.0\"?>\n<document/>", want: "XML"},
		{data: "\x1f\x8b\x08\x01\x02\x03\x04", want: "neither text nor"},
		{data: encode(unmarkedUTF16, "question\nDose?\n"), want: "in UTF-8"},
		{data: encode(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), cleanCSV), want: "in UTF-8"},
		{data: encode(charmap.Windows1252, cleanCSV), want: "line 2 is not UTF-8"},
		{data: strings.Repeat("Dose?\r", 5000) + "5 \xb5g?\rDose?", want: "line 5001 is not UTF-8"},
		{data: encode(charmap.Windows1252, "["+nextJSON+","+firstJSON+"]"), want: "record 2 is not UTF-8"},
		{data: "a", opts: Options{Encoding: "klingon"}, want: "unknown"},
		{data: "a", opts: Options{Dates: "ymd"}, want: "dmy or mdy"},
	} {
		_, err := readAll([]byte(c.data), c.opts)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want a refusal with %q", c.data, err, c.want)
		}
	}
}

func TestDates(t *testing.T) {
	for _, text := range []string{
		"2025-03-14", "2025/3/14", "20250314", "2025-03-14T23:30:00-05:00", "2025-03-14 00:00:00", "14/03/2025", "3/14/25",
		"3/14/2025 1:05 PM", "March 14th, 2025", "14 MAR 2025", "14MAR2025", "Friday, March 14, 2025", "45730", "45730.75",
	} {
		if got, err := readDate(text, "", false); got != "2025-03-14" {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
	for _, c := range []struct{ text, order, want string }{
		{"03/04/2025", "dmy", "2025-04-03"}, {"03/04/25", "mdy", "2025-03-04"}, {"04/04/2025", "", "2025-04-04"},
		{"03/04/2025", "", ""}, {"14/03/25", "", ""}, {"14/03/2025", "mdy", ""}, {"2025-02-30", "", ""},
		{"2025", "", ""}, {"March 2025", "", ""}, {"2025-03", "", ""}, {"soon", "", ""},
	} {
		if got, err := readDate(c.text, c.order, false); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s (%s): got %q, %v; want %q", c.text, c.order, got, err, c.want)
		}
	}
}

func TestNDCs(t *testing.T) {
	for text, want := range map[string]string{
		"99123401": "00099123401", "99123401.0": "00099123401", "'00099123401": "00099123401", `="00099123401"`: "00099123401",
		"0099-1234-01": "0099-1234-01", "9999912341": "9999912341", "9.9999123401E+10": "99999123401", "5-FU": "5-FU", "9.99991E+10": "",
	} {
		got, err := new(Reader).value(Column{Kind: Drug}, text)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestNotApplicableIsNoDrug(t *testing.T) {
	for _, text := range []string{"N/A", "n/a", "NA", "(none)", "—"} {
		if got, err := new(Reader).value(Column{Kind: Drug}, text); got != "" || err != nil {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range sameSheets {
		f.Add([]byte(data))
	}
	f.Add(workbook(f, map[string][][]any{"Sheet1": {{"question"}, {"Dose?"}}}, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := readAll(data, Options{})
		if _, ok := errors.AsType[*Error](err); err != nil && !ok {
			t.Fatalf("a fault of the file is not an *Error: %v", err)
		}
		last := 0
		for _, row := range got.rows {
			if row.Number <= last || len(row.Cells) > len(got.header) {
				t.Fatalf("row %d after row %d has %d cells for %d columns", row.Number, last, len(row.Cells), len(got.header))
			}
			last = row.Number
			if all := fmt.Sprint(row, got.header, got.notes); all != strings.ToValidUTF8(all, "") || strings.Contains(all, "\x00") {
				t.Fatalf("Postgres could not store %q", all)
			}
		}
	})
}

func TestTooManyRowsAreRefusedBeforeTheFirst(t *testing.T) {
	opts := Options{Columns: []Column{{Name: "question", Key: true}}, MaxRows: 100}
	for rows, refused := range map[int]bool{100: false, 101: true} {
		text := "question\n" + strings.Repeat("Dose?\n\n", rows)
		r, err := Open(strings.NewReader(text), int64(len(text)), opts)
		if (err != nil) != refused {
			t.Fatalf("%d rows: %v", rows, err)
		}
		if refused {
			continue
		}
		if row, err := r.Next(); err != nil || row.Number != 2 {
			t.Errorf("after counting, the first row is %+v, %v", row, err)
		}
	}
}

package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	maxUnzipped = 2 << 30
	// A worksheet larger than this is unpacked to a temporary file instead of memory.
	maxUnzippedInMemory = 4 << 20
)

func (r *Reader) openWorkbook(file io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return refuse("the workbook is damaged or cut short (%v): save it again", err)
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.HasSuffix(f.Name, "workbook.xml") }) {
		return refuse("this is not an .xlsx workbook: save .ods, .xlsb, .numbers and .docx files as .xlsx or CSV, and unpack ZIP files")
	}
	merged, err := r.inspect(archive)
	if err != nil {
		return err
	}
	book, err := excelize.OpenReader(io.NewSectionReader(file, 0, size), excelize.Options{
		UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzippedInMemory, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return refuse("the workbook is damaged (%v): save it again", err)
	}
	r.close = book.Close
	if props, err := book.GetWorkbookProps(); err == nil && props.Date1904 != nil {
		r.date1904 = *props.Date1904
	}
	showDatesAsISO(book)
	return r.chooseWorksheet(book, merged)
}

// inspect checks the parts against their checksums, since excelize ends a damaged worksheet without a word, and says
// whether any cells are merged, since asking excelize for them loads a whole worksheet. It also counts rows.
func (r *Reader) inspect(archive *zip.Reader) (merged bool, err error) {
	var total uint64
	for _, part := range archive.File {
		if total += min(part.UncompressedSize64, maxUnzipped+1); total > maxUnzipped {
			return false, refuse("the workbook unpacks to more than %d bytes, which is the limit", maxUnzipped)
		}
		content, err := part.Open()
		if err != nil {
			return false, refuse("the workbook is damaged (%s: %v): save it again", part.Name, err)
		}
		tags := bufio.NewReader(content)
		for err == nil || err == bufio.ErrBufferFull { //nolint:errorlint // bufio returns it bare
			var tag []byte
			tag, err = tags.ReadSlice('>')
			merged = merged || bytes.Contains(tag, []byte("mergeCell "))
			if bytes.HasSuffix(tag, []byte("row>")) {
				r.mostRows++
			}
		}
		content.Close()
		if err != io.EOF { //nolint:errorlint // as above
			return false, refuse("the workbook is damaged (%s: %v): save it again", part.Name, err)
		}
	}
	return merged, nil
}

var (
	formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`)
	builtinDates   = []int{14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58}
)

// showDatesAsISO makes every date cell read as YYYY-MM-DD. A cell that shows 03/04/25 holds one definite day.
func showDatesAsISO(book *excelize.File) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			code := strings.ToLower(formatLiterals.ReplaceAllString(format.FormatCode, ""))
			if !strings.ContainsAny(code, "dy") {
				continue
			}
			format.FormatCode, format.FormatCode16 = "yyyy-mm-dd", ""
			if strings.Contains(code, "h") {
				format.FormatCode += " hh:mm:ss"
			}
		}
	}
	for _, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID != nil && slices.Contains(builtinDates, *style.NumFmtID) {
			*style.NumFmtID = 14
		}
	}
}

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

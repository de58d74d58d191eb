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

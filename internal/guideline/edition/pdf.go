package edition

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ledongthuc/pdf"
)

const maxPages = 1000

// rationed stops a PDF whose objects refer to each other in a circle, which the library would follow for ever.
type rationed struct {
	source io.ReaderAt
	reads  int
}

func (r *rationed) ReadAt(p []byte, offset int64) (int, error) {
	if r.reads--; r.reads < 0 {
		return 0, errors.New("its parts refer to each other without end")
	}
	return r.source.ReadAt(p, offset)
}

// pdfText lays a PDF out as plain text, so that both formats are read by the same rules.
func pdfText(source []byte) (text string, err error) {
	// The library reports damage by panicking.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the PDF is damaged (%v): download it again", cause)
		}
	}()
	reader, err := pdf.NewReader(&rationed{bytes.NewReader(source), 10_000 + len(source)/2}, int64(len(source)))
	if err != nil {
		return "", fmt.Errorf("the PDF cannot be opened (%w): download it again, without a password", err)
	}
	if reader.NumPage() > maxPages {
		return "", fmt.Errorf("the PDF has more than %d pages", maxPages)
	}
	var out strings.Builder
	for n := 1; n <= reader.NumPage(); n++ {
		writePage(&out, rows(reader.Page(n).Content().Text))
	}
	if strings.TrimSpace(out.String()) == "" {
		return "", errors.New("the PDF holds no text, as happens with scans: give the publisher's own PDF")
	}
	return out.String(), nil
}

// rows groups glyphs by baseline, top first. Within a row they keep the order in which they were drawn.
func rows(glyphs []pdf.Text) [][]pdf.Text {
	var found [][]pdf.Text
	for _, g := range glyphs {
		if g.S == "\n" || g.S == "" {
			continue
		}
		i := slices.IndexFunc(found, func(row []pdf.Text) bool { return max(row[0].Y-g.Y, g.Y-row[0].Y) < 3 })
		if i < 0 {
			i, found = len(found), append(found, nil)
		}
		found[i] = append(found[i], g)
	}
	slices.SortStableFunc(found, func(a, b []pdf.Text) int { return cmp.Compare(b[0].Y, a[0].Y) })
	return found
}

func writePage(out *strings.Builder, page [][]pdf.Text) {
	const pointsPerSpace = 6
	if len(page) == 0 {
		return
	}
	margin := slices.MinFunc(page, func(a, b []pdf.Text) int { return cmp.Compare(a[0].X, b[0].X) })[0].X
	for i, row := range page {
		if i > 0 && page[i-1][0].Y-row[0].Y > 2*max(row[0].FontSize, page[i-1][0].FontSize) {
			out.WriteByte('\n')
		}
		out.WriteString(strings.Repeat(" ", max(0, min(int((row[0].X-margin)/pointsPerSpace), 200))))
		for j, g := range row {
			if j > 0 && g.X-row[j-1].X-row[j-1].W > g.FontSize/5 {
				out.WriteByte(' ')
			}
			out.WriteString(g.S)
		}
		out.WriteByte('\n')
	}
}

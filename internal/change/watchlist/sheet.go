package watchlist

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/text/sheet"
)

// MaxSheetBytes is the largest sheet that can be imported.
const MaxSheetBytes = 32 << 20

var columns = slices.Concat(drug.Columns(true), []sheet.Column{
	{Name: Ingredient, Aliases: []string{"ingredients", "active ingredient", "substance"}, Key: true},
	{Name: Class, Aliases: []string{"classes", "drug class", "pharmacologic class"}, Key: true},
	{Name: Labeler, Aliases: []string{"labelers", "manufacturer", "company"}, Key: true},
})

// narrowestFirst decides which cell of a row is watched. A formulary's row names its maker and class too, and
// whoever imports it does not mean all of that maker's labels.
var narrowestFirst = []string{SetID, NDC, Drug, Ingredient, Class, Labeler}

// Upload says how to import a sheet.
type Upload struct {
	Replace   bool   `query:"replace" doc:"remove all present items first"`
	Column    string `query:"column" enum:"drug,ingredient,class,labeler,ndc,set_id" doc:"read only this column; by default, the narrowest that each row fills"`
	Encoding  string `query:"encoding" maxLength:"50" doc:"of a text file that is not UTF-8, such as windows-1252"`
	Worksheet string `query:"worksheet" maxLength:"100"`
}

// Import adds an item for each row of a sheet, in a transaction. Rows that cannot be read are reported, and the rest go in.
func Import(ctx context.Context, tx postgres.DB, name string, file []byte, upload Upload) (WatchReport, error) {
	read, err := readSheet(ctx, tx, file, upload)
	if bad, ok := errors.AsType[*sheet.Error](err); ok {
		err = apierr.Invalid("%w", bad)
	}
	switch {
	case err != nil:
		return WatchReport{}, err
	case len(read.items) == 0:
		return WatchReport{}, apierr.Invalid("%s", strings.Join(append([]string{"the sheet names nothing to watch"}, read.problems[:min(3, len(read.problems))]...), "; "))
	case upload.Replace && len(read.problems) > 0:
		return WatchReport{}, apierr.Invalid("the list was not replaced, since it would lose what %d unreadable rows stand for; the first is %s", len(read.problems), read.problems[0])
	}
	report, err := Edit(ctx, tx, name, WatchEdit{Add: read.items, Replace: upload.Replace})
	for i, match := range report.Items {
		report.Items[i].Row = read.rows[match.folded()]
	}
	report.Problems, report.Notes = read.problems, read.notes
	return report, err
}

type reading struct {
	items           []WatchItem
	rows            map[WatchItem]int
	problems, notes []string
}

func readSheet(ctx context.Context, db postgres.DB, file []byte, upload Upload) (reading, error) {
	read := reading{rows: map[WatchItem]int{}}
	options := sheet.Options{Columns: columns, MaxRows: 10 * MaxItems, Encoding: upload.Encoding, Worksheet: upload.Worksheet}
	if upload.Column != "" {
		options.Columns = slices.DeleteFunc(slices.Clone(columns), func(c sheet.Column) bool { return c.Name != upload.Column })
	}
	reader, err := sheet.Open(bytes.NewReader(file), int64(len(file)), options)
	if err != nil {
		return read, err
	}
	defer reader.Close()
	for {
		row, err := reader.Next()
		if errors.Is(err, io.EOF) {
			read.notes = reader.Notes()
			return read, nil
		}
		if err == nil {
			err = read.take(ctx, db, row)
		}
		if err != nil {
			return read, err
		}
	}
}

func (r *reading) take(ctx context.Context, db postgres.DB, row sheet.Row) error {
	if row.Problem != "" {
		r.problems = append(r.problems, row.Problem)
		return nil
	}
	i := slices.IndexFunc(narrowestFirst, func(kind string) bool { return row.Values[kind] != "" })
	if i < 0 {
		r.problems = append(r.problems, fmt.Sprintf("row %d names nothing to watch", row.Number))
		return nil
	}
	item, err := WatchItem{narrowestFirst[i], row.Values[narrowestFirst[i]]}.checked(ctx, db)
	switch {
	case errors.Is(err, apierr.ErrInvalid), errors.Is(err, apierr.ErrNotFound):
		r.problems = append(r.problems, fmt.Sprintf("row %d: %v", row.Number, err))
	case err != nil:
		return err
	case r.rows[item.folded()] == 0:
		r.items, r.rows[item.folded()] = append(r.items, item), row.Number
	}
	return nil
}

package drug

import "github.com/labelwire/labelwire/internal/text/sheet"

// Ref names a drug, and perhaps one of its labels.
type Ref struct {
	Name string
	// SetID, if set, is the label that is meant.
	SetID string
}

// maxCell is the most characters in a cell that names a drug.
const maxCell = 500

// Columns are those by which a sheet names a drug: its name, an NDC or a set id.
// With key set, any one of them is enough to mark the header row.
func Columns(key bool) []sheet.Column {
	return []sheet.Column{
		{Name: "drug", Aliases: []string{"drugs", "drug name", "product", "product name", "medication", "medicine"}, Kind: sheet.Drug, Key: key, MaxChars: maxCell},
		{Name: "ndc", Aliases: []string{"ndc code", "ndc11", "ndc number"}, Kind: sheet.Drug, Key: key, MaxChars: maxCell},
		{Name: "set_id", Aliases: []string{"spl set id"}, Kind: sheet.Code, Key: key, MaxChars: maxCell},
	}
}

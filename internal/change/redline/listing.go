package redline

import (
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// ListingSeverity puts a label that comes or goes below changes of use, and above other changes of text.
const ListingSeverity = 40

// Listing returns a change without edits, which says that a label came or went.
func Listing(label *spl.Label, event, id, summary string) schemas.Change {
	return schemas.Change{
		ID: id, Event: event, SetID: label.SetID, DrugName: label.DrugName, GenericName: label.GenericName, Labeler: label.Labeler,
		Category: schemas.CategoryOther, Severity: ListingSeverity, Summary: summary, Sections: []schemas.SectionChange{},
		Importance: schemas.ImportanceMinor, Headlines: []schemas.Headline{},
	}
}

// Added returns the change that a set's first version makes.
func Added(label *spl.Label) schemas.Change {
	change := Listing(label, schemas.EventAdded, ChangeID(label.SetID, 0, label.Version), "New label")
	change.ToVersion, change.ToDate = label.Version, label.EffectiveDate
	return change
}

// Package drug says what identifies a drug: how its names are read, what the catalogue records of a label,
// and the keys under which a label is found.
package drug

import (
	"cmp"
	"context"
)

// Catalog finds labels by key. No method's cost in memory grows with the number of labels.
type Catalog interface {
	// Find returns the drugs filed under any of the keys, directly or through a Link.
	Find(ctx context.Context, keys []string) ([]Match, error)
	// Groups returns the labels that pass a filter, grouped.
	Groups(ctx context.Context, filter Filter) ([]Group, error)
	// Spellings returns the one-word names filed under any of these signatures.
	Spellings(ctx context.Context, signatures []string) ([]string, error)
	// Count returns the number of label sets.
	Count(ctx context.Context) (int, error)
}

// Role says how a key relates to a drug.
type Role string

// Roles of a key.
const (
	RoleGeneric    Role = "generic"    // the name of its ingredient or of all its ingredients
	RoleBrand      Role = "brand"      // a product's whole name
	RoleAlias      Role = "alias"      // a name or code that RxNorm gives it
	RolePart       Role = "part"       // one ingredient of a combination
	RoleFragment   Role = "fragment"   // part of a name
	RoleCode       Role = "code"       // an NDC or a set id
	RoleClass      Role = "class"      // a pharmacologic class
	RoleIngredient Role = "ingredient" // an ingredient's code or base name, which classes link to
	RoleLabeler    Role = "labeler"
)

// Key files a label under a text. Drug is the label's drug, or for RoleIngredient one ingredient.
type Key struct {
	Text string `json:"key"`
	Role Role   `json:"role"`
	Drug string `json:"drug"`
}

// Link makes a key stand for all that is filed under another. Classes and RxNorm's names arrive this way,
// so they apply to a label whichever was loaded first.
type Link struct {
	From string `json:"from"`
	To   string `json:"to"`
	Role Role   `json:"role"`
}

// Match is a key that was found, and the number of labels under it.
type Match struct {
	Key
	Labels int
}

// Filter selects labels.
type Filter struct {
	// Keys must all lead to a label. The first may do so through a Link.
	Keys []string
	// AsOf (YYYY-MM-DD) and Version keep the sets that have such a version, and select it.
	AsOf    string
	Version int
}

// GroupSize is the most labels that a Group lists.
const GroupSize = 4

// Group is the labels of one drug and kind that are equally usable.
type Group struct {
	Drug string
	Kind Kind
	// Incomplete and Retired labels are used only when nothing else is there.
	Incomplete, Retired bool
	Labels              int
	// Best holds the first GroupSize labels in the order of Prefer, and then the first originator's if it is not among them.
	Best []Candidate
}

// Candidate is a label at the version that a filter selected.
type Candidate struct {
	Entry
	// Removed is set when DailyMed no longer lists the set. ReplacedBy names a loaded set that replaces it.
	// Both are as of the filter's date.
	Removed    bool
	ReplacedBy string
	RxCUI      string
}

// Prefer orders labels of one kind: a manufacturer's before a repackager's, then the newest.
func Prefer(a, b Candidate) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(b.EffectiveDate, a.EffectiveDate), cmp.Compare(a.SetID, b.SetID))
}

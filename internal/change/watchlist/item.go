package watchlist

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/drug"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Values of WatchItem.Kind.
const (
	Drug       = "drug"
	Ingredient = "ingredient"
	Class      = "class"
	Labeler    = "labeler"
	NDC        = "ndc"
	SetID      = "set_id"
)

// Kinds lists the kinds of item.
var Kinds = []string{Drug, Ingredient, Class, Labeler, NDC, SetID}

// maxValue, in bytes, is also the longest name that a poll takes.
const maxValue = 200

// WatchItem is one thing to watch.
type WatchItem struct {
	Kind  string `json:"kind" enum:"drug,ingredient,class,labeler,ndc,set_id"`
	Value string `json:"value"`
}

// meant is the item's kind, except that a class which was given as a drug, such as "NSAIDs", is a class.
func (i WatchItem) meant() string {
	if i.Kind == Drug && drug.IsKnownClass(drug.ClassKey(i.Value)) {
		return Class
	}
	return i.Kind
}

// keys returns the catalogue keys of the labels that the item stands for.
func (i WatchItem) keys() []string {
	switch i.meant() {
	case Drug:
		return []string{drug.NameKey(i.Value), drug.NameKey(drug.ReadName(i.Value).Bare())}
	case Ingredient:
		return []string{drug.IngredientKey(i.Value)}
	case Class:
		keys := drug.ClassKeys(i.Value)
		for _, member := range drug.UsualMembers(i.Value) {
			keys = append(keys, drug.IngredientKey(member))
		}
		return keys
	case Labeler:
		return []string{drug.LabelerKey(i.Value)}
	case NDC:
		return drug.NDCKeys(i.Value)
	default:
		return []string{drug.SetKey(i.Value)}
	}
}

// tidy returns the item as it is stored. Lists of drugs often hold codes, so a code given as a drug is taken for what it is.
func (i WatchItem) tidy() WatchItem {
	i.Value = strings.Join(strings.Fields(i.Value), " ")
	if id, ok := dailymed.CleanSetID(i.Value); ok && (i.Kind == Drug || i.Kind == SetID) {
		return WatchItem{SetID, id}
	}
	if i.Kind == Drug && drug.NDCKeys(i.Value) != nil {
		i.Kind = NDC
	}
	return i
}

// checked tidies an item, and refuses one that could never match.
func (i WatchItem) checked(ctx context.Context, db postgres.DB) (WatchItem, error) {
	i = i.tidy()
	switch {
	case !slices.Contains(Kinds, i.Kind):
		return i, apierr.Invalid("%q is no kind of item: choose from %s", i.Kind, strings.Join(Kinds, ", "))
	case len(i.Value) > maxValue:
		return i, apierr.Invalid("the %s %.40q… is longer than %d bytes", i.Kind, i.Value, maxValue)
	case i.Kind == NDC && i.keys() == nil:
		return i, apierr.Invalid("%q is no NDC, which is written like 0009-0274 or 0009-0274-01", i.Value)
	case !plainText(i.Value) || strings.HasSuffix(i.keys()[0], ":"):
		return i, apierr.Invalid("%q is no %s", i.Value, i.Kind)
	}
	if _, whole := dailymed.CleanSetID(i.Value); i.Kind != SetID || whole {
		return i, nil
	}
	var err error
	i.Value, err = labelstore.FullID(ctx, db, i.Value)
	return i, err
}

func plainText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func (i WatchItem) folded() WatchItem { return WatchItem{i.Kind, strings.ToLower(i.Value)} }

package drug

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/words"
)

func (e Entry) variantIn(label *spl.Label) string {
	typed, base := BareWords(nameWords(label.GenericName)), strings.Fields(e.Drug)
	switch {
	case len(words.NewSet(typed...).Strip(base)) == 0 && len(salts.Strip(words.NewSet(base...).Strip(typed))) > 0:
		return strings.ToLower(label.GenericName)
	case e.Encapsulated():
		return e.Drug + " " + encapsulated.FindString(e.Form)
	}
	return ""
}

// Encapsulated reports whether the form is one of FDA's liposomal and lipid ones, whose doses are not the plain drug's.
func (e Entry) Encapsulated() bool { return encapsulated.MatchString(e.Form) }

var encapsulated = regexp.MustCompile(`liposom\w+|lipid complex`)

// Beyond returns the words by which the label's name, or its drug's, says more than a part of that name does.
// Its ingredients, form, strength and labeler add nothing to a brand.
func (e Entry) Beyond(partKey string) []string {
	part := strings.Fields(NameOf(partKey))
	said := words.NewSet(part...)
	if own := nameWords(e.Drug); slices.Contains(own, part[0]) {
		return greekLetters.Strip(said.Strip(own))
	}
	return salts.Strip(words.NewSet(nameWords(e.Drug + " " + e.Labeler)...).Strip(said.Strip(WordsOf(ReadName(e.Name).core))))
}

// VariantBeyond reports whether the label's generic name says more than the name that was asked for.
func (e Entry) VariantBeyond(nameKey string) bool {
	return len(salts.Strip(words.NewSet(strings.Fields(NameOf(nameKey))...).Strip(BareWords(nameWords(e.Variant))))) > 0
}

// NameFor returns a name by which an asker who wrote the name of a key can reach this product.
func (e Entry) NameFor(nameKey string) string {
	if !slices.Contains(nameWords(e.Drug), strings.Fields(NameOf(nameKey))[0]) {
		return e.Name
	}
	return cmp.Or(e.Variant, e.Drug)
}

package drug

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
)

// MaxNameWords is the most words of a name that a key holds.
const MaxNameWords = 8

// longestKey keeps a key within what a database index accepts.
const longestKey = 400

const namePrefix, labelerPrefix = "name:", "labeler:"

func key(prefix, text string) string {
	if len(text) > longestKey {
		text = strings.ToValidUTF8(text[:longestKey], "")
	}
	return prefix + text
}

func wordsKey(prefix string, words []string) string {
	return key(prefix, strings.Join(words[:min(len(words), MaxNameWords)], " "))
}

// NameKey is the key of a brand, generic or ingredient name.
func NameKey(name string) string { return NameWordsKey(nameWords(name)) }

// NameWordsKey is NameKey for a name that is already in words, without its joiners.
func NameWordsKey(words []string) string { return wordsKey(namePrefix, words) }

// NameOf returns the name in a key that NameKey made.
func NameOf(key string) string { return strings.TrimPrefix(key, namePrefix) }

// DrugKey is the key of all labels with this Entry.Drug.
func DrugKey(drug string) string { return key("drug:", drug) }

// IngredientKey is the key of all labels that hold an ingredient, alone or not, as any salt.
func IngredientKey(name string) string { return key("ingredient:", baseName(name, "")) }

// LabelerKey is the key of a labeler's name, or of its first words.
func LabelerKey(name string) string {
	return wordsKey(labelerPrefix, companyWords.Strip(nameWords(name)))
}

// LabelerKeys returns the keys of the labelers whose names start with some tokens of a text.
// "Mary's" is also written "Marys", so a possessive gives two.
func LabelerKeys(text string, tokens []Token) []string {
	var dropped, kept []string
	for _, t := range tokens {
		if !joiners[t.Word] && !companyWords[t.Word] {
			dropped, kept = append(dropped, t.Word), append(kept, t.Word)
			if possessive.MatchString(text[t.Start:t.End]) {
				kept[len(kept)-1] += "s"
			}
		}
	}
	return words.AppendNew(nil, wordsKey(labelerPrefix, dropped), wordsKey(labelerPrefix, kept))
}

// IsLabelerKey reports whether a key is a labeler's.
func IsLabelerKey(key string) bool { return strings.HasPrefix(key, labelerPrefix) }

// ExactKey is the key of the labels whose product has just the name of a NameKey, and no longer one.
func ExactKey(nameKey string) string { return key("exact:", NameOf(nameKey)) }

// PlainKey is the key of the labels that have no Entry.Variant.
const PlainKey = "variant:none"

// wordKey is the key of the labels that have a word in a product's name, form or route.
func wordKey(word string) string { return key("word:", word) }

// SetKey is the key of one label.
func SetKey(setID string) string { return key("set:", strings.ToLower(strings.TrimSpace(setID))) }

// RxCUIKey is the key of an RxNorm concept.
func RxCUIKey(rxcui string) string { return key("rxcui:", rxcui) }

func uniiKey(unii string) string { return key("unii:", strings.ToUpper(unii)) }

// baseName is an ingredient without its salt. The active moiety serves only where it is part of the name,
// because a prodrug's moiety is another drug.
func baseName(ingredient, moiety string) string {
	base := hydrates.Strip(nameWords(ingredient))
	if core := hydrates.Strip(nameWords(moiety)); len(core) > 0 && !radicals[core[0]] && len(words.NewSet(base...).Strip(core)) == 0 {
		base = core
	}
	for len(base) > 1 && salts[base[len(base)-1]] && !radicals[base[len(base)-2]] {
		base = base[:len(base)-1]
	}
	return strings.Join(base, " ")
}

const drugSeparator = " / "

// CountIngredients returns the number of ingredients in an Entry.Drug.
func CountIngredients(drug string) int { return strings.Count(drug, drugSeparator) + 1 }

func joinDrug(bases []string) string {
	return strings.Join(slices.Sorted(slices.Values(bases)), drugSeparator)
}

// SpelledWord returns the word that a key offers for typo correction, if it has one.
func SpelledWord(k Key) (string, bool) {
	word, isName := strings.CutPrefix(k.Text, namePrefix)
	return word, isName && !strings.Contains(word, " ") && len(word) >= dictionary.MinSpelled && !IsOrdinary(word)
}

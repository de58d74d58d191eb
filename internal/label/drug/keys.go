package drug

import (
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
)

// MaxNameWords is the most words of a name that a key holds.
const MaxNameWords = 8

// longestKey keeps a key within what a database index accepts.
const longestKey = 400

const namePrefix = "name:"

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

// BareName is a product's name without its strength, form and route, as "lisinopril" is of "Lisinopril 10 mg tablet".
func BareName(name string) string { return strings.Join(BareWords(nameWords(name)), " ") }

// DrugKey is the key of all labels with this Entry.Drug.
func DrugKey(drug string) string { return key("drug:", drug) }

// IngredientKey is the key of all labels that hold an ingredient, alone or not, as any salt.
func IngredientKey(name string) string { return key("ingredient:", baseName(name, "")) }

// LabelerKey is the key of a labeler's name, or of its first words.
func LabelerKey(name string) string { return LabelerWordsKey(companyWords.Strip(nameWords(name))) }

// LabelerWordsKey is the key of the labelers whose names start with exactly these words.
func LabelerWordsKey(words []string) string { return wordsKey("labeler:", words) }

// SetKey is the key of one label.
func SetKey(setID string) string { return key("set:", strings.ToLower(strings.TrimSpace(setID))) }

// RxCUIKey is the key of an RxNorm concept.
func RxCUIKey(rxcui string) string { return key("rxcui:", rxcui) }

func uniiKey(unii string) string { return key("unii:", strings.ToUpper(unii)) }

var ndcPattern = regexp.MustCompile(`^(\d{4,5})[- ](\d{3,4})(?:[- ](\d{1,2}))?$|^\d{8,11}$`)

// NDCKeys returns the key of a product or package code, padded to 5-4 or 5-4-2 digits. Without its hyphens
// a short code can be read in several ways, and each is returned. Anything else gives nil.
func NDCKeys(code string) []string {
	parts := ndcPattern.FindStringSubmatch(strings.TrimSpace(code))
	if parts == nil {
		return nil
	}
	padded := func(labeler, product, pack string) string {
		pad := func(digits string, width int) string { return strings.Repeat("0", width-len(digits)) + digits }
		if pack != "" {
			pack = pad(pack, 2)
		}
		return "ndc:" + pad(labeler, 5) + pad(product, 4) + pack
	}
	if parts[1] != "" {
		return []string{padded(parts[1], parts[2], parts[3])}
	}
	switch d := parts[0]; len(d) {
	case 8:
		return words.AppendNew(nil, padded(d[:4], d[4:], ""), padded(d[:5], d[5:], ""))
	case 10:
		return words.AppendNew(nil, padded(d[:4], d[4:8], d[8:]), padded(d[:5], d[5:8], d[8:]), padded(d[:5], d[5:9], d[9:]))
	default:
		return []string{"ndc:" + d}
	}
}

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

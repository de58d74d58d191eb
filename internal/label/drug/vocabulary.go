package drug

import (
	_ "embed"
	"slices"
	"unicode"

	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/rulefile"
)

var (
	//go:embed data/words.txt
	wordFile string
	//go:embed data/spellings.txt
	spellingFile string
	//go:embed data/abbreviations.txt
	abbreviationFile string
	//go:embed data/classes.txt
	classFile string
	//go:embed data/qualifiers.txt
	qualifierFile string
)

var (
	salts           = rulefile.List(wordFile, "salt")
	hydrates        = rulefile.List(wordFile, "hydrate")
	radicals        = rulefile.List(wordFile, "radical")
	companions      = rulefile.List(wordFile, "companion")
	everyday        = rulefile.List(wordFile, "everyday")
	families        = rulefile.List(wordFile, "family")
	joiners         = rulefile.List(wordFile, "joiner")
	repackagerWords = rulefile.List(wordFile, "repackager")
	companyWords    = rulefile.List(wordFile, "company")
	drugStems       = rulefile.List(wordFile, "stem")
	packaging       = rulefile.List(wordFile, "packaging")
	exactRoutes     = rulefile.List(wordFile, "route")
	greekLetters    = rulefile.List(wordFile, "greek")
	labelerLeads    = rulefile.List(wordFile, "maker")

	spellings     = rulefile.Pairs(spellingFile)
	abbreviations = rulefile.Pairs(abbreviationFile)
)

// IsSalt reports whether a word is the counter-ion or ester that follows a drug's name, such as "sodium".
func IsSalt(word string) bool { return salts[word] }

// IsRadical reports whether a word, such as "ferrous", says nothing without the word that follows it.
func IsRadical(word string) bool { return radicals[word] }

// IsEveryday reports whether a substance is named more often as food, drink or a laboratory value than as a product.
func IsEveryday(word string) bool { return everyday[word] }

// IsFamily reports whether a name, such as "insulin", stands for several drugs.
func IsFamily(name string) bool { return families[name] }

// IsJoiner reports whether a word, such as "and", may join the ingredients in a combination's name.
func IsJoiner(word string) bool { return joiners[word] }

// IsLabelerLead reports whether a word, such as "from", may stand before a labeler's name.
func IsLabelerLead(word string) bool { return labelerLeads[word] }

// IsPackaging reports whether a word, such as "vial", tells how a product is packed and not which product it is.
func IsPackaging(word string) bool { return packaging[word] }

// HasStem reports whether a word ends as generic names do, as in "-mab" or "-sartan".
func HasStem(word string) bool { return drugStems.HasEnding(word) }

// IsOrdinary reports whether a word, met in a question, gives no reason to think of a drug.
func IsOrdinary(word string) bool {
	if everyday[word] || len(word) < 3 || unicode.IsDigit(rune(word[0])) || IsQualifier(word) {
		return true
	}
	_, isDrug := Find(word)
	return !isDrug && !families[word] && (dictionary.IsWord(word) || salts[word])
}

// AllOrdinary reports whether every word is ordinary.
func AllOrdinary(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !IsOrdinary(word) })
}

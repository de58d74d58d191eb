package drug

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"
	"unicode"

	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

var (
	//go:embed data/names.tsv.gz
	nameFile []byte
	//go:embed data/members.txt
	memberFile string
	//go:embed data/synonyms.txt
	synonymFile string
)

// Known is the generic or trade name of a drug, whether or not its label is loaded. It never chooses a label:
// it keeps a real drug from being taken for a typo, and a plain word for a drug.
type Known struct {
	Name string
	// Generic equals Name, unless that is a trade name or a synonym.
	Generic string
}

var knownNames = sync.OnceValue(func() rulefile.Sorted { return rulefile.Unpack(nameFile) })

// Find looks up a name, given as lower-case words with single spaces.
func Find(name string) (Known, bool) {
	value, ok := knownNames().Get(name)
	if !ok {
		return Known{}, false
	}
	generic, _, _ := strings.Cut(value, "\t")
	return Known{Name: name, Generic: cmp.Or(generic, name)}, true
}

// InUse returns the names of the drugs that MedlinePlus describes for patients, as opposed to obsolete and experimental ones.
var InUse = sync.OnceValue(func() (names []string) {
	for _, row := range rulefile.Rows(string(knownNames())) {
		if len(row) == 3 {
			names = append(names, row[0])
		}
	}
	return names
})

// Speller is the speller for all text about drugs. It takes no word of any known drug's name for a typo.
var Speller = dictionary.Speller{IsName: func(word string) bool { return knownWords()[word] }}

var knownWords = sync.OnceValue(func() words.Set {
	return words.NewSet(strings.FieldsFunc(string(knownNames())+memberFile+synonymFile, func(r rune) bool { return !unicode.IsLetter(r) })...)
})

// GenericSpelling returns the generic name of which a known name is only a clipping or a foreign spelling, or "".
// Other trade names are left alone: they may be other products, with other doses or further ingredients.
func GenericSpelling(word string) string {
	known, ok := Find(word)
	if !ok || known.Generic == word || strings.Contains(known.Generic, " ") || dictionary.IsCommon(word) {
		return ""
	}
	if _, respelt := dictionary.Resembles(word, known.Generic); respelt || strings.HasPrefix(known.Generic, word) {
		return known.Generic
	}
	return ""
}

// Synonyms returns the lines of data/synonyms.txt, whose head gives their form.
func Synonyms() []string { return rulefile.Lines(synonymFile) }

// Member is a drug that a question may name beside the one that it is about, and that a label may know only by its class.
type Member struct {
	Generic string
	// Aliases are its brands and synonyms, and Classes the labels' words for its class.
	Aliases, Classes []string
}

// Members returns the drugs of data/members.txt, in order.
func Members() (members []Member) {
	for _, line := range rulefile.Lines(memberFile) {
		classes, drugs, _ := strings.Cut(line, ":")
		for entry := range strings.SplitSeq(drugs, ",") {
			names := strings.Fields(entry)
			for i := range names {
				names[i] = strings.ReplaceAll(names[i], "_", " ")
			}
			members = append(members, Member{names[0], names[1:], rulefile.Split(classes, ",")})
		}
	}
	return members
}

// Package dictionary knows English words and their British spellings, and holds the one speller.
package dictionary

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

//go:embed words.tsv.gz
var wordFile []byte

var table = sync.OnceValue(func() rulefile.Sorted { return rulefile.Unpack(wordFile) })

// marks returns what generate.py records of a lower-case word, which is nothing if it is not listed.
func marks(word string) string {
	found, _ := table().Get(word)
	return found
}

// IsCommon reports whether a lower-case word is one that most readers know.
func IsCommon(word string) bool { return strings.Contains(marks(word), "c") }

// IsWord reports whether a lower-case word is one that a large dictionary has.
func IsWord(word string) bool { return strings.ContainsAny(marks(word), "cr") }

// IsListed is IsWord, and holds for obscure words, variant spellings and proper names too.
func IsListed(word string) bool { return marks(word) != "" }

// medicalSpellings are British wherever they stand, so they serve for the many medical words that are not listed.
var medicalSpellings = strings.NewReplacer("haem", "hem", "aemi", "emi", "oesoph", "esoph", "rhoea", "rhea", "pnoea", "pnea", "faec", "fec",
	"oedem", "edem", "oestr", "estr", "foet", "fet", "gynae", "gyne", "paed", "ped", "naesth", "nesth", "raesth", "resth", "melaena", "melena", "sulph", "sulf",
	"tumour", "tumor", "colour", "color", "lised", "lized", "judgement", "judgment",
	"leucocy", "leukocy", "leucop", "leukop", "leucoen", "leukoen", "leucotr", "leukotr", "kaliem", "kalem", "caec", "cec", "caesare", "cesare",
	"naev", "nev", "noeuvre", "neuver")

// generalSpellings are British only in words that the dictionary marks so: "litre" and "labour", but not "four" or "raise".
var generalSpellings = [][2]string{{"our", "or"}, {"tre", "ter"}, {"bre", "ber"}, {"isa", "iza"}, {"ise", "ize"}, {"isi", "izi"}, {"yse", "yze"}, {"ae", "e"}, {"oe", "e"}}

//go:embed variants.txt
var variantFile string

var variants = rulefile.Pairs(variantFile)

// American returns the usual American spelling of a lower-case word.
func American(word string) string {
	word = medicalSpellings.Replace(word)
	if singular := strings.TrimSuffix(word, "s"); variants[word] == "" && variants[singular] != "" {
		return variants[singular] + "s"
	}
	word = cmp.Or(variants[word], word)
	for _, pair := range generalSpellings {
		if other := strings.Replace(word, pair[0], pair[1], 1); other != word && strings.Contains(marks(word), "b") && IsListed(other) {
			return other
		}
	}
	return word
}

// NearCommonWord reports whether one edit turns the word into a common one.
func NearCommonWord(word string) bool {
	if len(word) > maxSpelled {
		return false
	}
	for i := 0; i <= len(word); i++ {
		head, tail := word[:i], word[i:]
		if tail != "" && IsCommon(head+tail[1:]) || len(tail) > 1 && IsCommon(head+tail[1:2]+tail[:1]+tail[2:]) {
			return true
		}
		for letter := 'a'; letter <= 'z'; letter++ {
			if IsCommon(head+string(letter)+tail) || tail != "" && IsCommon(head+string(letter)+tail[1:]) {
				return true
			}
		}
	}
	return false
}

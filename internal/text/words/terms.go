// Package words cuts text into words, folds and stems them, and keeps sets and lists of them.
package words

import (
	_ "embed"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

//go:embed stopwords.txt
var stopwordFile string

var stopwords = NewSet(strings.Fields(stopwordFile)...)

// Terms returns the stems of the words in text, in order, without stop words.
func Terms(text string) []string {
	words := Words(text)
	terms := words[:0]
	for _, word := range words {
		if !IsStopWord(word) {
			terms = append(terms, Stem(word))
		}
	}
	return terms
}

// IsStopWord reports whether a lower-case word is too common to search for.
func IsStopWord(word string) bool { return stopwords[word] }

// Stem returns the Snowball English stem of a lower-case word.
func Stem(word string) string {
	if strings.HasSuffix(word, "ivitis") {
		return word // Snowball reads it as the plural of "-ivity", and would make "conjunctivitis" one with "conjunction"
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Words splits text into lower-case words and numbers without accents. "2.5" stays whole, "1,000" becomes "1000",
// "10mg" becomes "10" and "mg", and a word that starts with a letter keeps its digits, as "cyp3a4" does.
func Words(text string) []string {
	var words []string
	var word []rune
	flush := func() {
		if len(word) > 0 {
			words = append(words, string(word))
			word = word[:0]
		}
	}
	runes := []rune(text)
	for i, r := range runes {
		inNumber := len(word) > 0 && unicode.IsDigit(word[0])
		switch {
		case unicode.IsDigit(r):
			word = append(word, r)
		case unicode.IsLetter(r):
			if inNumber {
				flush()
			}
			word = appendFolded(word, r)
		case r == '.' && inNumber && digitsAt(runes, i+1) > 0:
			word = append(word, r)
		case r == ',' && inNumber && digitsAt(runes, i+1) == 3, unicode.Is(unicode.Mn, r):
		default:
			flush()
		}
	}
	flush()
	return words
}

func appendFolded(word []rune, r rune) []rune {
	if r <= unicode.MaxASCII {
		return append(word, unicode.ToLower(r))
	}
	return append(word, []rune(Fold(string(r)))...)
}

func digitsAt(runes []rune, start int) int {
	end := start
	for end < len(runes) && unicode.IsDigit(runes[end]) {
		end++
	}
	return end - start
}

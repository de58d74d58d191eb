package spl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/label/loinc"
)

var (
	danglingWords = wordList("dangling")
	minorWords    = wordList("minor")
	verbs         = wordList("verb")
	routeWords    = wordList("route")
)

func firstRune(s string) rune {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	if s == "" {
		return 0
	}
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isAlnum(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func hasDigit(s string) bool { return strings.ContainsFunc(s, isDigit) }

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

func isCapitals(s string) bool { return hasLetter(s) && !strings.ContainsFunc(s, unicode.IsLower) }

func wordCount(s string) int { return strings.Count(s, " ") + 1 }

func lastWord(s string) string { return s[strings.LastIndexAny(s, " \n")+1:] }

// isTitleCase reports whether every word that matters begins with a capital or is no word at all.
func isTitleCase(s string) bool {
	for word := range strings.FieldsSeq(s) {
		if unicode.IsLower(firstRune(word)) && !minorWords[strings.TrimRight(word, ":,)")] {
			return false
		}
	}
	return unicode.IsUpper(firstRune(s))
}

// hasWord reports whether s holds one of the words, in any case.
func hasWord(s string, words map[string]bool) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if words[word] {
			return true
		}
	}
	return false
}

// onlyWords reports whether every word of s is in one of two lists.
func onlyWords(s string, a, b map[string]bool) bool {
	for word := range strings.FieldsSeq(loinc.TitleKey(s)) {
		if !a[word] && !b[word] {
			return false
		}
	}
	return true
}

// clip shortens s to about limit bytes.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}

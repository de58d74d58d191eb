package dictionary

import (
	"strconv"
	"strings"

	"github.com/hbollon/go-edlib"
)

const (
	// MinSpelled is the length below which one wrong letter makes another name too easily.
	MinSpelled = 5
	maxSpelled = 40
	longName   = 8
	maxEdits   = 3
)

// Misspells reports whether word is a likely misspelling of name, and by how many edits. One edit always is.
// Two are in a long name or one that sounds the same, and three in a name that is both.
func Misspells(word, name string) (edits int, ok bool) {
	if min(len(word), len(name)) < MinSpelled || len(word) > maxSpelled || max(len(word)-len(name), len(name)-len(word)) > 2 {
		return 0, false
	}
	edits = edlib.OSADamerauLevenshteinDistance(word, name)
	if edits > maxEdits {
		return edits, false
	}
	allowed := 1
	if min(len(word), len(name)) >= longName {
		allowed++
	}
	if sound(word) == sound(name) {
		allowed++
	}
	return edits, edits <= allowed
}

var sameSound = strings.NewReplacer("ph", "f", "th", "t", "ce", "se", "ci", "si", "cy", "si", "c", "k", "q", "k", "z", "s", "y", "i")

// sound keeps a word's consonants, once each, and marks where vowels stand between them.
func sound(word string) string {
	var out []byte
	for _, letter := range []byte(sameSound.Replace(strings.TrimSuffix(word, "e"))) {
		if strings.IndexByte("aeiou", letter) >= 0 {
			letter = 'a'
		}
		if len(out) == 0 || out[len(out)-1] != letter {
			out = append(out, letter)
		}
	}
	return string(out)
}

// Signatures are the index keys under which to file a name, so that Probes finds it from a misspelling.
func Signatures(name string) []string {
	if len(name) < MinSpelled || len(name) > maxSpelled {
		return nil
	}
	return append(ends(name, len(name)), "~"+sound(name))
}

// Probes are the index keys of the names that start, end or sound like the word, and are about as long.
func Probes(word string) []string {
	if len(word) < MinSpelled || len(word) > maxSpelled {
		return nil
	}
	probes := []string{"~" + sound(word)}
	for length := len(word) - 2; length <= len(word)+2; length++ {
		probes = append(probes, ends(word, length)...)
	}
	return probes
}

func ends(word string, length int) []string {
	letters, n := []rune(word), strconv.Itoa(length)
	keep := min(3, len(letters))
	return []string{string(letters[:keep]) + "-" + n, n + "-" + string(letters[len(letters)-keep:])}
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

package dictionary

import (
	"strconv"
	"strings"
)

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

var sameSound = strings.NewReplacer("ph", "f", "th", "t", "ce", "se", "ci", "si", "cy", "si", "c", "k", "q", "k", "z", "s", "y", "i")

// SoundAlike reports whether two words differ only in their vowels, doubled letters and letters of one sound.
func SoundAlike(a, b string) bool { return sound(a) == sound(b) }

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

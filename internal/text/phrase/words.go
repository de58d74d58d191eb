package phrase

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/text/words"
)

// word is a run of letters, a number or a sign, in folded form, and its byte range in the text.
type word struct {
	text       string
	start, end int
}

type class int

const (
	gap class = iota
	letter
	digit
	// raised digits are a word of their own, so that 10⁹ is never 109.
	raised
	sign
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
		return letter
	case '0' <= r && r <= '9':
		return digit
	case r == ' ':
		return gap
	case strings.ContainsRune("<>≤≥±%", r):
		return sign
	case r < utf8.RuneSelf:
		return gap
	case unicode.IsLetter(r), unicode.IsMark(r):
		return letter
	case unicode.IsNumber(r):
		return raised
	}
	return gap
}

func classAt(text string, i int) (class, rune, int) {
	r, size := utf8.DecodeRuneInString(text[i:])
	return classOf(r), r, size
}

func scan(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		previous := gap
		for i := 0; i < len(text); {
			c, r, size := classAt(text, i)
			// The point of ".5 mg" belongs to the number.
			if r == '.' && previous == gap && (i == 0 || text[i-1] != '.') {
				if next, _, _ := classAt(text, i+size); next == digit {
					c = digit
				}
			}
			start := i
			if i, previous = i+size, c; c == gap {
				continue
			}
			if c != sign {
				i = wordEnd(text, i, c)
			}
			if folded := fold(text[start:i]); folded != "" && !yield(word{folded, start, i}) {
				return
			}
		}
	}
}

func wordEnd(text string, i int, c class) int {
	for {
		next, r, size := classAt(text, i)
		if next != c {
			joins := c == digit && (r == '.' || r == ',') || c == letter && (r == '\'' || r == '’')
			if after, _, _ := classAt(text, i+size); !joins || after != c {
				return i
			}
		}
		i += size
	}
}

// Key is equal for texts that have the same words, numbers and signs in the same order.
func Key(text string) string {
	var key strings.Builder
	for w := range scan(text) {
		key.WriteString(w.text)
		key.WriteByte(' ')
	}
	return key.String()
}

func fold(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(words.Fold(text), "'", ""), "’", "")
}

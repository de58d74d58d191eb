package drug

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/text/words"
)

// Token is a word of a question or a name.
type Token struct {
	Word       string // folded
	Start, End int    // bytes of the text
	// Capital is set when the word has a capital that the start of a sentence does not explain.
	Capital bool
	// Opens is set on the first word of a sentence. No name runs across it.
	Opens bool
}

var (
	wordPattern = regexp.MustCompile(`[\pL\pN][\pL\pN\pM]*(?:['’][sS]\b)?`)
	sentenceEnd = regexp.MustCompile(`[?!;\n]|\. `)
	titles      = words.NewSet("st", "dr")
	possessive  = regexp.MustCompile(`['’][sS]$`)
)

// Tokenize cuts a question or a name into words.
func Tokenize(text string) []Token {
	var tokens []Token
	shouted, last := strings.ToUpper(text) == text, 0
	for _, span := range wordPattern.FindAllStringIndex(text, -1) {
		written := text[span[0]:span[1]]
		first, _ := utf8.DecodeRuneInString(written)
		t := Token{Word: words.Fold(WithoutPossessive(written)), Start: span[0], End: span[1]}
		t.Opens = last == 0 || sentenceEnd.MatchString(text[last:span[0]]) && !titles[tokens[len(tokens)-1].Word]
		t.Capital = unicode.IsUpper(first) && !t.Opens && !shouted
		if read, ok := spellings[t.Word]; ok {
			t.Word = read
		}
		tokens, last = append(tokens, t), span[1]
	}
	return tokens
}

// WordsOf returns the folded words of tokens.
func WordsOf(tokens []Token) []string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.Word
	}
	return words
}

var trademarks = strings.NewReplacer("®", " ", "™", " ")

// WithoutTrademarks puts a space for each trademark sign.
func WithoutTrademarks(text string) string { return trademarks.Replace(text) }

// WithoutPossessive drops the "'s" at the end of a name.
func WithoutPossessive(name string) string { return possessive.ReplaceAllString(name, "") }

// nameWords are the words by which a name is filed. Joiners are left out, so that "a/b" and "a with b" find "a and b".
func nameWords(name string) []string {
	return WithoutJoiners(WordsOf(Tokenize(WithoutTrademarks(name))))
}

// WithoutJoiners drops the words for which IsJoiner holds.
// A "plus" at the end joins nothing, and is a part of the name.
func WithoutJoiners(words []string) []string {
	if last := len(words) - 1; last > 0 && words[last] == "plus" {
		return append(slices.Clip(joiners.Strip(words[:last])), "plus")
	}
	return joiners.Strip(words)
}

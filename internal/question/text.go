package question

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/labelwire/labelwire/internal/lexicon"
)

// token is a word of a question or a name.
type token struct {
	word       string // folded
	start, end int    // bytes of the text
	// capital is set when the word has a capital that the start of a sentence does not explain.
	capital bool
	// opens is set on the first word of a sentence. No name runs across it.
	opens bool
}

var (
	wordPattern = regexp.MustCompile(`[\pL\pN][\pL\pN\pM]*(?:['’][sS]\b)?`)
	sentenceEnd = regexp.MustCompile(`[?!;\n]|\. `)
	possessive  = regexp.MustCompile(`['’][sS]$`)
)

func tokenize(text string) []token {
	var tokens []token
	shouted, last := strings.ToUpper(text) == text, 0
	for _, span := range wordPattern.FindAllStringIndex(text, -1) {
		written := text[span[0]:span[1]]
		first, _ := utf8.DecodeRuneInString(written)
		t := token{word: fold(possessive.ReplaceAllString(written, "")), start: span[0], end: span[1]}
		t.opens = last == 0 || sentenceEnd.MatchString(text[last:span[0]])
		t.capital = unicode.IsUpper(first) && !t.opens && !shouted
		if read, ok := spellings[t.word]; ok {
			t.word = read
		}
		tokens, last = append(tokens, t), span[1]
	}
	return tokens
}

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

func wordsOf(tokens []token) []string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.word
	}
	return words
}

var trademarks = strings.NewReplacer("®", " ", "™", " ")

// nameWords are the words by which a name is filed. Joiners are left out, so that "a/b" and "a with b" find "a and b".
func nameWords(name string) []string {
	return withoutJoiners(wordsOf(tokenize(trademarks.Replace(name))))
}

func withoutJoiners(words []string) []string { return without(words, joiners) }

func without(words []string, set wordSet) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return set[word] })
}

var (
	plainToken  = regexp.MustCompile(`\d+(?:\.\d+)?|\pL[\pL\pN]*|[<>≤≥]=?|[.?]`)
	dashedRange = regexp.MustCompile(`(\d) ?[-–] ?(\d)`)
	// "Off-label" does not cite the label.
	offLabel = regexp.MustCompile(`(?i)\boff[ -]label`)
	// These would otherwise be read as "I" and "I'm".
	romanOne      = regexp.MustCompile(`(?i)\b(phase|type|class|stage|grade|factor|bipolar|schedule|part|study|trial|angiotensin) I\b`)
	intramuscular = regexp.MustCompile(`\bIM\b|\bI\.[MV]\.|\bi\.[mv]\.|\bim (?:dos|inj|or iv|route)`)
)

// plain prepares text for the patterns.
func plain(text string) string {
	text = dashedRange.ReplaceAllString(offLabel.ReplaceAllString(text, "offlabel"), "$1 to $2")
	text = strings.ReplaceAll(romanOne.ReplaceAllString(text, "$1 1"), "i.e.", "")
	if text != strings.ToUpper(text) {
		text = intramuscular.ReplaceAllStringFunc(text, func(found string) string {
			_, rest, _ := strings.Cut(found, " ")
			return "injected " + rest
		})
	}
	text = strings.NewReplacer("'", "", "’", "", "`", "").Replace(fold(text))
	return strings.Join(plainToken.FindAllString(text, -1), " ")
}

// ordinary reports whether a word, met in a question, gives no reason to think of a drug.
func ordinary(word string) bool {
	if everyday[word] || len(word) < 3 || unicode.IsDigit(rune(word[0])) {
		return true
	}
	if _, ok := qualifierPhrases()[word]; ok {
		return true
	}
	_, isDrug := lexicon.FindDrug(word)
	return !isDrug && !families[word] && (lexicon.IsWord(word) || salts[word])
}

func allOrdinary(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !ordinary(word) })
}

// list joins names for a sentence.
func list(names []string, conjunction string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " " + conjunction + " " + names[len(names)-1]
}

func appendNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

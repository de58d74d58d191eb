// Package clinical is the vocabulary that the guideline's criteria and a clinician's words are both read with, and
// the facts of a case. It says what words mean and holds no criterion.
package clinical

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
)

// Token is a word, a number or a mark, with its place in the text.
type Token struct {
	// Word is in lower case and American spelling.
	Word       string
	Start, End int
	Capitals   bool
	IsNumber   bool
	Number     float64
}

// EndsSentence reports whether the token is a full stop or the like.
func (t Token) EndsSentence() bool { return t.Word == "." || t.Word == ";" }

// EndsClause reports whether the token ends a sentence or is a comma, dash or bracket.
func (t Token) EndsClause() bool {
	return t.EndsSentence() || t.Word == "," || t.Word == "(" || t.Word == ")"
}

// Joins reports whether the token can stand between the entries of a list.
func (t Token) Joins() bool { return t.EndsClause() || isJoin(t) }

// IsOneOf reports whether the token is one of some words, which are parted by spaces.
func (t Token) IsOneOf(list string) bool { return strings.Contains(" "+list+" ", " "+t.Word+" ") }

var (
	tokenPattern = regexp.MustCompile(`(?i)\b(?:and/or|[ychr]/o|o/e|w/o|y\.o\b\.?|e\.g\.|i\.e\.|d/t)|[+-]ve\b|\d+\.\d+\.\d+|\d{1,3}(?:,\d{3})+\b|\d+(?:\.\d+)?|` +
		`\pL+(?:['’]\pL+)?|-+>|=>|[<>]=?|\s[-–—]+\s|[—.,;:!?()\[\]/≥≤↑↓→+&=%°#\n]`)
	plainLetters = strings.NewReplacer("'", "", "μ", "u")
	marks        = map[string]string{"\n": ".", "!": ".", "-": ",", "--": ",", "–": ",", "—": ",", "&": "and", "+": "and", "≥": ">=", "≤": "<=",
		"+ve": "positive", "-ve": "negative", "↑": "raised", "↓": "reduced", "y/o": "yo", "y.o": "yo", "y.o.": "yo", "w/o": "without",
		"and/or": "or", "=": ":", "→": "to", "->": "to", "-->": "to", "=>": "to", "[": "(", "]": ")", "°": "no", "#": "hash"}
	units = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens  = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	// contraction also takes the forms that are typed without an apostrophe.
	contraction = regexp.MustCompile(`^(has|have|had|is|are|was|were|do|does|did|ca|could|wo|should)n'?t$|^(ca)nnot$`)
)

func (l *Lexicon) tokenize(text string) []Token {
	var tokens []Token
	for _, at := range tokenPattern.FindAllStringIndex(text, -1) {
		raw := text[at[0]:at[1]]
		// A question mark before a word is the clinician's "query", and otherwise ends a sentence.
		if raw == "?" && (at[1] == len(text) || !unicode.IsLetter(rune(text[at[1]]))) && (at[0] > 0 && text[at[0]-1] != ' ') {
			raw = "."
		}
		// Before a word, a degree sign is the clinician's "no".
		if last := len(tokens) - 1; raw == "°" && last >= 0 && tokens[last].IsNumber {
			continue
		}
		for _, word := range l.words(raw) {
			t := Token{Word: word, Start: at[0], End: at[1], Capitals: raw == strings.ToUpper(raw)}
			t.Number, t.IsNumber = numberOf(word)
			if last := len(tokens) - 1; t.IsNumber && t.Number < 10 && last >= 0 && slices.Contains(tens, tokens[last].Word) && slices.Contains(units, word) {
				tokens[last].Number, tokens[last].End = tokens[last].Number+t.Number, t.End
				continue
			}
			tokens = append(tokens, t)
		}
	}
	return tokens
}

func (l *Lexicon) words(raw string) []string {
	word := strings.ReplaceAll(words.Fold(strings.Trim(raw, " \t\r")), "’", "'")
	if len(word) > 1 {
		word = strings.TrimSpace(word)
	}
	if mark, ok := marks[word]; ok {
		return []string{mark}
	}
	if stem, ok := strings.CutSuffix(word, "ies"); ok && slices.Contains(tens, stem+"y") {
		return []string{stem + "y", "s"}
	}
	if m := contraction.FindStringSubmatch(word); m != nil {
		verb := m[1] + m[2]
		if full, ok := map[string]string{"ca": "can", "wo": "will"}[verb]; ok {
			verb = full
		}
		return []string{verb, "not"}
	}
	if stem, ok := strings.CutSuffix(word, "'s"); ok && slices.Contains([]string{"he", "she", "it", "what", "who", "there", "that"}, stem) {
		return []string{stem, "is"}
	}
	return l.respell(dictionary.American(plainLetters.Replace(word)))
}

func numberOf(word string) (float64, bool) {
	if i := slices.Index(units, word); i >= 0 {
		return float64(i), true
	}
	if i := slices.Index(tens, word); i >= 0 {
		return float64(20 + 10*i), true
	}
	if word == "" || word[0] < '0' || word[0] > '9' {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(word, ",", ""), 64)
	return n, err == nil
}

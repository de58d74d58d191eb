package redline

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type tokenKind uint8

const (
	word tokenKind = iota
	number
	sign
	border // between two cells of a row
	mark   // that calls a footnote
)

// A token is a piece of text that carries meaning. Punctuation that carries none has no token.
type token struct {
	kind tokenKind
	text string // folded
	raw  string // with its case
}

var (
	superscripts = regexp.MustCompile(`\d ?[⁺⁻]?[⁰¹²³⁴-⁹]`)
	fractions    = regexp.MustCompile(`[¼-¾⅐-⅞]`)
	thousands    = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	lookalikes   = strings.NewReplacer(
		"®", " ", "™", " ", "℠", " ", "©", " ", "º", "°", "˚", "°", "⁄", "/", "∕", "/", "&", " and ",
		"<=", "≤", ">=", "≥", "≦", "≤", "≧", "≥", "⩽", "≤", "⩾", "≥", "+/-", "±", "×", " x ", "˂", "<", "˃", ">",
		"−", "-", "–", "-", "—", "-", "‐", "-", "‑", "-", "‒", "-", "\u00ad", "")
)

// normalize gives one spelling to characters that look and mean the same.
func normalize(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		// NFKC alone would read 10⁹ as 109 and 1½ as 11/2.
		text = superscripts.ReplaceAllStringFunc(text, func(s string) string { return s[:1] + "^" + s[1:] })
		text = fractions.ReplaceAllString(text, " $0")
		text = norm.NFKC.String(lookalikes.Replace(text))
	}
	return lookalikes.Replace(text)
}

// scan cuts normalized text into tokens.
func scan(text string) []token {
	s := scanner{runes: []rune(text)}
	for s.at < len(s.runes) {
		s.step()
	}
	return s.tokens
}

type scanner struct {
	runes  []rune
	at     int
	tokens []token
}

func (s *scanner) peek(offset int) rune {
	if i := s.at + offset; i >= 0 && i < len(s.runes) {
		return s.runes[i]
	}
	return ' '
}

// peekPastSpace returns the nearest rune in one direction that is not a space.
func (s *scanner) peekPastSpace(direction int) rune {
	for i := s.at + direction; i >= 0 && i < len(s.runes); i += direction {
		if !unicode.IsSpace(s.runes[i]) {
			return s.runes[i]
		}
	}
	return ' '
}

func (s *scanner) emit(kind tokenKind, raw string) {
	s.tokens = append(s.tokens, token{kind, strings.ToLower(raw), raw})
}

func (s *scanner) step() {
	r := s.peek(0)
	switch {
	case unicode.IsLetter(r):
		s.word()
		return
	case unicode.IsDigit(r), r == '.' && unicode.IsDigit(s.peek(1)) && !unicode.IsLetter(s.peek(-1)) && s.peek(-1) != ')' && s.peek(-1) != ']':
		s.number()
		return
	case r == '|':
		s.emit(border, "|")
	case strings.ContainsRune("*†‡§¶", r) && !(unicode.IsDigit(s.peekPastSpace(-1)) && unicode.IsDigit(s.peekPastSpace(1))):
		s.emit(mark, "*")
	case r == '^' && unicode.IsLetter(s.peek(1)) && !unicode.IsLetter(s.peek(2)):
		s.emit(mark, "*")
		s.at++
	case r == '-':
		s.dash()
	case r == ':' && unicode.IsDigit(s.peek(-1)) && unicode.IsDigit(s.peek(1)), isSign(r):
		s.emit(sign, string(r))
	}
	s.at++
}

// isSign errs towards meaning: a symbol that is not a known bullet may be an arrow, a tick or a private-use ≤.
func isSign(r rune) bool {
	if strings.ContainsRune("%‰/*", r) {
		return true
	}
	return (unicode.IsSymbol(r) || unicode.Is(unicode.Co, r)) && !strings.ContainsRune("`´■□▪▫●○◦◆◇♦►▶➢➤∙⋅", r)
}

func (s *scanner) word() {
	start := s.at
	for unicode.IsLetter(s.peek(0)) || unicode.IsMark(s.peek(0)) {
		s.at++
	}
	s.emit(word, string(s.runes[start:s.at]))
}

func (s *scanner) number() {
	start := s.at
	for unicode.IsDigit(s.peek(0)) || strings.ContainsRune(".,·", s.peek(0)) && unicode.IsDigit(s.peek(1)) {
		s.at++
	}
	digits := string(s.runes[start:s.at])
	if strings.Count(digits, ".") > 1 {
		digits = strings.TrimPrefix(digits, ".") // a full stop, run into a section's number
	}
	if strings.Contains(digits, ",") && thousands.MatchString(digits) {
		digits = strings.ReplaceAll(digits, ",", "")
	}
	s.emit(number, digits)
}

// dash tells a range and a minus, which carry meaning, from a hyphen and a bullet, which do not.
func (s *scanner) dash() {
	before, after := s.peek(-1), s.peek(1)
	startsNumber := func(r rune) bool { return unicode.IsDigit(r) || r == '.' && unicode.IsDigit(s.peek(2)) }
	switch {
	case startsNumber(after) && !unicode.IsLetter(before) && !unicode.IsDigit(before) && !strings.ContainsRune("%°)", before):
		s.emit(sign, "-")
	case startsNumber(s.peekPastSpace(1)) && s.followsQuantity():
		s.emit(word, "to")
	case after == ')' || after == '/' && !unicode.IsLower(before): // (-), HER2-/HR+
		s.emit(sign, "-")
	}
}

// followsQuantity reports whether the last tokens are a number, perhaps with a unit.
func (s *scanner) followsQuantity() bool {
	for back := 1; back <= min(3, len(s.tokens)); back++ {
		switch t := s.tokens[len(s.tokens)-back]; {
		case t.kind == number:
			return true
		case t.kind == border, t.kind == word && !pattern("unit").MatchString(t.text):
			return false
		}
	}
	return false
}

// keyOf joins tokens so that spacing and hyphens inside words do not count, while numbers keep their ends.
// The key of two texts in a row is the two keys in a row.
func keyOf(tokens []token) string {
	var key strings.Builder
	for _, t := range tokens {
		switch t.kind {
		case number:
			key.WriteString("(" + t.text + ")")
		case word, sign:
			key.WriteString(t.text)
		}
	}
	return key.String()
}

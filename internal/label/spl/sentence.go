package spl

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	abbreviations = wordList("abbreviation")
	ambiguous     = wordList("ambiguous")
	openers       = wordList("opener")
)

// maxAside is how far an open bracket holds a sentence together. Labels often forget to close one.
const maxAside = 400

// sentences divides text at the spaces between sentences. In doubt it does not divide:
// a unit that is too long is still true, and half a sentence may not be.
func sentences(text string) []span {
	var spans []span
	start, unclosed := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '(', '[':
			if i < unclosed {
				continue
			}
			if end := closingBracket(text, i); end > 0 {
				// Go on at the last character inside, which may end a sentence: "(See below.) The".
				i = max(i, end-2)
			} else {
				unclosed = i + maxAside/16 // keeps a long run of brackets cheap
			}
		case '.', '?', '!':
			end := sentenceTail(text, i+1)
			if end+1 < len(text) && (text[end] == ' ' || text[end] == '\n') && endsSentence(text[start:i], text[i], text[end+1:]) {
				spans = append(spans, span{start, end})
				start, i = end+1, end
			} else if text[i] == '.' && lacksSpace(text[start:i], text[i+1:]) {
				spans = append(spans, span{start, i + 1})
				start = i + 1
			}
		}
	}
	return append(spans, span{start, len(text)})
}

// lacksSpace recognizes two sentences that run together, as in "was seen.The dose".
func lacksSpace(before, after string) bool {
	if len(before) < 20 || len(after) < 20 || after[0] < 'A' || after[0] > 'Z' || !startsLower(after[1:]) {
		return false
	}
	word := lastWord(before[len(before)-20:])
	next, _, _ := strings.Cut(after[:20], " ")
	return len(word) > 3 && !strings.ContainsAny(word+next, "./@") && !isCapitals(word) && !abbreviations[word] && hasLetter(word)
}

// closingBracket returns the position of the bracket that closes the one at open, or 0.
func closingBracket(text string, open int) int {
	depth := 0
	for i := open; i < min(len(text), open+maxAside); i++ {
		switch text[i] {
		case '(', '[':
			depth++
		case ')', ']':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return 0
}

// sentenceTail skips what belongs to a sentence after its full stop: closing marks, note marks, and cross-references.
func sentenceTail(text string, at int) int {
	for range 24 {
		rest := text[at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case rest == "":
			return at
		case strings.ContainsRune(`)]"'”’`+noteSymbols, r) || fromRaised[r] != 0:
			at += size
		case strings.HasPrefix(rest, "^(") && closingBracket(rest, 1) > 0:
			at += closingBracket(rest, 1) + 1
		case r == '^' && len(rest) > 1 && rest[1] < utf8.RuneSelf && rest[1] > ' ':
			at += 2
		default:
			size = referenceSize(rest)
			if size == 0 {
				return at
			}
			at += size
		}
	}
	return at
}

// referenceSize measures a leading " (5.1)" or " [see Warnings]", with its full stop.
func referenceSize(text string) int {
	if !strings.HasPrefix(text, " (") && !strings.HasPrefix(text, " [") {
		return 0
	}
	end := closingBracket(text, 1)
	if end == 0 {
		return 0
	}
	inside, after := strings.TrimSpace(text[2:end]), text[end+1:]
	numbers := !hasLetter(inside) && (after == "" || strings.ContainsAny(inside, ".,") || after[0] == '.')
	if !numbers && !strings.EqualFold(inside[:min(len(inside), 4)], "see ") {
		return 0
	}
	if strings.HasPrefix(after, ".") {
		end++
	}
	return end + 1
}

// endsSentence judges a stop by the sentence so far and the text after it.
func endsSentence(before string, stop byte, after string) bool {
	next := firstRune(strings.TrimLeft(after[:min(len(after), 16)], `(["“‘'`))
	if !unicode.IsUpper(next) && !unicode.IsNumber(next) && !strings.ContainsRune("^•"+noteSymbols, next) {
		return false
	}
	if stop != '.' {
		return true
	}
	written := strings.TrimLeft(lastWord(before), `(["“`)
	word := strings.ToLower(written)
	switch {
	case len(before) <= 4 && !hasWordOfThree(before): // "1." or "b." numbers what follows
		return false
	case abbreviations[word] && (len(written) == 1 || !isCapitals(written)):
		return written == "V"
	case ambiguous[word], isInitials(word) && (len(word) > 1 || isName(before, after)):
		opener, _, _ := strings.Cut(after[:min(len(after), 16)], " ")
		return openers[strings.ToLower(strings.TrimSuffix(opener, ","))]
	case isDigit(next):
		// "mg. 3 times a day" is likelier than a sentence that starts with a digit.
		return len(word) > 4 || !hasLetter(word)
	}
	return !isCaptionNumber(before)
}

func hasWordOfThree(s string) bool {
	return len(s) >= 3 && !hasDigit(s) && strings.Trim(s, "ivxIVX") != ""
}

// isInitials recognizes "u.s", "b.i.d" and a lone letter.
func isInitials(word string) bool {
	for i := range len(word) {
		if i%2 == 0 && (word[i] < 'a' || word[i] > 'z') || i%2 == 1 && word[i] != '.' {
			return false
		}
	}
	return len(word)%2 == 1
}

// isName tells the initial in "John Q. Public" or "H. Pylori" from the letter in "vitamin K. Warfarin is".
func isName(before, after string) bool {
	if !unicode.IsUpper(lastRune(before)) {
		return false
	}
	previous := lastWord(strings.TrimRight(before[:len(before)-1], " "))
	return len(after) > 1 && after[1] == '.' || previous == "" || lastRune(previous) == '.' || danglingWords[strings.ToLower(previous)]
}

// isCaptionNumber recognizes "Table 2" and "Step 3" at the start of a sentence.
func isCaptionNumber(before string) bool {
	if len(before) > 12 {
		return false
	}
	word, number, _ := strings.Cut(strings.ToLower(before), " ")
	return (word == "table" || word == "figure" || word == "step") && len(number) <= 4 && number != ""
}

func startsLower(s string) bool { return unicode.IsLower(firstRune(s)) }

// closed reports whether text ends as a sentence does.
func closed(text string) bool {
	for from := max(0, len(text)-maxAside); ; {
		at := strings.IndexAny(text[from:], ".?!")
		if at < 0 {
			return false
		}
		if from += at + 1; sentenceTail(text, from) == len(text) {
			return true
		}
	}
}

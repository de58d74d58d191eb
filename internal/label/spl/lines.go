package spl

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Many labels draw their structure with line breaks, typed bullets and bold type. This file reads it back.

const (
	// strongBullets are bullets wherever they stand. Weak ones are also signs in formulas and ranges.
	strongBullets = "■▪●◦○□▶►➢❖♦◆❏❑☐"
	weakBullets   = "•·∙"
	// wrapWidth is the shortest line that is taken to have been broken for want of room.
	wrapWidth = 45
)

func isBulletGlyph(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && (r == 'o' || unicode.Is(unicode.Co, r) || strings.ContainsRune(strongBullets+weakBullets+"-–—−\ufffd", r))
}

// typedMarker finds a bullet or an item number at the start of text. It returns its canonical form and its size in text.
func typedMarker(text string) (marker string, size int) {
	r, size := utf8.DecodeRuneInString(text)
	rest := strings.TrimPrefix(text[size:], " ")
	spaced := len(rest) < len(text)-size
	switch {
	case rest == "":
		return "", 0
	case r >= utf8.RuneSelf && strings.ContainsRune(strongBullets+weakBullets, r),
		(r == '-' || r == '–') && spaced && unicode.IsLetter(firstRune(rest)):
		return bullet, len(text) - len(rest)
	case r == 'o' && spaced && unicode.IsLetter(firstRune(rest)):
		return letterBullet, len(letterBullet)
	}
	end := strings.IndexByte(text[:min(len(text), 6)], ' ')
	if end < 2 || text[end-1] != '.' && text[end-1] != ')' {
		return "", 0
	}
	number := strings.TrimPrefix(text[:end-1], "(")
	if number != "" && len(number) <= 2 && (strings.Trim(number, "0123456789") == "" || len(number) == 1 && startsLower(number)) {
		return text[:end+1], end + 1
	}
	return "", 0
}

// tidy makes each line a whole thought: it parts bullets that share a line and joins lines that share a sentence.
func tidy(blocks []block) []block {
	// closes says of each line whether it, or the lower-case lines that follow it, reach a full stop.
	closes := make([]bool, len(blocks)+1)
	for i := len(blocks) - 1; i > 0; i-- {
		closes[i] = startsLower(blocks[i].text) && !blocks[i].opens && (closes[i+1] || closed(blocks[i].text))
	}
	out := make([]block, 0, len(blocks))
	for i := 0; i < len(blocks); {
		b := blocks[i]
		end := i + 1
		var text strings.Builder
		for ; end < len(blocks) && b.isLine() && blocks[end].isLine(); end++ {
			next := &blocks[end].line
			glue := continuation(&blocks[end-1].line, next, closes[end])
			if glue == "" {
				break
			}
			if text.Len() == 0 {
				text.WriteString(b.text)
			}
			if b.emphasized == text.Len() && next.emphasized > 0 {
				b.emphasized += len(glue) + next.emphasized
			}
			text.WriteString(glue + next.text)
			b.notes = append(b.notes, next.notes...)
		}
		if i = end; text.Len() > 0 {
			b.text = text.String()
		}
		out = appendParted(out, b)
	}
	return out
}

// continuation returns what joins two lines of one sentence, or "" if next starts something new.
// Where that is likely but not sure, the line break stays, inside one unit.
func continuation(l, next *line, closes bool) string {
	if l.kind != "" || next.kind != "" {
		return ""
	}
	if isBulletGlyph(l.text) && l.text != "-" {
		return " "
	}
	if marker, _ := typedMarker(next.text); marker != "" || isBulletGlyph(next.text) || leadingMark(next.text) != "" {
		return ""
	}
	end, lower, long := lastRune(l.text), startsLower(next.text), len(l.text) >= wrapWidth
	switch {
	case end == ':' || end == ';', l.allEmphasized() && next.emphasized == 0 && !lower:
		return ""
	case closed(l.text):
		if lower && abbreviations[strings.TrimLeft(strings.TrimSuffix(lastWord(l.text), "."), "(")] {
			return " "
		}
		return ""
	case strings.ContainsRune(",.;)]", firstRune(next.text)) && !isDigit(firstRune(next.text[1:])):
		return " "
	case dangles(l.text) && (long || closes), end == ',' && long && lower:
		return " "
	case lower && (long || closes && !isTitleCase(l.text)) && (!l.allEmphasized() || next.emphasized > 0):
		return "\n"
	case long && !next.opens && !l.allEmphasized() && !isTitleCase(l.text) && breaksOff(l.text, next.text):
		return "\n"
	}
	return ""
}

func dangles(text string) bool {
	word := lastWord(text)
	return danglingWords[word] || len(word) > 1 && isCapitals(text) && danglingWords[strings.ToLower(word)]
}

// breaksOff reports whether a line stops in mid-sentence, though the next does not start in lower case.
func breaksOff(text, next string) bool {
	if lastRune(text) == ',' || next[0] == '(' || next[0] == '[' {
		return true
	}
	return unicode.IsLower(lastRune(text)) && !strings.Contains(next, ":") &&
		(strings.Contains(text, ". ") || closed(next) && (!unicode.IsLower(firstRune(next[1:])) || hasWord(text, verbs) != hasWord(next, verbs) && len(text) > 70))
}

// appendParted appends a block, as several if it is a line with bullets inside.
func appendParted(out []block, b block) []block {
	start := 0
	for _, at := range innerBullets(b.text) {
		part := b
		part.cut(start)
		part.text = strings.TrimRight(part.text[:at-start], " \n")
		part.emphasized = min(part.emphasized, len(part.text))
		if !isBulletGlyph(part.text) {
			out = append(out, part)
			b.notes, b.opens = nil, false
		}
		start = at
	}
	b.cut(start)
	return append(out, b)
}

func innerBullets(text string) []int {
	var found []int
	listed := strings.HasPrefix(text, "•")
	for i, r := range text {
		if r < '•' || i == 0 {
			continue
		}
		spaced := r == '•' && (text[i-1] == ' ' || text[i-1] == ':')
		listed = listed || spaced && strings.HasSuffix(strings.TrimRight(text[:i], " "), ":")
		if (spaced || r == '■' || r == '▪' || r == '●' || r == '❏') && i+3 < len(text) && text[i-1] != '(' {
			found = append(found, i)
			listed = listed || r != '•'
		}
	}
	if !listed && len(found) < 3 {
		return nil
	}
	// "ng • h/mL" is a product, even in a list.
	return slices.DeleteFunc(found, func(i int) bool {
		rest := strings.TrimPrefix(text[i+3:], " ")
		return strings.HasPrefix(rest, "h/") || strings.HasPrefix(rest, "hr/")
	})
}

// TrimMarker returns the text of a list item without its bullet or number.
func TrimMarker(item string) string {
	_, size := typedMarker(item)
	return item[size:]
}

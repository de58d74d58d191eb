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
	strongBullets = "■▪●◦○□▶►➢❖♦◆"
	weakBullets   = "•·∙"
	// wrapWidth is the shortest line that is taken to have been broken for want of room.
	wrapWidth = 45
	// maxHeading is the longest heading, in bytes.
	maxHeading = 160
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
	out := make([]block, 0, len(blocks))
	for i := 0; i < len(blocks); {
		b := blocks[i]
		end := i + 1
		var text strings.Builder
		for ; end < len(blocks) && b.isLine() && blocks[end].isLine(); end++ {
			next := &blocks[end].line
			glue := continuation(&blocks[end-1].line, next)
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
func continuation(l, next *line) string {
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
	case danglingWords[lastWord(l.text)] && long, end == ',' && long && lower:
		return " "
	case long && lower && !l.allEmphasized(), long && lower && next.emphasized > 0:
		return "\n"
	case !next.opens && long && !l.allEmphasized() && next.emphasized == 0 && isProse(l.text) && isProse(next.text) && !strings.Contains(next.text, ":"):
		return "\n"
	}
	return ""
}

// isProse reports whether text reads as running words, not as a title or a row of values.
func isProse(text string) bool { return wordCount(text) >= 7 && !isTitleCase(text) || closed(text) }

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
		if (spaced || r == '■' || r == '▪' || r == '●') && i+3 < len(text) && text[i-1] != '(' {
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

// isHeading judges a line that has something after it.
func isHeading(l *line, next *block) bool {
	if len(l.text) > maxHeading || !hasLetter(l.text) || startsLower(l.text) && lastRune(l.text) != ':' {
		return false
	}
	if l.allEmphasized() {
		// Bold sentences are warnings, which must stay quotable on their own.
		if lastRune(l.text) == '?' {
			return true
		}
		if closed(l.text) {
			return wordCount(l.text) <= 5 && isTitleCase(l.text) && !isCapitals(l.text)
		}
		return wordCount(l.text) <= 8 || lastRune(l.text) != ':' && (l.style != bold || !isCapitals(l.text) || wordCount(l.text) <= 14) || isTitleCase(l.text)
	}
	if closed(l.text) || wordCount(l.text) > 9 || !isTitleCase(l.text) || strings.Contains(strings.TrimSuffix(l.text, ":"), ":") {
		return false
	}
	return !next.isLine() || lastRune(l.text) == ':' || closed(next.text) && wordCount(next.text) > 5
}

// runIn measures a heading at the start of a line, such as "Renal impairment:", or returns 0.
func runIn(l *line) int {
	text, end := l.text, l.emphasized
	if end > 0 && !l.allEmphasized() {
		for _, sign := range [...]string{":", ".", " -", " –", " —", " :"} {
			if strings.HasPrefix(text[end:], sign+" ") {
				end += len(sign)
				break
			}
		}
		head, sign := text[:end], lastRune(text[:end])
		titled := sign == '.' && wordCount(head) <= 6 && isTitleCase(head) && !isCapitals(head) && unicode.IsUpper(firstRune(text[min(end+1, len(text)):]))
		if end+1 < len(text) && end <= maxHeading && text[end] == ' ' && len(head) > 3 && hasLetter(head) && (strings.ContainsRune(":-–—?", sign) || titled) {
			return end
		}
	}
	end = strings.Index(text[:min(len(text), 80)], ": ") + 1
	if head := text[:end]; end > 3 && !strings.Contains(head, ". ") && strings.Count(head, "(") == strings.Count(head, ")") &&
		(isTitleCase(head) || wordCount(head) <= 4 && unicode.IsUpper(firstRune(head))) && !startsLower(text[end+1:]) && closed(text) {
		return end
	}
	return 0
}

// isTableTitle recognizes a caption that was typed as a paragraph.
func isTableTitle(text string) bool {
	if len(text) < 7 || len(text) > 400 || !strings.EqualFold(text[:6], "table ") {
		return false
	}
	number, rest, _ := strings.Cut(text[6:], " ")
	return (hasDigit(number) || isCapitals(number) && len(number) <= 5) && !startsLower(rest)
}

// TrimMarker returns the text of a list item without its bullet or number.
func TrimMarker(item string) string {
	_, size := typedMarker(item)
	return item[size:]
}

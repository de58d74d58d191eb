package edition

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind int

const (
	paragraph kind = iota
	heading
	section // a heading with a number such as 1.2
	numberedParagraph
	item
	caption
	row
)

// A block is a heading, paragraph, list item or table row, with its wrapped lines joined.
type block struct {
	kind   kind
	number string
	text   string
	indent int
	bullet rune
}

// longestHeading is shorter than a wrapped line of prose, which is how headings are told in plain text.
const longestHeading = 62

var (
	numbered     = regexp.MustCompile(`^(\d{1,2}\.\d{1,2}\.\d{1,2})(?:$|[.:]? (\p{Lu}.*))`)
	sectionTitle = regexp.MustCompile(`^(\d{1,2}\.\d{1,2}) \p{Lu}[^.]*$`)
	tableTitle   = regexp.MustCompile(`^Table \d+\b`)
	yearTag      = regexp.MustCompile(`\[(?:new )?\d{4}(?:, [a-z]+ \d{4})*\]\.?$`)
	firstCell    = regexp.MustCompile(`^(.*?[\d)]) (\p{Lu}.*)`)
	pointsAhead  = regexp.MustCompile(`(?i)\b(recommendations?|to|and|see)$`)
)

func joinBlocks(lines []line) []block {
	marked := 0
	for _, l := range lines {
		if l.heading {
			marked++
		}
	}
	var blocks []block
	for i, l := range lines {
		last := &block{kind: heading}
		if len(blocks) > 0 {
			last = &blocks[len(blocks)-1]
		}
		wraps := i+1 < len(lines) && continuesProse(lines[i+1])
		if next, isNew := classify(l, last, marked < 2 && !wraps); isNew || len(blocks) == 0 {
			blocks = append(blocks, next)
		} else {
			last.text = joinWrapped(last.text, l.text)
		}
	}
	return blocks
}

// continuesProse tells the second line of a sentence from the second line of a heading.
func continuesProse(l line) bool {
	return l.bullet == 0 && !l.afterGap && startsLower(l.text) && (endsSentence(l.text) || len(l.text) > longestHeading)
}

// classify makes a block of a line, and says whether it starts a new one or continues the last.
func classify(l line, last *block, guessHeadings bool) (block, bool) {
	b := block{text: l.text, indent: l.indent, bullet: l.bullet}
	inTable := last.kind == caption || last.kind == row
	settled := last.kind == heading || last.kind == section || inTable || endsSentence(last.text)
	if m := numbered.FindStringSubmatch(l.text); m != nil && !l.row && (l.afterGap || l.heading || settled || !pointsAhead.MatchString(last.text)) {
		return block{kind: numberedParagraph, number: m[1], text: m[2]}, true
	}
	switch m := sectionTitle.FindStringSubmatch(l.text); {
	case l.row:
		b.kind = row
	case m != nil && l.bullet == 0 && (l.heading || settled || l.afterGap):
		b.kind, b.number = section, m[1]
	case tableTitle.MatchString(l.text) && (l.heading || settled):
		b.kind = caption
	case l.heading && !yearTag.MatchString(l.text), l.afterGap && l.bullet == 0 && glossaryTitle.MatchString(l.text):
		b.kind = heading
	case l.bullet != 0:
		b.kind = item
		return b, l.text != "or" && l.text != "and"
	case last.kind == numberedParagraph && last.text == "":
		return b, false
	case inTable && !endsSentence(l.text) && len(l.text) < 80 && firstCell.MatchString(l.text):
		b.kind, b.text = row, firstCell.ReplaceAllString(l.text, "$1 | $2")
	case guessHeadings && settled && looksLikeHeading(l.text):
		b.kind = heading
	default:
		return b, startsParagraph(l, last)
	}
	return b, true
}

func looksLikeHeading(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first) && len(text) <= longestHeading && !endsSentence(text) && !strings.ContainsAny(text[len(text)-1:], ":,;")
}

func startsParagraph(l line, last *block) bool {
	switch {
	case last.kind == row || yearTag.MatchString(last.text):
		return true
	case last.kind == heading || last.kind == section || last.kind == caption:
		return l.afterGap || !startsLower(l.text)
	case strings.HasPrefix(l.text, "["):
		return false
	case last.kind == item:
		return endsSentence(last.text) && !startsLower(l.text)
	default:
		// A page break can fall between two sentences, so a recommendation's own paragraphs are run together.
		return last.kind == paragraph && l.afterGap && endsSentence(last.text)
	}
}

func joinWrapped(text, next string) string {
	if text == "" || strings.HasSuffix(text, "-") && !strings.HasSuffix(text, " -") {
		return text + next
	}
	return text + " " + next
}

package edition

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"
)

// A line is one line of the copy without its markup. Copies are read line by line, and not by a Markdown parser,
// because converters break Markdown's rules: they run recommendations together and indent lists at random.
type line struct {
	text     string
	indent   int
	heading  bool // marked as one
	bullet   rune
	row      bool
	afterGap bool
}

var (
	htmlTag     = regexp.MustCompile(`(?i)</?(h[1-6]|p|ul|ol|li|table|thead|tbody|tr|td|th|u|b|i|em|strong|a|br|span|div|sup|sub|mark|html|body)(\s[^<>]*)?/?>`)
	link        = regexp.MustCompile(`!?\[([^\[\]]*)\]\([^()\s]*\)`)
	emphasis    = regexp.MustCompile("\\*+|`|\\b_+|_+\\b")
	escape      = regexp.MustCompile(`\\([\[\].()#*_>+-])`)
	headingMark = regexp.MustCompile(`^#{1,6}\s+`)
	bulletMark  = regexp.MustCompile(`^(?:([*+\-–—?o])\s+|([•●▪◦○·－\x{f0b7}])\s*)`)
	ruler       = regexp.MustCompile(`^[-=_*|: ]{3,}$`)
	colourCode  = regexp.MustCompile(`\x1b\[[\d;]*m`)
	wideGap     = regexp.MustCompile(`\s{2,}`)
	furniture   = regexp.MustCompile(`(?i)^(©|\(c\) |\S+ NICE \d{4}\. All rights|page \d+ of( \d+)?$|\d+$|\S*notice-of-rights)`)
	codeInLink  = regexp.MustCompile(`(?i)/guidance/([a-z]{2,3}\d+)`)
	codeInTitle = regexp.MustCompile(`\s*\(([A-Z]{2,3}\d+)\)$`)
	dateLine    = regexp.MustCompile(`(?i)(last updated|published):? (\d{1,2} \pL+ \d{4}|\d{4}-\d\d-\d\d|\pL+ \d{1,2}, \d{4})`)
	typography  = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\f", "\n", "\u2028", "\n", "\t", "    ", "\u00ad", "", "\u200b", "",
		"\ufeff", "", "\x1a", "", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2011", "-", "ﬁ", "fi", "ﬂ", "fl", "ﬀ", "ff", "ﬃ", "ffi")
)

func splitLines(text string) []line {
	var lines []line
	gap := true
	for raw := range strings.SplitSeq(typography.Replace(flattenHTML(norm.NFC.String(colourCode.ReplaceAllString(text, "")))), "\n") {
		l := parseLine(raw)
		if l.text == "" {
			gap = true
			continue
		}
		l.afterGap, gap = gap, false
		lines = append(lines, l)
	}
	return lines
}

func parseLine(raw string) line {
	text := strings.TrimLeft(raw, " >")
	l := line{indent: len(raw) - len(text)}
	text = strings.TrimSpace(text)
	if ruler.MatchString(text) {
		return line{}
	}
	if mark := headingMark.FindString(text); mark != "" {
		l.heading, text = true, text[len(mark):]
	} else if m := bulletMark.FindStringSubmatch(text); m != nil {
		l.bullet, text = []rune(m[1] + m[2])[0], text[len(m[0]):]
	} else if strings.HasPrefix(text, "|") {
		cells := strings.Split(strings.Trim(text, "| "), "|")
		l.row, text = true, strings.Join(cells, " | ")
	}
	text = emphasis.ReplaceAllString(link.ReplaceAllString(escape.ReplaceAllString(text, "$1"), "$1"), "")
	l.text = wideGap.ReplaceAllString(strings.TrimSpace(text), " ")
	return l
}

// flattenHTML rewrites the HTML that converters leave in Markdown as Markdown. A bare "<" stays text.
// An HTML tokenizer would take the words from "<a set level" up to the next ">" for a tag, and lose them.
func flattenHTML(text string) string {
	var out strings.Builder
	depth, inRow, done := 0, false, 0
	write := func(s string) {
		if inRow {
			s = strings.ReplaceAll(strings.ReplaceAll(s, "\r", " "), "\n", " ")
		}
		out.WriteString(html.UnescapeString(s))
	}
	for _, at := range htmlTag.FindAllStringSubmatchIndex(text, -1) {
		write(text[done:at[0]])
		done = at[1]
		name, opens := strings.ToLower(text[at[2]:at[3]]), text[at[0]+1] != '/'
		switch {
		case name == "tr" && opens:
			inRow = true
			out.WriteString("\n")
		case name == "tr" || name == "table":
			inRow = false
			out.WriteString("\n")
		case (name == "td" || name == "th") && opens:
			out.WriteString("|")
		case (name == "ul" || name == "ol") && opens:
			depth = min(depth+1, 8)
		case name == "ul" || name == "ol":
			depth = max(depth-1, 0)
		case name == "li" && opens:
			write("\n" + strings.Repeat("  ", depth) + "- ")
		case len(name) == 2 && name[0] == 'h' && opens:
			write("\n\n# ")
		case name == "p" || name == "div" || len(name) == 2 && name[0] == 'h':
			write("\n\n")
		case name == "br":
			write("\n")
		}
	}
	write(text[done:])
	return out.String()
}

func frontMatter(lines []line, text string) *Edition {
	e := &Edition{Warnings: []string{}}
	top := lines[:min(len(lines), 40)]
	for i, l := range top {
		if i == 0 || i < 3 && !l.afterGap && startsLower(l.text) {
			e.Title = strings.TrimSpace(e.Title + " " + l.text)
		}
		if m := codeInTitle.FindStringSubmatch(l.text); m != nil && e.Code == "" {
			e.Code = m[1]
		}
		for _, m := range dateLine.FindAllStringSubmatch(l.text, -1) {
			for _, layout := range []string{"2 January 2006", "2 Jan 2006", time.DateOnly, "January 2, 2006"} {
				if day, err := time.Parse(layout, m[2]); err == nil {
					e.Date = max(e.Date, day.Format(time.DateOnly))
				}
			}
		}
	}
	if m := codeInLink.FindStringSubmatch(text[:min(len(text), 1000)]); m != nil {
		e.Code = strings.ToUpper(m[1])
	}
	e.Title = codeInTitle.ReplaceAllString(e.Title, "")
	return e
}

// dropFurniture removes running heads and feet. The gap that they leave may lie inside a sentence.
func dropFurniture(lines []line, title string) []line {
	var kept []line
	for _, l := range lines {
		bare := codeInTitle.ReplaceAllString(l.text, "")
		isHead := bare != l.text && !endsSentence(bare) && strings.Contains(bare, ":") || bare == title && !numbered.MatchString(bare) && !sectionTitle.MatchString(bare)
		if !isHead && (l.bullet != 0 || l.row || !furniture.MatchString(l.text)) {
			kept = append(kept, l)
		}
	}
	return kept
}

func startsLower(text string) bool {
	for _, r := range text {
		return unicode.IsLower(r)
	}
	return false
}

func endsSentence(text string) bool {
	return strings.HasSuffix(strings.TrimRight(text, `)'"’”`), ".") || yearTag.MatchString(text)
}

package spl

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

// scanner gathers the blocks under one element.
type scanner struct {
	*renderer
	out   []block
	style style

	line line
	buf  []byte
	gap  gap
	// plain is true once the line has a word without emphasis.
	plain bool
	under underlines
}

// gap is white space that is written only if more text follows on the line.
type gap uint8

const (
	noGap gap = iota
	// indent holds a line end, so a pretty-printer may have put it where the author had no space.
	indent
	space
)

func (s *scanner) children(n *node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		s.node(c)
	}
}

func (s *scanner) node(n *node) {
	if isText(n) {
		s.text(norm.NFC.String(n.Data))
	}
	if !isElement(n) {
		return
	}
	switch n.Data {
	case "content", "linkHtml":
		s.styled(n)
	case "br":
		s.endLine()
	case "sup", "sub":
		s.script(n)
	case "footnote":
		s.footnote(n)
	case "footnoteRef":
		s.footnote(s.targets[attr(n, "IDREF")])
	case "renderMultiMedia":
		s.image(n)
	case "list":
		s.scanList(n)
	case "table":
		s.endParagraph()
		s.out = append(s.out, block{table: s.scanTable(n)})
	case "caption":
		s.caption(n)
	case "paragraph", "item", "tr", "td", "th":
		s.endParagraph()
		s.styled(n)
		s.endParagraph()
	default:
		// An unknown element keeps its text, apart from the words around it.
		s.gap = space
		s.styled(n)
		s.gap = space
	}
}

func (s *scanner) styled(n *node) {
	outer, start, lines := s.style, len(s.buf), len(s.out)
	before, plain := s.line, s.plain
	s.style |= styleOf(n)
	s.children(n)
	added := s.style &^ outer
	s.style = outer
	if added&underline == 0 || lines != len(s.out) || start >= len(s.buf) {
		return
	}
	// An underlined sign on its own is a typist's ≥, ≤ or ±. In an underlined phrase it is only itself.
	if !isSign(s.buf[start:]) {
		return
	}
	s.line.emphasized, s.line.style, s.line.underlined, s.plain = before.emphasized, before.style, before.underlined, plain
	if !s.joinsUnderlines {
		s.buf = append(s.buf[:start], underlinedSigns.Replace(string(s.buf[start:]))...)
		return
	}
	if s.buf[start] == ' ' {
		start++
	}
	s.under.signs = append(s.under.signs, span{start, len(s.buf)})
}

func (s *scanner) caption(n *node) {
	s.endParagraph()
	if text, notes := flatten(s.blocks(n, 0), true); text != "" {
		s.out = append(s.out, block{line: line{text: text, kind: Caption, opens: true, notes: notes}})
	}
}

func (s *scanner) endLine() {
	if len(s.buf) > 0 {
		if s.line.text = string(s.buf); s.joinsUnderlines {
			s.under.resolve(&s.line)
		}
		s.out = append(s.out, block{line: s.line})
		s.line = line{}
	} else {
		// An empty line parts paragraphs.
		s.line = line{opens: true, notes: s.line.notes}
	}
	s.buf, s.gap, s.plain, s.under = s.buf[:0], noGap, false, underlines{}
}

func (s *scanner) endParagraph() {
	s.endLine()
	s.line.opens = true
}

var replacements = func() map[rune]string {
	m := map[rune]string{}
	for _, row := range rulefile.Rows(characterFile) {
		code, err := strconv.ParseInt(row[0], 16, 32)
		if err != nil {
			panic(err)
		}
		m[rune(code)] = row[1]
	}
	return m
}()

// text adds character data, a word at a time.
func (s *scanner) text(data string) {
	// Only white space that touches a tag can be indentation.
	atTag := true
	for i := 0; i < len(data); {
		c := data[i]
		switch {
		case c <= ' ':
			wraps, start := false, i
			for ; i < len(data) && data[i] <= ' '; i++ {
				wraps = wraps || data[i] == '\n'
			}
			if !wraps {
				s.addInset(i - start)
			}
			if wraps && (atTag || i == len(data)) {
				s.gap = max(s.gap, indent)
			} else {
				s.gap = space
			}
			s.under.inGap = s.under.inGap || s.style&underline != 0
			continue
		case c < utf8.RuneSelf:
			start := i
			for i < len(data) && (' ' < data[i] && data[i] < utf8.RuneSelf || isInnerSpace(data, i)) {
				i++
			}
			s.put(data[start:i])
		default:
			r, size := utf8.DecodeRuneInString(data[i:])
			s.special(r, data[i:i+size], data[i+size:])
			i += size
		}
		atTag = false
	}
}

func isInnerSpace(data string, i int) bool {
	return data[i] == ' ' && i+1 < len(data) && ' ' < data[i+1] && data[i+1] < utf8.RuneSelf
}

func (s *scanner) special(r rune, written, rest string) {
	switch {
	case unicode.IsSpace(r) || r == '\uf020':
		s.addInset(spaceWidth(r))
		s.gap, s.under.inGap = space, s.under.inGap || s.style&underline != 0
	case r == '\u00ad':
		if s.gap == noGap && isRealHyphen(s.last(), rest) {
			s.put("-")
		}
	case r == '\ufeff' || r == '\u2060' || '\u200b' <= r && r <= '\u200f':
	default:
		s.put(cmp.Or(replacements[r], written))
	}
}

func (s *scanner) addInset(width int) {
	if len(s.buf) == 0 {
		s.line.inset += width
	}
}

func spaceWidth(r rune) int {
	switch r {
	case '\u2001', '\u2003', '\u3000':
		return 4
	case '\u2000', '\u2002', '\u2007':
		return 2
	}
	return 1
}

var wordEndings = wordList("ending")

// isRealHyphen judges a soft hyphen. Most were typed for a real one, and without it 10-20 would become 1020.
func isRealHyphen(before rune, rest string) bool {
	if !isAlnum(before) && before != ')' {
		return false
	}
	rest = rest[:min(len(rest), 24)]
	if end := strings.IndexFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		// A word with a second soft hyphen soon after is divided into syllables.
		if wordEndings[rest[:end]] || 0 < end && end < 3 && firstRune(rest[end:]) == '\u00ad' {
			return false
		}
	}
	return !wordEndings[rest] && isAlnum(firstRune(strings.TrimPrefix(rest, " ")))
}

func (s *scanner) last() rune {
	if len(s.buf) == 0 {
		return 0
	}
	r, _ := utf8.DecodeLastRune(s.buf)
	return r
}

// put adds text that neither starts nor ends with a space.
func (s *scanner) put(text string) {
	s.write(text, s.style&underline != 0, text[0] >= utf8.RuneSelf && fromRaised[firstRune(text)] != 0)
}

func (s *scanner) write(text string, underlined, mark bool) {
	if len(s.buf) > 0 && (s.gap == space || s.gap == indent && !hugs(s.last(), text)) {
		s.buf = append(s.buf, ' ')
	}
	start := len(s.buf)
	s.under.add(span{start, start + len(text)}, s.gap, underlined, mark)
	s.buf, s.gap = append(s.buf, text...), noGap
	if s.style&underline != 0 && !s.joinsUnderlines {
		if u := &s.line.underlined; u.end == 0 || u.end < start-1 {
			u.start = start
		}
		s.line.underlined.end = len(s.buf)
	}
	switch {
	case s.plain:
	case s.style != 0:
		s.line.emphasized, s.line.style = len(s.buf), cmp.Or(s.line.style, s.style)
	default:
		s.plain = strings.ContainsFunc(text, isAlnum)
	}
}

// hugs reports whether punctuation would have no space between before and text.
func hugs(before rune, text string) bool {
	return before == '(' || before == '[' || strings.IndexByte(",.;:)]", text[0]) >= 0 && !isDigit(firstRune(text[1:]))
}

// putMark adds a sign that belongs to the word before it, without ending that word's emphasis.
func (s *scanner) putMark(text string, underlined bool) {
	plain, whole := s.plain, s.line.emphasized == len(s.buf) && len(s.buf) > 0
	s.write(text, underlined || s.style&underline != 0, true)
	if s.plain = plain; whole {
		s.line.emphasized = len(s.buf)
	}
}

const imagePrefix = "[Image"

// image marks a picture: on a line of its own, unless it stands for a word inside a sentence.
func (s *scanner) image(n *node) {
	inline := len(s.buf) > 0 && startsLower(strings.TrimSpace(textAfter(n)))
	for _, mark := range s.imageMarks(n) {
		if inline {
			s.gap = space
			s.put(mark)
			s.gap = space
			continue
		}
		s.endParagraph()
		s.out = append(s.out, block{line: line{text: mark, kind: Image, opens: true}})
	}
	s.children(n)
}

func (s *scanner) imageMarks(n *node) (marks []string) {
	for id := range strings.FieldsSeq(attr(n, "referencedObject")) {
		media := s.targets[id]
		file := clip(strings.Join(strings.Fields(attr(child(media, "value", "reference"), "value")), " "), 200)
		if file == "" || !s.afford(len(file)) {
			marks = append(marks, imagePrefix+"]")
			continue
		}
		s.images = append(s.images, Picture{File: file, Description: s.description(media)})
		marks = append(marks, imagePrefix+": "+file+"]")
	}
	if marks == nil {
		return []string{imagePrefix + "]"}
	}
	return marks
}

func (r *renderer) description(media *node) string {
	text, ok := r.noteTexts[media]
	if !ok {
		text = clip(plain(child(media, "text")), 500)
		r.noteTexts[media] = text
	}
	if !r.afford(len(text)) {
		return ""
	}
	return text
}

package spl

import (
	"cmp"
	"strconv"
	"strings"
)

// Rendering has two steps. A scanner turns markup into blocks, and a writer turns blocks into text and units.

// block is a line, a list or a table.
type block struct {
	line
	list  []item
	table *table
}

func (b *block) isLine() bool { return b.list == nil && b.table == nil }

// line is the text between two breaks, with its inline markup resolved.
type line struct {
	text string
	kind UnitKind // set where the markup says what the line is
	// opens is true for the first line of a paragraph.
	opens bool
	// inset is the width, in spaces, of the white space that was typed before the text.
	inset int
	// The first emphasized bytes of text are in some style; style is that of the first word.
	emphasized int
	style      style
	// underlined is the last underlined stretch, which may be the numerator of a drawn fraction.
	underlined span
	// typed, if set, is that stretch with its signs as they were typed: in a numerator an underlined + is no ±.
	typed string
	notes []note
}

func (l *line) numerator() string {
	return cmp.Or(l.typed, l.text[l.underlined.start:l.underlined.end])
}

func (l *line) allEmphasized() bool {
	return l.emphasized > 0 && !strings.ContainsFunc(l.text[l.emphasized:], isAlnum)
}

type span struct{ start, end int }

type item struct {
	marker string
	blocks []block
}

// note is a footnote element with the mark that stands for it in the text.
type note struct {
	mark string
	node *node
}

// style is a set of emphases. Of two headings, that with the greater style usually ranks higher.
type style uint8

const (
	italic style = 1 << iota
	underline
	bold
	capitals
)

func styleOf(n *node) (s style) {
	code := strings.ToLower(attr(n, "styleCode"))
	if strings.Contains(code, "bold") {
		s |= bold
	}
	if strings.Contains(code, "italic") || strings.Contains(code, "emphasis") {
		s |= italic
	}
	if strings.Contains(code, "underline") {
		s |= underline
	}
	return s
}

// renderer holds what the sections of one document share.
type renderer struct {
	rules
	// targets holds the footnotes and images that others refer to, by ID.
	targets map[string]*node
	// spare is how many more bytes may be spent on repeating spanned cells, shared footnotes and image names.
	// It keeps the output linear in the input.
	spare int

	marks     map[*node]string // the marks given out in the present table or section
	images    []Picture        // those of the present section
	noteTexts map[*node]string
}

func newRenderer(root *node, size int, by rules) *renderer {
	r := &renderer{rules: by, targets: map[string]*node{}, spare: 1<<20 + size, noteTexts: map[*node]string{}}
	walk(root, func(n *node) bool {
		if n.Data == "footnote" || n.Data == "observationMedia" {
			r.targets[attr(n, "ID")] = n
		}
		return n.Data != "subject"
	})
	delete(r.targets, "")
	return r
}

// afford takes bytes from the spare ones, if there are enough.
func (r *renderer) afford(bytes int) bool {
	if bytes > r.spare {
		return false
	}
	r.spare -= bytes
	return true
}

// blocks scans the content of n.
func (r *renderer) blocks(n *node, inherited style) []block {
	if n == nil {
		return nil
	}
	s := scanner{renderer: r, style: inherited | styleOf(n), line: line{opens: true}}
	s.children(n)
	s.endLine()
	return r.joinFractions(s.out)
}

// title renders a title on one line. It begins a section, so it starts that section's marks afresh.
func (r *renderer) title(n *node) (string, []note) {
	r.marks, r.images = nil, nil
	return flatten(r.blocks(n, 0), true)
}

// render writes the text elements of a section or a highlight, after the footnotes of its title.
func (r *renderer) render(n *node, titleNotes []note) *writer {
	w := &writer{renderer: r, noteLinks: newNoteLinks(titleNotes)}
	for text := range elements(n) {
		if text.Data == "text" {
			w.flow(r.blocks(text, 0), scope{})
		}
	}
	w.writeNotes()
	return w
}

const (
	bullet = "• "
	// letterBullet stays as it was typed, because it may be a word: in Spanish it is "or".
	letterBullet = "o "
)

func isBullet(marker string) bool { return marker == bullet || marker == letterBullet }

// scanList reads a list. A caption inside an item replaces its bullet or number.
func (s *scanner) scanList(n *node) {
	s.endParagraph()
	var items []item
	number := 0
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if !isElement(c) || c.Data != "item" {
			// A caption, or something misplaced, which keeps its place among the items.
			if isElement(c) || isText(c) && strings.TrimSpace(c.Data) != "" {
				s.addList(items)
				items = nil
				s.node(c)
				s.endParagraph()
			}
			continue
		}
		it := item{marker: bullet, blocks: s.blocks(c, s.style)}
		if number++; attr(n, "listType") == "ordered" {
			it.marker = ordinal(number, attr(n, "styleCode")) + ". "
		}
		if it.takeMarker(); len(it.blocks) > 0 || it.marker != bullet {
			items = append(items, it)
		}
	}
	s.addList(items)
}

func (s *scanner) addList(items []item) {
	if len(items) > 0 {
		s.out = append(s.out, block{list: items})
	}
}

// takeMarker moves a bullet or number that the labeler typed from the item's text to its marker.
func (it *item) takeMarker() {
	if len(it.blocks) == 0 || !it.blocks[0].isLine() {
		return
	}
	first := &it.blocks[0].line
	if first.kind == Caption && len(first.notes) == 0 {
		if it.marker = first.text + " "; isBulletGlyph(first.text) {
			it.marker = bullet
		}
		it.blocks = it.blocks[1:]
	} else if marker, size := typedMarker(first.text); marker == bullet || marker == it.marker {
		first.cut(size)
	} else if marker == letterBullet && it.marker == bullet {
		it.marker = marker
		first.cut(size)
	}
}

// cut drops the first bytes of the line.
func (l *line) cut(size int) {
	l.text, l.emphasized, l.underlined, l.typed = l.text[size:], max(0, l.emphasized-size), span{}, ""
}

func ordinal(n int, styleCode string) string {
	code, text := strings.ToLower(styleCode), ""
	switch {
	case strings.Contains(code, "alpha") && n <= 26:
		text = string(rune('a' + n - 1))
	case strings.Contains(code, "roman") && n < 40:
		text = strings.Repeat("x", n/10) + [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}[n%10]
	}
	if strings.Contains(code, "big") {
		text = strings.ToUpper(text)
	}
	return cmp.Or(text, strconv.Itoa(n))
}

// flatten puts blocks on one line, for a title, a cell or a footnote. Unless the lines are known to be
// one wrapped phrase, a semicolon keeps them apart, so that "5" above "10" cannot be read as one value.
func flatten(blocks []block, wrapped bool) (string, []note) {
	if len(blocks) == 1 && blocks[0].isLine() {
		return blocks[0].text, blocks[0].notes
	}
	f := flattener{wrapped: wrapped}
	f.add(blocks)
	return f.text.String(), f.notes
}

type flattener struct {
	wrapped bool
	text    strings.Builder
	notes   []note
	last    string
}

func (f *flattener) add(blocks []block) {
	for i := range blocks {
		b := &blocks[i]
		f.put(b.text)
		f.notes = append(f.notes, b.notes...)
		for _, it := range b.list {
			f.put(strings.TrimSpace(it.marker))
			f.last = ":"
			f.add(it.blocks)
		}
		if b.table != nil {
			f.add(b.table.allBlocks())
		}
	}
}

func (f *flattener) put(text string) {
	if text == "" {
		return
	}
	if f.last != "" {
		if f.separate(text) {
			f.text.WriteByte(';')
		}
		f.text.WriteByte(' ')
	}
	f.text.WriteString(text)
	f.last = text
}

func (f *flattener) separate(next string) bool {
	end, start := lastRune(f.last), firstRune(next)
	if isDigit(end) && isDigit(start) {
		return true
	}
	return !f.wrapped && !strings.ContainsRune(".,;:!?-–/=", end) && !strings.ContainsRune("•([", start) &&
		!startsLower(next) && !danglingWords[lastWord(f.last)]
}

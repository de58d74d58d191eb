package redline

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Header is the section id under which the document's title and labeler are compared. No label has that section.
const Header = "document-header"

// titleKind marks the item that stands for a section's title.
const titleKind spl.UnitKind = "title"

// version is one side of a comparison.
type version struct {
	label      *spl.Label
	parts      []*part
	items      []*item // of all parts, in order
	highlights bool
	words      map[string]int // filled by count
}

// part is a section as it is compared.
type part struct {
	*spl.Section
	order    int
	parent   *part
	topic    *topic
	title    *item   // nil if it has none
	items    []*item // the title, then the units
	titleKey string
	pathKey  string
	twin     *part // the same section in the other version
	moved    bool
}

// item is a unit or a title.
type item struct {
	part   *part
	unit   int // or schemas.TitleUnit
	order  int // in version.items
	kind   spl.UnitKind
	text   string
	tokens []token
	key    string // equal for texts that differ only editorially
	topic  *topic
	group  *item // the heading row or run-in heading that it stands under
	link   *link
	trail  uint64 // see layTrails
}

func newVersion(label *spl.Label, r *reader) *version {
	v := &version{label: label}
	byID := map[string]*part{}
	for _, section := range sectionsOf(label) {
		p := &part{Section: section, order: len(v.parts), parent: byID[section.ParentID]}
		if section.ID != "" {
			byID[section.ID] = p
		}
		v.parts = append(v.parts, p)
		v.highlights = v.highlights || section.Kind == spl.Highlight
		v.read(p, r)
	}
	v.assignTopics()
	return v
}

// sectionsOf puts the document's title and labeler before the sections. Older labels print warnings in the title.
func sectionsOf(label *spl.Label) []*spl.Section {
	header := &spl.Section{ID: Header, Kind: spl.ProductData, Path: "Title and labeler", Text: label.Title + "\nLabeler: " + label.Labeler}
	start := 0
	for line := range strings.SplitSeq(header.Text, "\n") {
		if line != "" {
			header.Units = append(header.Units, spl.Unit{Kind: spl.Sentence, Start: start, End: start + len(line), Block: len(header.Units)})
		}
		start += len(line) + 1
	}
	sections := []*spl.Section{header}
	for i := range label.Sections {
		sections = append(sections, &label.Sections[i])
	}
	return sections
}

func (v *version) read(p *part, r *reader) {
	add := func(unit int, kind spl.UnitKind, text string) *item {
		it := &item{part: p, unit: unit, order: len(v.items), kind: kind, text: text}
		it.tokens, it.key = r.read(text, kind, p.Section)
		p.items, v.items = append(p.items, it), append(v.items, it)
		return it
	}
	// A highlight's title is its section's, and would be reported twice.
	if p.Title != "" && p.Kind == spl.Body {
		p.title = add(schemas.TitleUnit, titleKind, p.Title)
		p.titleKey = p.title.key
	}
	p.pathKey = p.titleKey
	if p.parent != nil {
		p.pathKey = p.parent.pathKey + ">" + p.titleKey
	}
	var group *item
	for i, unit := range p.Units {
		it := add(i, unit.Kind, p.UnitText(i))
		if i > 0 && unit.Block != p.Units[i-1].Block {
			group = nil
		}
		if it.opensGroup(i == 0 || unit.Block != p.Units[i-1].Block) {
			group = it
		} else {
			it.group = group
		}
	}
}

// opensGroup finds headings that markup does not show: a row with one cell, and "Name: ..." at the start of a paragraph.
func (it *item) opensGroup(firstInBlock bool) bool {
	if it.kind == spl.TableRow {
		return it.key != "" && !strings.Contains(strings.Trim(it.text, "| "), "|") && len(it.text) < 80
	}
	colon := strings.Index(it.text, ":")
	return firstInBlock && it.kind == spl.Sentence && colon > 0 && colon < 60
}

func (it *item) ref() schemas.UnitRef { return schemas.UnitRef{SectionID: it.part.ID, Unit: it.unit} }

func (p *part) unitItem(unit int) *item {
	return p.items[len(p.items)-len(p.Units)+unit]
}

func (p *part) top() *part {
	for p.parent != nil {
		p = p.parent
	}
	return p
}

// reader turns text into what is compared: tokens without numbering and cross-references. Both versions share one,
// so that equal texts always get equal keys.
type reader struct {
	headingWords   map[string]bool
	sectionNumbers map[string]bool
	known          map[reading]meaning
}

type reading struct {
	text     string
	kind     spl.UnitKind
	numbered bool // it cites sections by number alone
}

type meaning struct {
	tokens []token
	key    string
}

func newReader(labels ...*spl.Label) *reader {
	r := &reader{map[string]bool{}, map[string]bool{}, map[reading]meaning{}}
	learn := func(heading string) {
		for _, t := range scan(normalize(heading)) {
			r.headingWords[t.text] = true
		}
	}
	for _, label := range labels {
		for _, s := range label.Sections {
			learn(s.Title)
			r.sectionNumbers[strings.Trim(pattern("title-number").FindString(s.Title), ". \t\n")] = true
			for i, unit := range s.Units {
				if unit.Kind == spl.Heading {
					learn(s.UnitText(i))
				}
			}
		}
	}
	return r
}

func (r *reader) read(text string, kind spl.UnitKind, in *spl.Section) ([]token, string) {
	what := reading{text, kind, in.Kind == spl.Highlight || topicCoded(in.TopLOINCCode).is(boxedWarning)}
	m, ok := r.known[what]
	if !ok {
		text = withoutNumbering(normalize(text), kind)
		if what.numbered {
			text = r.withoutSectionNumbers(text, kind)
		}
		m.tokens = r.scanPastReferences(text)
		m.key = keyOf(m.tokens)
		r.known[what] = m
	}
	return m.tokens, m.key
}

func withoutNumbering(text string, kind spl.UnitKind) string {
	marker := pattern("item-number").FindString(text)
	if (kind == titleKind || kind == spl.Heading) && marker == "" {
		marker = pattern("title-number").FindString(text)
		// In "2.5 mg tablets" the number is a strength. In "2 Doses a Day" it is a count, and in doubt it stays.
		if next := scan(text[len(marker):]); len(next) > 0 && (next[0].kind != word || pattern("unit").MatchString(next[0].text) &&
			(len(next[0].text) <= 3 || !strings.Contains(marker, "."))) {
			marker = ""
		}
	}
	text = text[len(marker):]
	if lower := strings.ToLower(text); strings.Contains(lower, "table") || strings.Contains(lower, "fig") {
		text = pattern("exhibit-number").ReplaceAllString(text, "$1 ")
	}
	return text
}

// withoutSectionNumbers drops "(5.1, 8.4)", unless it may be a value, as in "12 (5.1)".
func (r *reader) withoutSectionNumbers(text string, kind spl.UnitKind) string {
	for _, at := range slices.Backward(pattern("section-numbers").FindAllStringIndex(text, -1)) {
		before := strings.TrimRight(text[:at[0]], " %")
		afterNumber := before != "" && before[len(before)-1] >= '0' && before[len(before)-1] <= '9'
		exists := !slices.ContainsFunc(scan(text[at[0]:at[1]]), func(t token) bool {
			return t.kind == number && slices.ContainsFunc(strings.Split(t.text, ","), func(n string) bool { return !r.sectionNumbers[n] })
		})
		ends := strings.Trim(text[at[1]:], ". ") == ""
		if kind == spl.TableRow && exists && !afterNumber || kind != spl.TableRow && (exists || ends && !afterNumber) {
			text = text[:at[0]] + " " + text[at[1]:]
		}
	}
	return text
}

// scanPastReferences leaves out of a cross-reference only the names and numbers of sections. Any other word in it counts.
func (r *reader) scanPastReferences(text string) []token {
	if lower := strings.ToLower(text); !strings.Contains(lower, "see") && !strings.Contains(lower, "refer") {
		return scan(text)
	}
	var tokens []token
	done := 0
	for _, at := range pattern("reference").FindAllStringIndex(text, -1) {
		reference := text[at[0]:at[1]]
		if !r.isReference(reference) {
			continue
		}
		tokens = append(tokens, scan(text[done:at[0]])...)
		if rest := scan(reference); slices.ContainsFunc(rest, func(t token) bool { return !r.pointsOnly(t) }) {
			rest = scan(pattern("section-numbers").ReplaceAllString(reference, " "))
			tokens = append(tokens, slices.DeleteFunc(rest, func(t token) bool { return t.kind == word && r.pointsOnly(t) })...)
		}
		done = at[1]
	}
	return append(tokens, scan(text[done:])...)
}

func (r *reader) isReference(text string) bool {
	bracketed := text[0] == '(' || text[0] == '['
	return !pattern("directive").MatchString(text) && (bracketed || pattern("reference-target").MatchString(text))
}

func (r *reader) pointsOnly(t token) bool {
	return t.kind == number || t.text == "/" || r.headingWords[t.text] ||
		pattern("reference-word").MatchString(t.text) || pattern("reference-target").MatchString(t.text)
}

package redline

import (
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Header is the section id under which the document's title and labeler are compared. No label has that section.
const Header = "document-header"

const labelerLine = "Labeler: "

// titleKind marks the item that stands for a section's title.
const titleKind spl.UnitKind = "title"

// maxDepth is the level at which all deeper sections are compared, since each unit is read with every title above it.
const maxDepth = 32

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
	depth    int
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
	part    *part
	unit    int // or schemas.TitleUnit
	order   int // in version.items
	kind    spl.UnitKind
	text    string
	tokens  []token
	key     string // equal for texts that differ only editorially
	spelt   string // remembers letters
	topic   *topic
	group   *item // the heading row or run-in heading that it stands under
	link    *link
	imprint *bool  // remembers readsAsImprint, which its neighbours ask too
	trail   uint64 // see layTrails
}

func newVersion(label *spl.Label, r *reader) *version {
	v := &version{label: label}
	byID := map[string]*part{}
	for _, section := range sectionsOf(label) {
		p := &part{Section: section, order: len(v.parts), parent: byID[section.ParentID]}
		if p.parent != nil && p.parent.depth == maxDepth {
			p.parent = p.parent.parent
		}
		if p.parent != nil {
			p.depth = p.parent.depth + 1
		}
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
	header := &spl.Section{ID: Header, Kind: spl.ProductData, Path: "Title and labeler", Text: label.Title + "\n" + labelerLine + label.Labeler}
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

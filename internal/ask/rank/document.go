package rank

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/bm25"
	"github.com/labelwire/labelwire/internal/text/words"
)

// Ref names a unit of a label by the indexes of its section and of the unit in it.
type Ref struct {
	Section int `json:"s"`
	Unit    int `json:"u"`
}

func compareRefs(a, b Ref) int { return cmp.Or(a.Section-b.Section, a.Unit-b.Unit) }

// Document is one version of a label, indexed for search. It is read-only and safe for concurrent use.
type Document struct {
	Label  *spl.Label
	Chunks []chunk.Chunk

	units []unit
	// first holds the index in units of each section's first unit, and then their number.
	first []int
	// headings holds the stems of each section's path, and titles those of its own title.
	headings, titles [][]string
	// postings lists the units that hold each stem; spelled maps each word, as written, to its stem.
	postings map[string][]int
	spelled  map[string]string
	byWords  *bm25.Index
	products []product
	// kinds holds what each section is, by its codes or its titles.
	kinds   []kindSet
	special sync.Map
}

// layout lets unit embed an spl.Unit beside Ref.Unit.
type layout = spl.Unit

type unit struct {
	Ref
	*layout
	text  string
	stems []string
	// declared is what its section is by code or top-level title; kinds adds what any heading above it says.
	declared, kinds kindSet
}

// NewDocument indexes a label. Without chunks, it can be quoted and compared but not searched.
func NewDocument(label *spl.Label, chunks []chunk.Chunk) *Document {
	d := &Document{Label: label, Chunks: chunks, postings: map[string][]int{}, spelled: map[string]string{}}
	declared, titled := classify(label)
	for s := range label.Sections {
		d.addSection(s, declared[s], titled[s])
	}
	d.first = append(d.first, len(d.units))
	terms := make([][]string, len(chunks))
	for c, passage := range chunks {
		terms[c] = slices.Concat(d.headings[passage.Section], d.stems(passage.Text))
	}
	d.byWords = bm25.New(terms)
	return d
}

func (d *Document) addSection(s int, declared, titled kindSet) {
	section := &d.Label.Sections[s]
	d.first = append(d.first, len(d.units))
	d.kinds = append(d.kinds, declared|titled)
	d.headings = append(d.headings, d.stems(section.Path))
	d.titles = append(d.titles, d.stems(leaf(section.Path)))
	if section.Kind == spl.ProductData {
		// It is looked up by field, and never searched: most of its words are the parser's.
		d.products = append(d.products, readProducts(s, section)...)
		return
	}
	var underHeading kindSet
	for u := range section.Units {
		text := section.UnitText(u)
		if section.Units[u].Kind == spl.Heading {
			underHeading = kindsOfTitle(text)
		}
		next := unit{
			Ref: Ref{s, u}, layout: &section.Units[u], text: text, stems: d.stems(text),
			declared: declared, kinds: declared | titled | underHeading,
		}
		for _, stem := range next.stems {
			if list := d.postings[stem]; len(list) == 0 || list[len(list)-1] != len(d.units) {
				d.postings[stem] = append(list, len(d.units))
			}
		}
		d.units = append(d.units, next)
	}
}

// stems is used only while indexing: it records each spelling, and so stems a word just once.
func (d *Document) stems(text string) []string {
	out := splitWords(text)
	for i, word := range out {
		stem, ok := d.spelled[word]
		if !ok {
			stem = words.Stem(word)
			d.spelled[word] = stem
		}
		out[i] = stem
	}
	return out
}

func leaf(path string) string {
	parts := strings.Split(path, spl.PathSeparator)
	return parts[len(parts)-1]
}

func (d *Document) index(ref Ref) int { return d.first[ref.Section] + ref.Unit }

func (d *Document) at(ref Ref) *unit { return &d.units[d.index(ref)] }

func (d *Document) holds(ref Ref) bool {
	return ref.Section >= 0 && ref.Section < len(d.Label.Sections) &&
		ref.Unit >= 0 && ref.Unit < len(d.sectionUnits(ref.Section))
}

func (d *Document) section(u *unit) *spl.Section { return &d.Label.Sections[u.Section] }

func (d *Document) sectionUnits(s int) []unit { return d.units[d.first[s]:d.first[s+1]] }

// states reports whether a unit can be evidence in its own right, unlike a heading or a picture.
func (u *unit) states() bool {
	return u.Kind != spl.Heading && u.Kind != spl.Caption && u.Kind != spl.Image && len(u.stems) > 0
}

// in reports whether a form occurs in a run of stems. Unless it is exact, its words may come in any order and
// a little apart: "impaired renal function" holds "renal impairment".
func (f form) in(stems []string) bool {
	reach := len(f.stems) + 1 + f.slack
	for i, stem := range stems {
		if stem != f.stems[0] {
			continue
		}
		if f.exact {
			if slices.Equal(stems[i:min(len(stems), i+len(f.stems))], f.stems) {
				return true
			}
			continue
		}
		window := stems[max(0, i-reach):min(len(stems), i+reach+1)]
		if !slices.ContainsFunc(f.stems[1:], func(want string) bool { return !slices.Contains(window, want) }) {
			return true
		}
	}
	return false
}

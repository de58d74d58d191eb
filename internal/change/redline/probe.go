package redline

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Verdict says whether a label has taken up an edit.
type Verdict int

// Values of Verdict.
const (
	// Unknown is for a label without the part that the edit belongs to, such as Highlights or a Medication Guide.
	Unknown Verdict = iota
	Has
	Lacks
)

// Text is a label made ready for probes. It is not safe for concurrent use.
type Text struct {
	version *version
	wording *masker
	keys    []string // of version.items, without product names
	scopes  map[scope]*stretch
}

// scope is where an edit's words count. Labelers file a warning under different headings, but one in the text is not
// one in the box.
type scope struct {
	kind, name string
	narrow     bool
}

func scopeOf(it *item, narrow bool) scope {
	s := scope{it.part.Kind, it.topic.name, narrow}
	if !narrow && !it.topic.is(boxedWarning, contraindications, leaflet) {
		s.name = it.topic.category
	}
	return s
}

// stretch is the keys of a scope's items in a row.
type stretch struct {
	keys   string
	items  []*item
	starts []int
}

// NewText reads a label. Its text may also call its product by the names of the others, from which it was copied.
func NewText(label *spl.Label, others ...*spl.Label) *Text {
	r := newReader(label)
	r.lenient = true
	t := &Text{version: newVersion(label, r), wording: newMasker(label, r), scopes: map[scope]*stretch{}}
	for _, other := range others {
		t.wording.learnProducts(other)
	}
	for _, it := range t.version.items {
		t.keys = append(t.keys, t.wording.key(it.tokens))
	}
	return t
}

func (t *Text) within(s scope) *stretch {
	if t.scopes[s] == nil {
		var keys strings.Builder
		found := &stretch{}
		for _, it := range t.version.items {
			if key := t.keys[it.order]; key != "" && scopeOf(it, s.narrow) == s {
				found.items, found.starts = append(found.items, it), append(found.starts, keys.Len())
				keys.WriteString(key)
			}
		}
		found.keys, t.scopes[s] = keys.String(), found
	}
	return t.scopes[s]
}

// find returns the items that spell a key as whole sentences, however the labeler divides them, or nil.
func (t *Text) find(key string, s scope) []*item {
	in := t.within(s)
	for from := 0; ; {
		at := strings.Index(in.keys[from:], key)
		if at < 0 {
			return nil
		}
		start, end := from+at, from+at+len(key)
		first, last := sort.SearchInts(in.starts, start+1)-1, sort.SearchInts(in.starts, end)-1
		if t.breaksAt(in.items[first], start-in.starts[first]) && t.breaksAt(in.items[last], end-in.starts[last]) {
			return in.items[first : last+1]
		}
		from = start + 1
	}
}

var sentenceBreak = regexp.MustCompile(`[.:!?•][\])"”]*\s`)

// breaksAt reports whether a sentence or a run-in heading ends at an offset in an item's key.
func (t *Text) breaksAt(it *item, offset int) bool {
	if offset == 0 || offset == len(t.keys[it.order]) {
		return true
	}
	return slices.ContainsFunc(sentenceBreak.FindAllStringIndex(it.text, longestRun), func(at []int) bool {
		tokens, _ := t.wording.reader.read(it.text[:at[1]], it.kind, it.part.Section)
		return len(t.wording.key(tokens)) == offset
	})
}

// A Probe tells whether a label has taken up one edit.
type Probe struct {
	Section *schemas.SectionChange
	Edit    schemas.Edit

	old, new           string // keys
	oldScope, newScope scope
	words              features
}

// Probes returns one for each edit of substance that tells the two versions apart, in the change's order, and counts
// the edits that do not: those of product names or images, and those whose words the label has in the same part anyway.
func Probes(change schemas.Change, old, new *spl.Label) (probes []Probe, untold int) {
	was, is := NewText(old, new), NewText(new, old)
	wasItems, isItems := was.byRef(), is.byRef()
	for i := range change.Sections {
		for _, e := range change.Sections[i].Edits {
			if e.Severity < other.severity {
				continue
			}
			p, tells := probe(was, is, pick(wasItems, e.OldUnits), pick(isItems, e.NewUnits))
			if !tells {
				untold++
				continue
			}
			p.Section, p.Edit = &change.Sections[i], e
			probes = append(probes, p)
		}
	}
	return probes, untold
}

func (t *Text) byRef() map[schemas.UnitRef]*item {
	items := map[schemas.UnitRef]*item{}
	for _, it := range t.version.items {
		items[it.ref()] = it
	}
	return items
}

func pick(items map[schemas.UnitRef]*item, refs []schemas.UnitRef) (picked []*item) {
	for _, ref := range refs {
		if it := items[ref]; it != nil {
			picked = append(picked, it)
		}
	}
	return picked
}

// probe looks as widely as it can while still telling the two versions apart.
func probe(was, is *Text, old, new []*item) (p Probe, tells bool) {
	both := slices.Concat(new, old)
	if len(both) == 0 || both[0].kind == spl.Image || both[0].topic.is(majorChanges) {
		return p, false
	}
	p.words = wordsOf(both[0])
	for _, narrow := range []bool{false, true} {
		p.old, p.oldScope = was.side(old, narrow)
		p.new, p.newScope = is.side(new, narrow)
		if p.old+p.new != "" && p.Judge(is) == Has && p.Judge(was) != Has {
			return p, true
		}
	}
	return p, false
}

func (t *Text) side(items []*item, narrow bool) (key string, s scope) {
	for _, it := range items {
		key, s = key+t.keys[it.order], scopeOf(it, narrow)
	}
	return key, s
}

func (p Probe) scope() scope {
	if p.new == "" {
		return p.oldScope
	}
	return p.newScope
}

// Judge says whether a label has the edit's new words, or for a removal, is without the old ones.
func (p Probe) Judge(t *Text) Verdict {
	if s := p.scope(); t.within(s).keys == "" && (s.name == leaflet || s.kind == spl.Highlight && !t.version.highlights) {
		return Unknown
	}
	// Where the edit only took sentences away, the old words hold the new ones.
	if p.old != "" && p.old != p.new && strings.Contains(p.old, p.new) && t.find(p.old, p.oldScope) != nil {
		return Lacks
	}
	if p.new != "" && t.find(p.new, p.newScope) == nil {
		return Lacks
	}
	return Has
}

// Nearest returns the label's own words for the edit, or failing those its most similar unit, with their section's path.
// Both are empty if nothing comes near.
func (p Probe) Nearest(t *Text) (words, path string) {
	var found []*item
	if p.new != "" && p.Judge(t) == Has {
		found = t.find(p.new, p.newScope)
	} else if p.old != "" {
		found = t.find(p.old, p.oldScope)
	}
	if found == nil {
		best := 0.5
		for _, it := range t.within(p.scope()).items {
			if overlap := p.words.overlap(wordsOf(it)); overlap > best {
				best, found = overlap, []*item{it}
			}
		}
	}
	if found == nil {
		return "", ""
	}
	return textOf(found), found[0].part.Path
}

package redline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// sameHome reports whether a unit means under b's topic what it meant under a's.
func sameHome(a, b *item, converted bool) bool {
	from, to := a.topic, b.topic
	switch {
	case from.name == to.name:
		return true
	case from.is(boxedWarning, contraindications) || to.is(boxedWarning, contraindications):
		return false
	case a.part.top().twin == b.part.top() && (from.grade == to.grade || a.part.top().topic.name == b.part.top().topic.name && from.category == to.category):
		return true // only a code changed
	case converted:
		// The Highlights format has no Precautions, and gives dosage forms a section of their own.
		return from.is(precautions) && (to.isSafety() || to.is("nonclinical toxicology")) ||
			from.is(howSupplied) && to.is("dosage forms") || from.severity <= other.severity && to.severity <= other.severity
	}
	return from.severity <= other.severity && to.severity <= other.severity
}

// context returns what a unit cannot be read without: the titles above it, lead-ins, table headers and footnotes.
func (it *item) context() []*item {
	var context []*item
	if it.unit >= 0 {
		for _, need := range it.part.Units[it.unit].Needs {
			context = append(context, it.part.unitItem(need))
		}
	}
	if it.group != nil {
		context = append(context, it.group)
	}
	for p := it.part; p != nil; p = p.parent {
		if p.title != nil && p.title != it && !p.titleOnlyNamesTopic() {
			context = append(context, p.title)
		}
	}
	return context
}

// longestLeadIn keeps a change's size in step with the label's, since each unit of a list or table repeats its lead-ins.
const longestLeadIn = 600

// leadIns returns the texts above a unit, in its section, that it cannot be read without.
func (it *item) leadIns() (texts []string) {
	if it.unit < 0 {
		return nil
	}
	for _, need := range it.part.Units[it.unit].Needs {
		if above := it.part.unitItem(need); need < it.unit && above.kind != spl.Footnote {
			texts = append(texts, clipTo(above.text, longestLeadIn))
		}
	}
	return texts
}

// titleOnlyNamesTopic holds for a title such as "6 ADVERSE REACTIONS", which sameHome accounts for, or "General".
func (p *part) titleOnlyNamesTopic() bool {
	if p.title == nil {
		return false
	}
	return pattern("neutral-title").MatchString(p.titleKey) || p.title.namesTopic()
}

// namesTopic holds for the standard name of a prescription label's main section.
func (it *item) namesTopic() bool {
	if len(it.key) > 40 {
		return false
	}
	named := topicTitled(it.key)
	return named.name == it.part.top().topic.name && named.standard && !strings.Contains(it.text, ":")
}

// shift says how a unit that kept its words changed its meaning by moving, or returns "".
func (c *comparison) shift(l *link) string {
	a, b := l.old[len(l.old)-1], l.new[len(l.new)-1]
	if a.key == "" && b.key == "" && a.kind != spl.Image || len(l.old) == 1 && a.isBanner() && b.isBanner() {
		return ""
	}
	if !sameHome(a, b, c.converted) {
		return fmt.Sprintf("moved from %s to %s", a.topic.name, b.topic.name)
	}
	if a.topic.grade == packaging && b.topic.grade == packaging {
		return "" // the lines of a carton have no order to speak of
	}
	if gained := lost(b, a, l); gained != nil {
		return fmt.Sprintf("now stands under %q", clip(gained.text))
	}
	if gone := lost(a, b, l); gone != nil {
		return fmt.Sprintf("no longer stands under %q", clip(gone.text))
	}
	a, b = l.old[0], l.new[0]
	if l.moved && b.topic.is("dosage", "instructions for use", "overdosage", leaflet) && isStep(a) && isStep(b) {
		return "a numbered step changed place"
	}
	if pattern("anaphor").MatchString(b.text) && a.unit > 0 && b.unit > 0 {
		was, is := c.old.items[a.order-1], c.new.items[b.order-1]
		if was.link != is.link && was.link != nil && is.link != nil && was.key != is.key {
			return "refers back to another sentence"
		}
	}
	return ""
}

func isStep(it *item) bool {
	return it.kind == spl.ListItem && pattern("item-number").MatchString(it.text)
}

// lost returns a piece of a's context that the other version still has, but not over b. A piece that was itself added,
// removed or reworded is an edit of its own, and does not make one of every unit beneath it.
func lost(a, b *item, l *link) *item {
	var others []*item
	for _, piece := range a.context() {
		if piece.link == nil || piece.link == l || piece.key == "" {
			continue
		}
		if others == nil {
			others = append(b.context(), b)
		}
		if !slices.ContainsFunc(others, func(o *item) bool { return o.link == piece.link || o.key == piece.key }) && !staysAbove(piece, a, b) {
			return piece
		}
	}
	return nil
}

// staysAbove tells a change of markup from a move. A heading that loses its bold type, or a subsection that is nested
// differently, may no longer be known as context; but it still comes first, and either both kept their places or the same
// text lies in between.
func staysAbove(piece, a, b *item) bool {
	twins := piece.link.old
	if slices.Contains(twins, piece) {
		twins = piece.link.new
	}
	twin := twins[0]
	if piece.kind == spl.Footnote {
		// A note that is marked up differently is still called by the same marks.
		marks := pattern("note-mark")
		return slices.Equal(marks.FindAllString(a.text, -1), marks.FindAllString(b.text, -1)) &&
			marks.FindString(piece.text) == marks.FindString(twin.text) && twin.part == b.part && twin.order > b.order
	}
	inPlace := !a.link.moved && !piece.link.moved && piece.part == a.part
	return piece.order < a.order && twin.order < b.order && (inPlace || a.trail-piece.trail == b.trail-twin.trail)
}

// layTrails gives each item the sum of a random number for each link up to it. Two stretches then hold the same links
// if their sums are equal, which takes one subtraction to learn.
func layTrails(versions ...*version) {
	marks := map[*link]uint64{}
	random := rand.NewPCG(1, 1)
	for _, v := range versions {
		var trail uint64
		var last *link
		for _, it := range v.items {
			if l := it.link; l != nil && l != last && it.key != "" {
				if marks[l] == 0 {
					marks[l] = random.Uint64()
				}
				trail, last = trail+marks[l], l
			}
			it.trail = trail
		}
	}
}

func clip(text string) string { return clipTo(text, 60) }

func clipTo(text string, runes int) string {
	for at := range text {
		if runes--; runes < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

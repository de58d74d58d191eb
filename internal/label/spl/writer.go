package spl

import (
	"slices"
	"strings"
)

const (
	// maxItem is the longest list item, in bytes, that stays one unit when it has several sentences.
	maxItem = 240
	// maxHeadings is how many nested headings a unit needs.
	maxHeadings = 3
	// maxNeeds bounds what one unit needs, so that units stay linear in the text.
	maxNeeds = 32
)

// writer builds the text and the units of one section.
type writer struct {
	*renderer
	text  strings.Builder
	units []Unit
	block int
	// parted is true when the next line starts a block.
	parted bool
	// marker is the bullet or number that the next unit starts with.
	marker string
	noteLinks
}

// scope is what the units in a list item or a layout table inherit.
type scope struct {
	needs  []int
	indent string
	inItem bool
}

func (w *writer) newBlock() { w.parted = true }

func (w *writer) newLine(indent string) {
	if w.text.Len() > 0 {
		w.text.WriteByte('\n')
		if w.parted {
			w.text.WriteByte('\n')
			w.block++
		}
	}
	w.parted = false
	w.text.WriteString(indent)
}

// unit writes text as a unit and returns its index.
func (w *writer) unit(kind UnitKind, text string, needs []int) int {
	start := w.text.Len()
	w.text.WriteString(w.marker)
	w.text.WriteString(text)
	w.marker = ""
	w.units = append(w.units, Unit{Kind: kind, Start: start, End: w.text.Len(), Block: w.block, Needs: needs})
	if kind != Image {
		w.noticeMarks(len(w.units)-1, text)
	}
	return len(w.units) - 1
}

func (w *writer) unitText(i int) string { return w.text.String()[w.units[i].Start:w.units[i].End] }

// finish hands the text, the units and the images to a section.
func (w *writer) finish(s *Section) {
	w.inheritNeeds()
	if w.ownContext {
		w.dropOtherTitles()
	}
	w.linkNotes()
	s.Text, s.Units, s.Images = w.text.String(), w.units, w.images
	w.images = nil
}

// inheritNeeds gives each unit what the earlier units that it needs need in turn.
func (w *writer) inheritNeeds() {
	for i := range w.units {
		u := &w.units[i]
		for _, need := range u.Needs {
			for _, further := range w.units[need].Needs {
				// A full list keeps its latest, so join would drop an earlier one again.
				if full := len(u.Needs) == maxNeeds; (!full || further > u.Needs[0]) && !slices.Contains(u.Needs, further) {
					u.Needs = join(u.Needs, further)
				}
			}
		}
	}
}

// join returns the needs of a followed by more. It never writes to either, because units share them.
func join(a []int, more ...int) []int {
	if len(more) == 0 {
		return a
	}
	all := slices.Concat(a, more)
	slices.Sort(all)
	all = slices.Compact(all)
	return all[max(0, len(all)-maxNeeds):]
}

package spl

import (
	"slices"
	"strings"
	"unicode"
)

// The markup seldom says where a heading, a caption or a lead-in stops applying. This file finds those ends.
// All of it is under rules.ownContext, and none of it changes the text or where units start.

var (
	adultWords = wordList("adult")
	childWords = wordList("child")
)

// isFigureTitle recognizes "Figure 2: Survival", but not "Figure 2 shows".
func isFigureTitle(text string) bool {
	word, rest, _ := strings.Cut(text, " ")
	return (strings.EqualFold(word, "figure") || strings.EqualFold(word, "fig.")) && isTableTitle("Table "+rest)
}

// isTitle reports whether a unit is the numbered title of a table or a figure.
func (w *writer) isTitle(unit int) bool {
	if kind := w.units[unit].Kind; kind == TableRow || kind == Footnote {
		return false
	}
	text := TrimMarker(strings.TrimPrefix(w.unitText(unit), "| "))
	return isTableTitle(text) || isFigureTitle(text)
}

// dropOtherTitles leaves each unit only the last numbered title above it, and that title's second lines.
func (w *writer) dropOtherTitles() {
	titles := make([]bool, len(w.units))
	for i := range w.units {
		titles[i] = w.isTitle(i)
		u, last := &w.units[i], -1
		for _, n := range append(slices.Clip(u.Needs), i) {
			if n <= i && titles[n] {
				last = n
			}
		}
		other := func(n int) bool { return n < last && titles[n] }
		if slices.ContainsFunc(u.Needs, other) {
			u.Needs = slices.DeleteFunc(slices.Clone(u.Needs), func(n int) bool {
				return other(n) || n < last && slices.ContainsFunc(w.units[n].Needs, other)
			})
		}
	}
}

// awaitsTable reports whether the lead is a table's title, under which nothing stands yet.
func (f *flow) awaitsTable() bool {
	return len(f.lead) > 0 && len(f.lead) < maxHeadings && f.led == 0 && f.lead[len(f.lead)-1] == len(f.units)-1 && isTableTitle(f.unitText(f.lead[0]))
}

// writeFigureTitle writes a title that speaks for its picture, and is no heading for the text that follows.
func (f *flow) writeFigureTitle(kind UnitKind, text string, next *block) {
	unit := f.unit(kind, text, f.base)
	f.lead, f.led = nil, 0
	below := unit > 0 && f.units[unit-1].Kind == Image
	if next != nil && (next.kind == Image || !below) {
		f.lead = []int{unit}
	}
}

// endFigure ends the reach of a figure's title at its picture, unless more of the figure follows.
func (f *flow) endFigure(next *block) {
	if len(f.lead) > 0 && isFigureTitle(f.unitText(f.lead[0])) && (next == nil || next.kind != Image) {
		f.lead = nil
	}
}

// tableLead returns what introduces a table: the lead, and a last list item that announces the table.
func (f *flow) tableLead() []int {
	last := len(f.units) - 1
	if !f.ownContext || !f.listed || last < 0 || f.units[last].Kind != ListItem {
		return f.lead
	}
	if text := f.unitText(last); lastRune(text) == ':' || isTableTitle(TrimMarker(text)) {
		f.subLead = nil
		return join(f.lead, last)
	}
	return f.lead
}

// agesOf tells whether a heading names adults (1), children (-1), or both or neither (0).
func agesOf(text string) (ages int) {
	if hasWord(text, adultWords) {
		ages++
	}
	if hasWord(text, childWords) {
		ages--
	}
	return ages
}

// closeOtherAges ends a heading for adults at one for children, and the reverse, however the two are set.
func (f *flow) closeOtherAges(text string) {
	ages := agesOf(text)
	if !f.ownContext || ages == 0 {
		return
	}
	if i := slices.IndexFunc(f.headings, func(h heading) bool { return h.ages == -ages }); i >= 0 {
		f.setHeadings(f.headings[:i])
	}
}

// bareRunIn returns the heading at the start of a line that only its type sets off, or "". It stays in its sentence.
func bareRunIn(l *line) string {
	end := l.emphasized
	if end < 4 || end > maxHeading || l.allEmphasized() || end+2 >= len(l.text) || l.text[end] != ' ' {
		return ""
	}
	head, rest := l.text[:end], l.text[end+1:]
	if !unicode.IsUpper(firstRune(rest)) || isTitleCase(rest) || isCapitals(head) || hasWord(head, verbs) || hasWord(head, asideWords) {
		return ""
	}
	// In bold, one word or a short sentence is more often stressed than a heading.
	quiet := l.style&bold == 0
	if isTitleCase(head) && !dangles(head) && (quiet || wordCount(head) > 1) || quiet && closed(head) && wordCount(head) <= 6 {
		return head
	}
	return ""
}

// closeForBareRunIn closes the headings that a bare run-in replaces, and returns it in the rank of its like.
func (f *flow) closeForBareRunIn(head string, s style) heading {
	f.closeOtherAges(head)
	h := heading{style: s, runIn: true, ages: agesOf(head)}
	like := func(open heading) bool { return open.style == s }
	if slices.ContainsFunc(f.headings, like) && !slices.ContainsFunc(f.headings, func(open heading) bool { return like(open) && open.runIn }) {
		h.runIn = false
	}
	keep := f.ancestors(h)
	f.setHeadings(f.headings[max(0, keep-maxHeadings+1):keep])
	return h
}

// endLead ends a lead-in, and the last entry that it introduced, where a whole sentence starts another list.
func (f *flow) endLead(l *line) {
	if len(f.lead) == 0 || f.led == 0 || lastRune(l.text) != ':' || startsLower(l.text) || wordCount(l.text) <= 8 || runIn(l) > 0 {
		return
	}
	lead := f.lead[len(f.lead)-1]
	f.closeInnermost(func(h heading) bool { return h.runIn && h.unit > lead && h.unit == len(f.units)-2 })
	f.lead = nil
}

// leadsItems reports whether a list item introduces the items after it.
func (w *writer) leadsItems(unit int) bool {
	text := w.unitText(unit)
	if !w.ownContext {
		return lastRune(text) == ':'
	}
	return lastRune(withoutReference(text)) == ':'
}

// withoutReference drops the section numbers that end a line of the Highlights, as in "Adults: (2.1)".
func withoutReference(text string) string {
	if open := strings.LastIndexByte(text, '('); open > 0 && lastRune(text) == ')' && isBareNumber(text[open:]) {
		return strings.TrimSpace(text[:open])
	}
	return text
}

// replaceSubLead frees an item that introduces others from the last that did so, as "• Children:" from "• Adults:".
// The item's units are those from first on. Directly under that one, or in lower case, it is a part of it instead.
func (f *flow) replaceSubLead(first int) {
	if !f.ownContext || len(f.subLead) == 0 || f.subLead[0] >= first-1 || startsLower(TrimMarker(f.unitText(first))) {
		return
	}
	earlier := f.subLead[0]
	for i := first; i < len(f.units); i++ {
		if u := &f.units[i]; slices.Contains(u.Needs, earlier) {
			u.Needs = slices.DeleteFunc(slices.Clone(u.Needs), func(n int) bool { return n == earlier })
		}
	}
}

// leavesSubLead reports whether an item is the sibling of the one that introduced those before it: it returns to that
// one's typed bullet after others, or it is for children where that one is for adults, or the reverse.
func (f *flow) leavesSubLead(marker, text string) bool {
	if !f.ownContext || len(f.subLead) == 0 {
		return false
	}
	lead := f.subLead[0]
	if name := TrimMarker(f.unitText(lead)); namesPopulation(name) && namesPopulation(text) {
		head, _, _ := strings.Cut(text, ":")
		if agesOf(name)*agesOf(head) < 0 {
			return true
		}
	}
	if marker == "" || lead == len(f.units)-1 {
		return false
	}
	own, _ := typedMarker(f.unitText(lead))
	under, _ := typedMarker(f.unitText(lead + 1))
	return own == marker && under != "" && under != marker
}

// liftHeading opens a heading that was typed at the end of the item just written, if it is set like an open one.
func (f *flow) liftHeading(blocks []block) bool {
	if !f.ownContext || len(blocks) < 2 {
		return false
	}
	b, unit := &blocks[len(blocks)-1], len(f.units)-1
	if !b.isLine() || b.text != f.unitText(unit) || !b.allEmphasized() || !isTitleCase(b.text) || closed(b.text) || !isHeading(&b.line, b) {
		return false
	}
	like := slices.IndexFunc(f.headings, func(h heading) bool { return h.style == b.style && !h.runIn })
	if like < 0 {
		return false
	}
	f.setHeadings(f.headings[:like])
	f.units[unit].Kind, f.units[unit].Needs = Heading, f.base
	f.setHeadings(append(f.headings, heading{unit: unit, style: b.style, ages: agesOf(b.text)}))
	f.lead, f.outerLead, f.subLead = nil, nil, nil
	return true
}

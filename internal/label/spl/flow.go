package spl

import (
	"slices"
	"strings"
)

var (
	asideWords   = wordList("aside")
	pointerWords = wordList("pointer")
)

// flow writes a run of blocks, keeping track of the headings and the lead-in that each stands under.
func (w *writer) flow(blocks []block, sc scope) {
	f := flow{writer: w, scope: sc, base: sc.needs}
	blocks = tidy(blocks)
	routes := lastRoute(blocks)
	for i := range blocks {
		b := &blocks[i]
		f.routeFollows = i < routes
		var next *block
		if i+1 < len(blocks) {
			next = &blocks[i+1]
		}
		switch {
		case b.table != nil:
			f.flushMarker()
			w.writeTable(b.table, scope{needs: join(f.base, f.tableLead()...), indent: sc.indent})
			f.lead, f.listed = nil, false
		case b.list != nil:
			f.flushMarker()
			f.writeList(b.list)
		default:
			f.writeLine(&b.line, next)
		}
		if !sc.inItem && (next == nil || next.opens || !next.isLine()) {
			w.writeNotes()
		}
	}
}

type flow struct {
	*writer
	scope
	headings     []heading
	routeFollows bool
	// base is what every unit here needs: the scope's needs and the open headings.
	base []int
	// lead holds the units that introduce what comes next; led counts the lines that they have introduced.
	lead []int
	led  int
	// outerLead is the start of a sentence that several lower-case lead-ins go on from.
	outerLead []int
	// listed is true after a list item; subLead is a typed item that introduces the items after it.
	listed  bool
	subLead []int
}

// flushMarker writes the marker of an item that has no text of its own.
func (f *flow) flushMarker() {
	if marker := strings.TrimSpace(f.marker); marker != "" {
		f.marker = ""
		if marker+" " != bullet {
			f.newLine(strings.TrimPrefix(f.indent, "  "))
			f.lead = []int{f.unit(ListItem, marker, f.base)}
		}
	}
}

func (f *flow) writeList(items []item) {
	if !f.inItem && !f.listed {
		f.newBlock()
	}
	needs := join(f.base, f.lead...)
	// Labelers often close a list and open another where they mean to nest one.
	inner := scope{needs: join(needs, f.subLead...), indent: f.indent, inItem: true}
	if len(f.indent) < 2*f.nesting {
		inner.indent += "  "
	}
	for _, it := range items {
		first := len(f.units)
		if len(it.blocks) > 0 && f.leavesSubLead("", it.blocks[0].text) {
			inner.needs, f.subLead = needs, nil
		}
		f.marker = it.marker
		f.flow(it.blocks, inner)
		(&flow{writer: f.writer, scope: inner, base: inner.needs}).flushMarker()
		if last := len(f.units) - 1; last > first && f.liftHeading(it.blocks) {
			needs, inner.needs = f.base, f.base
		} else if last >= first && f.leadsItems(last) {
			f.replaceSubLead(first)
			inner.needs, f.subLead = join(needs, last), []int{last}
		}
	}
	if last := len(f.units) - 1; len(f.subLead) > 0 && f.subLead[0] != last {
		f.subLead = nil
	}
	f.listed, f.led = true, f.led+1
}

func (f *flow) writeLine(l *line, next *block) {
	f.due = append(f.due, l.notes...)
	if l.kind == "" && f.marker == "" && f.isNote(l.text, false) {
		f.writeNote(l.text, false)
		return
	}
	typed, size := typedMarker(l.text)
	isHead := l.kind == "" && next != nil && !isBullet(typed) && (!f.inItem || l.allEmphasized()) && isHeading(l, next)
	if isHead || f.marker != "" || l.kind != "" {
		typed = ""
	}
	f.startLine(l, typed != "")
	switch {
	case l.kind == Image:
		if f.unit(Image, l.text, join(f.base, f.lead...)); f.ownContext {
			f.endFigure(next)
		}
	case f.ownContext && l.kind == Caption && isFigureTitle(l.text):
		f.writeFigureTitle(Caption, l.text, next)
	case f.ownContext && isHead && isFigureTitle(l.text):
		f.writeFigureTitle(Heading, l.text, next)
	case l.kind == Caption, next != nil && isTableTitle(l.text):
		f.lead, f.led = []int{f.unit(Caption, l.text, f.base)}, 0
	case isHead && next.table != nil && len(f.lead) > 0 && f.units[f.lead[0]].Kind == Caption:
		f.lead = join(f.lead, f.unit(Caption, l.text, f.base))
	case isHead && f.ownContext && f.awaitsTable():
		f.lead = join(f.lead, f.unit(Heading, l.text, join(f.base, f.lead...)))
	case isHead:
		end := lastRune(l.text)
		f.openHeading(l.text, heading{style: l.style, brief: end != '?' && hasWord(l.text, verbs) || end == ':' && l.style == 0 && !namesPopulation(l.text)})
	default:
		if typed != "" {
			f.marker = typed
			l.cut(size)
			if f.leavesSubLead(typed, l.text) {
				f.subLead = nil
			}
		}
		f.writeProse(l, next, typed != "")
	}
	f.listed = typed != ""
}

func (f *flow) startLine(l *line, typed bool) {
	if !f.inItem && (typed != f.listed || l.opens && !typed) {
		f.newBlock()
	}
	if f.marker != "" {
		f.newLine(strings.TrimPrefix(f.indent, "  "))
	} else {
		f.newLine(f.indent)
	}
}

// writeProse writes a line as sentences, or as a list item.
func (f *flow) writeProse(l *line, next *block, typed bool) {
	isItem := typed || f.inItem
	if !typed {
		f.subLead = nil
		f.closeInnermost(func(h heading) bool { return h.brief && f.listed })
	}
	var bare *heading
	if f.ownContext && !isItem {
		f.endLead(l)
		if head := bareRunIn(l); head != "" && runIn(l) == 0 {
			bare = new(f.closeForBareRunIn(head, l.style))
		}
	}
	// A lead-in covers the line after it, and then only lines that look like items.
	if !typed && (f.listed || f.led > 0 && closed(l.text) && !startsLower(l.text) && runIn(l) == 0) {
		f.lead = nil
	}
	if !typed && lastRune(l.text) == ':' {
		if !startsLower(l.text) {
			f.outerLead = nil
		} else if f.outerLead != nil {
			f.lead = f.outerLead
		}
	}
	f.led++
	first := len(f.units)
	text, kind, whole := l.text, Sentence, isItem && len(l.text) <= maxItem
	if isItem {
		kind = ListItem
	}
	own := join(f.lead, f.subLead...)
	if end := runIn(l); end > 0 && !whole {
		head := text[:end]
		if l.emphasized > 0 && !typed && (wordCount(head) > 2 || !hasWord(head, asideWords)) {
			f.openHeading(head, heading{style: l.style, runIn: true})
		} else {
			if !isItem {
				f.closeOtherAges(head)
			}
			// A plain run-in heading is probably the sibling of an emphasized one before it.
			f.closeInnermost(func(h heading) bool { return h.runIn && !typed && !hasWord(head, asideWords) })
			own = join(own, f.unit(Heading, head, join(f.base, own...)))
		}
		f.text.WriteByte(text[end])
		text = text[end+1:]
	}
	needs, spans := join(f.base, own...), []span{{0, len(text)}}
	if !whole {
		spans = sentences(text)
	}
	for i, s := range spans {
		if i > 0 {
			f.text.WriteString(text[spans[i-1].end:s.start])
		}
		// The rest of an item is about what its start names.
		starts := f.marker != ""
		if unit := f.unit(kind, text[s.start:s.end], needs); starts && s.end-s.start <= maxItem {
			if needs = join(needs, unit); f.inItem && !typed {
				f.needs = join(f.needs, unit)
				f.base = join(f.base, unit)
			}
		} else if bare != nil && i == 0 {
			bare.unit, needs = unit, join(needs, unit)
			f.setHeadings(append(f.headings, *bare))
		}
	}
	if typed && f.leadsItems(len(f.units)-1) {
		f.replaceSubLead(first)
	}
	f.noteLead(own, next, typed)
}

// noteLead decides whether the unit just written introduces what follows.
func (f *flow) noteLead(own []int, next *block, typed bool) {
	if next == nil {
		return
	}
	last := len(f.units) - 1
	text := f.unitText(last)
	colon := lastRune(strings.TrimRight(text, noteSymbols)) == ':' || f.leadsItems(last)
	if typed {
		if colon {
			f.subLead = []int{last}
		}
		return
	}
	marker, _ := typedMarker(next.text)
	listFollows := next.list != nil || marker != ""
	structured := listFollows || next.table != nil || isTableTitle(next.text)
	switch {
	case colon, listFollows && f.inItem, structured && !closed(text), listFollows && startsLower(firstItem(next)),
		(listFollows || next.table != nil && len(next.table.caption) == 0) && hasWord(text, pointerWords),
		!closed(text) && startsLower(next.text) && len(f.lead) == 0:
		// The lead-in brings along the run-in heading of its own paragraph.
		f.lead, f.led = join(slices.DeleteFunc(slices.Clone(own), func(i int) bool { return f.units[i].Block != f.block || f.units[i].Kind != Heading }), last), 0
		if colon && !startsLower(text) {
			f.outerLead = f.lead
		}
	case structured && f.led > 1:
		f.lead = nil
	}
}

// firstItem returns the text that a list starts with.
func firstItem(b *block) string {
	if len(b.list) > 0 && len(b.list[0].blocks) > 0 {
		return b.list[0].blocks[0].text
	}
	_, size := typedMarker(b.text)
	return b.text[size:]
}

package spl

import (
	"slices"
	"strings"
)

// A table shows that one row is part of another by indenting it, by leaving its first cells empty, or by bold type.

const (
	// indentStep is the least indentation, in spaces, that is meant. One stray space is common.
	indentStep = 2
	// columnDepth is the depth of one empty cell, which is more than any indentation.
	columnDepth = 1000
	// maxParents is how many rows and sub-headers a row may stand under.
	maxParents = 6
)

var totalWords = wordList("total")

// bodyLine is a unit in the body of a table, with the look of its first cell that has text.
type bodyLine struct {
	unit  int
	name  string
	depth int
	style style
	// group is true for a sub-header, and header for a row that heads the columns anew.
	group, header bool
}

// lookOf describes line n of a row, where n is above 0 only in a row that was unstacked.
func lookOf(r *row, n int) bodyLine {
	column := slices.IndexFunc(r.slots, func(c *cell) bool { return c != nil && c.text != "" })
	if column < 0 {
		return bodyLine{depth: columnDepth}
	}
	c := r.slots[column]
	first := &c.blocks[min(n, len(c.blocks)-1)]
	l := bodyLine{name: first.text, depth: column * columnDepth}
	if !c.aligned {
		l.depth += min(first.inset, columnDepth/2)
	}
	if marker, _ := typedMarker(first.text); isBullet(marker) || first.list != nil || isDashed(first.text) {
		l.depth += indentStep
	} else if c.hasStructure() {
		l.name = "" // it holds its own parts
	}
	if first.allEmphasized() {
		l.style = first.style
	}
	return l
}

// isDashed recognizes "-Fatal" and "— Fatal", but not a negative number.
func isDashed(text string) bool {
	rest := strings.TrimLeft(text, "-–—")
	return rest != text && (hasLetter(string(firstRune(rest))) || strings.HasPrefix(rest, " ") && hasLetter(rest))
}

// continues recognizes a row such as "(95% CI)", which goes on from the one above and has no parts of its own.
func (l bodyLine) continues() bool {
	return strings.HasPrefix(l.name, "(") && strings.IndexByte(l.name, ')') == len(l.name)-1
}

// parent is a line that later ones may stand under.
type parent struct {
	bodyLine
	// floor is the least depth of its members. The first of them settles it.
	floor   int
	settled bool
	// nests is true for a sub-header with another directly under it.
	nests bool
}

// nestRows gives each line of a table's body the needs of the table, and the rows and sub-headers that it stands under.
func (w *writer) nestRows(lines []bodyLine, needs []int) {
	// Bold type marks parents only in a table that starts with one. Elsewhere it stresses a result.
	boldParents := len(lines) > 0 && lines[0].style&bold != 0 && !lines[0].group && !lines[0].header
	var open []parent
	var header []int
	for n, l := range lines {
		// A header that is repeated may take two lines, as "In females" above "(N=737)".
		l.header = l.header || n+1 < len(lines) && lines[n+1].header && !l.group && l.depth >= columnDepth && hasLetter(l.name) && !hasDigit(l.name)
		for len(open) > 0 && !open[len(open)-1].holds(l, boldParents) {
			open = open[:len(open)-1]
		}
		own := needs
		for i := range open {
			open[i].admit(l)
			own = join(own, open[i].unit)
		}
		switch {
		case l.header && n > 0 && !lines[n-1].header && slices.Contains(header, l.unit-1):
			header = join(header, l.unit)
		case l.header:
			header = []int{l.unit}
		case !l.group:
			own = join(own, header...)
		}
		w.units[l.unit].Needs = own
		if !l.header && (l.group || !l.continues()) {
			open = append(open[max(0, len(open)-maxParents+1):], parent{bodyLine: l})
		}
	}
}

func (p *parent) holds(l bodyLine, boldParents bool) bool {
	indented, adjacent := l.depth >= p.depth+indentStep, l.unit == p.unit+1
	switch {
	case l.header:
		return p.group && (adjacent || p.nests)
	case p.group && l.group:
		return adjacent || indented && (p.nests || p.floor > p.depth || p.style != l.style) || p.nests && p.style > l.style && l.depth >= p.floor
	case p.group:
		return l.depth >= p.floor
	case l.continues() && !l.group && adjacent:
		return true
	case l.depth/columnDepth > p.depth/columnDepth:
		// An empty cell means "as above".
		return p.depth < columnDepth || hasLetter(p.name)
	case indented:
		// Figures are padded to line up.
		return hasLetter(p.name) && !(isDigit(firstRune(p.name)) && isDigit(firstRune(l.name))) && (!l.group || l.style&^p.style&bold == 0)
	}
	return boldParents && p.style&bold != 0 && l.style&bold == 0 && l.depth >= p.floor && l.depth > p.depth-indentStep && !hasWord(p.name, totalWords)
}

// admit notes how the first member is set. Where it is indented, a row that is not has left the group.
func (p *parent) admit(l bodyLine) {
	p.nests = p.nests || l.group && l.unit == p.unit+1
	if p.group && p.settled && !l.header {
		// Members are not all indented alike.
		p.floor = min(p.floor, l.depth-indentStep+1)
	}
	if p.settled || l.header || l.depth >= columnDepth {
		return
	}
	switch p.settled = true; {
	case l.depth >= p.depth+indentStep:
		p.floor = p.depth + 1
	case l.depth >= p.depth:
		p.floor = p.depth - indentStep + 1
	}
}

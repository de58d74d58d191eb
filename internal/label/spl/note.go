package spl

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A footnote element gets a mark in the text and is written after its paragraph, list or table. From there on it is
// treated like a note that the labeler typed: a unit needs the next note that starts with a mark that the unit holds.

const noteSymbols = "*†‡§¶#"

// footnote puts a note's mark in the line. The marks come in the order in which DailyMed shows them.
func (s *scanner) footnote(n *node) {
	if n == nil || n.Data != "footnote" {
		return
	}
	mark := s.marks[n]
	if mark == "" {
		symbols, count := []rune(noteSymbols), len(s.marks)
		if mark = "^(n" + strconv.Itoa(count+1) + ")"; count < 3*len(symbols) {
			mark = strings.Repeat(string(symbols[count%len(symbols)]), 1+count/len(symbols))
		}
		if s.marks == nil {
			s.marks = map[*node]string{}
		}
		s.marks[n] = mark
	}
	s.line.notes = append(s.line.notes, note{mark, n})
	if s.gap = noGap; s.last() == firstRune(mark) {
		mark = "," + mark
	}
	s.putMark(mark, false)
	if isAlnum(firstRune(textAfter(n))) {
		s.gap = space
	}
}

// noteLinks is a writer's record of marks and notes.
type noteLinks struct {
	// due holds the footnote elements that have been marked but not yet written.
	due []note
	// waiting holds, for each mark, the units that carry it and have not met its note; latest holds its first note under the last table.
	waiting map[string][]int
	latest  map[string]int
	// answered holds the units that the latest note of each mark was given to.
	answered map[string][]int
	links    map[int][]int
}

func newNoteLinks(due []note) noteLinks {
	return noteLinks{due: due, waiting: map[string][]int{}, latest: map[string]int{}, answered: map[string][]int{}, links: map[int][]int{}}
}

// writeNotes writes the footnote elements that are due.
func (w *writer) writeNotes() {
	if len(w.due) == 0 {
		return
	}
	written := map[note]bool{}
	for i := 0; i < len(w.due); i++ {
		n := w.due[i]
		if written[n] {
			continue
		}
		written[n] = true
		text, repeated := w.noteTexts[n.node]
		if !repeated {
			var inner []note
			text, inner = flatten(w.blocks(n.node, 0), true)
			w.noteTexts[n.node], w.due = text, append(w.due, inner...)
		}
		if text != "" && (!repeated || w.afford(len(text))) {
			w.startNote()
			w.define(w.unit(Footnote, n.mark+" "+text, nil), markKeys(n.mark)...)
		}
	}
	w.due = nil
}

func (w *writer) startNote() {
	if n := len(w.units); n == 0 || w.units[n-1].Kind != Footnote {
		w.newBlock()
	}
	w.newLine("")
}

// isNote reports whether a line starts with a mark that earlier text carries.
func (w *writer) isNote(text string, underTable bool) bool {
	return len(w.noteKeys(text, underTable)) > 0
}

// noteKeys returns the awaited marks that text starts with. Under a table, "a." and "(1)" count as marks too.
func (w *writer) noteKeys(text string, underTable bool) []string {
	if len(w.waiting) == 0 {
		return nil
	}
	keys := markKeys(leadingMark(text))
	if word, _, ok := strings.Cut(text[:min(len(text), 6)], " "); keys == nil && ok && (underTable || len(word) == 1 && startsLower(word) && w.justBelowTable()) {
		keys = []string{strings.Trim(word, "().:=")}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return w.waiting[key] == nil && (!underTable || w.answered[key] == nil) })
}

func (w *writer) justBelowTable() bool {
	kind := w.units[len(w.units)-1].Kind
	return kind == TableRow || kind == Footnote
}

// writeNote writes a typed line of notes, a unit for each. It returns those that no mark leads to.
func (w *writer) writeNote(text string, underTable bool) (unmarked []int) {
	w.startNote()
	start := 0
	put := func(end int) {
		keys := w.noteKeys(text[start:end], underTable)
		unit := w.unit(Footnote, text[start:end], nil)
		if w.define(unit, keys...); len(keys) == 0 {
			unmarked = append(unmarked, unit)
		}
	}
	spans := sentences(text)
	for i, s := range spans[1:] {
		if leadingMark(text[s.start:s.end]) != "" {
			put(spans[i].end)
			w.text.WriteString(text[spans[i].end:s.start])
			start = s.start
		}
	}
	put(len(text))
	return unmarked
}

// define gives a note to the units that wait for one of its marks.
func (w *writer) define(unit int, keys ...string) {
	if len(keys) == 0 {
		return
	}
	// Notes that run on in one unit, as in "* adults † children", are all found under it.
	text := w.unitText(unit)
	eachMark(text, func(at int, mark string) {
		if at > 0 && (text[at-1] == ' ' || text[at-1] == '\n') {
			keys = append(keys, markKeys(mark)...)
		}
	})
	for _, key := range distinct(keys) {
		users := w.waiting[key]
		if last, ok := w.latest[key]; users == nil && ok && w.units[last].Block == w.units[unit].Block && unit-last <= maxNeeds {
			// Two notes under one table have the same mark, and there is no telling which is meant.
			users = w.answered[key]
		} else {
			w.latest[key] = unit
		}
		for _, user := range users {
			if len(w.links[user]) < maxNeeds {
				w.links[user] = append(w.links[user], unit)
			}
		}
		w.answered[key] = users
		w.waiting[key] = nil
	}
}

// noticeMarks records the marks that a unit carries.
func (w *writer) noticeMarks(unit int, text string) {
	if w.units[unit].Kind == Footnote {
		return
	}
	eachMark(text, func(at int, mark string) {
		// At the start of a line an asterisk is a bullet, and raised digits are an isotope.
		if at == 0 && len(mark) < len(text) {
			return
		}
		for _, key := range markKeys(mark) {
			if users := w.waiting[key]; len(users) == 0 || users[len(users)-1] != unit {
				w.waiting[key] = append(users, unit)
			}
		}
	})
}

// linkNotes adds to each unit's needs its own notes, and those of the headers and lead-ins that it needs.
func (w *writer) linkNotes() {
	if len(w.links) == 0 {
		return
	}
	for i := range w.units {
		u := &w.units[i]
		notes := slices.Clip(w.links[i])
		for _, need := range u.Needs {
			notes = append(notes, w.links[need]...)
		}
		if len(notes) > 0 {
			u.Needs = slices.Concat(u.Needs, join(nil, notes...))
			slices.Sort(u.Needs)
			u.Needs = slices.Compact(u.Needs)
		}
	}
}

// eachMark finds the note marks in text. The exponents of 10⁹ and m² are not marks.
func eachMark(text string, found func(at int, mark string)) {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c != '*' && c != '#' && c != '^' && c != 0xc2 && c != 0xe2 {
			continue
		}
		mark := leadingMark(text[i:])
		if mark == "" {
			continue
		}
		if fromRaised[firstRune(mark)] == 0 || !isBase(text[:i]) {
			found(i, mark)
		}
		i += len(mark) - 1
	}
}

func isBase(before string) bool {
	for _, base := range [...]string{"/m", " m", "mm", "cm", "x10", "x 10", "×10", "× 10"} {
		if strings.HasSuffix(before, base) {
			return true
		}
	}
	return false
}

// leadingMark returns the mark that text starts with: a run of one symbol, raised digits, ^a or ^(a,b).
func leadingMark(text string) string {
	r, _ := utf8.DecodeRuneInString(text)
	switch {
	case text == "":
		return ""
	case strings.ContainsRune(noteSymbols, r):
		return text[:len(text)-len(strings.TrimLeft(text, string(r)))]
	case r >= utf8.RuneSelf && fromRaised[r] != 0:
		return text[:len(text)-len(strings.TrimLeftFunc(text, func(r rune) bool { return strings.ContainsRune(raised, r) }))]
	case strings.HasPrefix(text, "^("):
		return text[:strings.IndexByte(text[:min(len(text), 24)], ')')+1]
	case r == '^' && len(text) > 1 && text[1] < utf8.RuneSelf && isAlnum(rune(text[1])):
		return text[:2]
	}
	return ""
}

// markKeys lists the notes that a mark refers to: "^(a,b)" refers to a and to b.
func markKeys(mark string) (keys []string) {
	mark, _ = translate(mark, fromRaised)
	for part := range strings.FieldsFuncSeq(mark, func(r rune) bool { return strings.ContainsRune("^(),", r) || unicode.IsSpace(r) }) {
		// "a*" is two marks.
		if at := strings.IndexAny(part, noteSymbols); at > 0 {
			keys, part = append(keys, part[:at]), part[at:]
		}
		keys = append(keys, part)
	}
	return keys
}

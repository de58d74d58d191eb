package spl

import (
	"slices"
	"strings"
	"unicode"
)

// maxHeading is the longest heading, in bytes.
const maxHeading = 160

// isHeading judges a line that has something after it.
func isHeading(l *line, next *block) bool {
	text, end := l.text, lastRune(l.text)
	if len(text) > maxHeading || !hasLetter(text) || startsLower(text) && end != ':' || end == ',' ||
		text[0] == '[' || text[0] == '(' && end == ')' {
		return false
	}
	words := wordCount(text)
	if !l.allEmphasized() {
		if !isTitleCase(text) || words > 20 || closed(text) || strings.Contains(text[:len(text)-1], ":") || hasDigit(text) && strings.Contains(text, ",") {
			return false
		}
		return !next.isLine() || end == ':' || closed(next.text) && wordCount(next.text) > 5
	}
	// Bold sentences are warnings, which must stay quotable on their own.
	switch {
	case end == '?':
		return true
	case len(sentences(text)) > 1:
		return false
	case closed(text):
		return !isCapitals(text) && !hasWord(text, verbs) && (words <= 5 && isTitleCase(text) || l.style&bold == 0 && words <= 14 && namesPopulation(text))
	}
	return words <= 8 || isTitleCase(text) || !hasWord(text, verbs)
}

func namesPopulation(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return hasWord(first, populationWords)
}

var populationWords = wordList("population")

// runIn measures a heading at the start of a line, such as "Renal impairment:", or returns 0.
func runIn(l *line) int {
	text, end := l.text, l.emphasized
	if end > 0 && !l.allEmphasized() {
		for _, sign := range [...]string{":", ".", " -", " –", " —", " :"} {
			if strings.HasPrefix(text[end:], sign+" ") {
				end += len(sign)
				break
			}
		}
		head, sign := text[:end], lastRune(text[:end])
		titled := sign == '.' && wordCount(head) <= 6 && isTitleCase(head) && !isCapitals(head) && unicode.IsUpper(firstRune(text[min(end+1, len(text)):]))
		if end+1 < len(text) && end <= maxHeading && text[end] == ' ' && len(head) > 3 && hasLetter(head) &&
			(sign == '?' || (strings.ContainsRune(":-–—", sign) || titled) && !hasWord(head, verbs)) {
			return end
		}
	}
	end = strings.Index(text[:min(len(text), 80)], ": ") + 1
	if head := text[:end]; end > 3 && !strings.Contains(head, ". ") && strings.Count(head, "(") == strings.Count(head, ")") &&
		(isTitleCase(head) || wordCount(head) <= 4 && unicode.IsUpper(firstRune(head))) && !startsLower(text[end+1:]) && !hasWord(head, verbs) && closed(text) {
		return end
	}
	return 0
}

// isTableTitle recognizes a caption that was typed as a paragraph.
func isTableTitle(text string) bool {
	if len(text) < 7 || len(text) > 400 || !strings.EqualFold(text[:6], "table ") {
		return false
	}
	number, rest, _ := strings.Cut(text[6:], " ")
	return (hasDigit(number) || isCapitals(number) && len(number) <= 5) && !startsLower(rest)
}

// heading is an open heading in a section's text.
type heading struct {
	unit  int
	style style
	runIn bool
	// route is true if it names a route and another route follows. Labels often set "Oral" and the "Adults" under it alike.
	route bool
	// brief is true for a lead-in set as a heading, such as "Do not use if you:". It ends with its list.
	brief bool
	// ages is what agesOf says of its text.
	ages int
}

// lastRoute returns the position of the last heading that names a route, or 0.
func lastRoute(blocks []block) int {
	for i := len(blocks) - 2; i > 0; i-- {
		if b := &blocks[i]; namesRoute(b.text) && isHeading(&b.line, &blocks[i+1]) {
			return i
		}
	}
	return 0
}

// openHeading writes a heading and closes those that it replaces.
func (f *flow) openHeading(text string, h heading) {
	if isCapitals(text) && len(text) > 6 {
		h.style |= capitals
	}
	f.closeOtherAges(text)
	h.ages = agesOf(text)
	isRoute := !h.runIn && namesRoute(text)
	h.route = isRoute && f.routeFollows
	keep := f.ancestors(h)
	if route := slices.IndexFunc(f.headings, func(open heading) bool { return open.route }); route >= 0 {
		if isRoute && h.style >= f.headings[route].style {
			keep = min(keep, route)
		} else if h.style <= f.headings[route].style {
			keep = max(keep, route+1)
		}
	}
	f.setHeadings(f.headings[max(0, keep-maxHeadings+1):keep])
	needs := f.base
	if f.led == 0 || h.runIn {
		needs = join(needs, f.lead...)
	}
	h.unit = f.unit(Heading, text, needs)
	f.setHeadings(append(f.headings, h))
	if !h.runIn {
		f.lead, f.outerLead, f.subLead = nil, nil, nil
	}
}

// ancestors returns how many of the open headings stay open above h.
func (f *flow) ancestors(h heading) int {
	keep := len(f.headings)
	// A heading directly under another is its child, whatever their styles.
	if keep == 0 || f.headings[keep-1].unit == len(f.units)-1 && f.units[len(f.units)-1].Kind == Heading {
		return keep
	}
	if same := slices.IndexFunc(f.headings, func(open heading) bool { return open.style == h.style && open.runIn == h.runIn }); same >= 0 {
		return same
	}
	for keep > 0 && (f.headings[keep-1].runIn || !h.runIn && f.headings[keep-1].style < h.style) {
		keep--
	}
	return keep
}

func (f *flow) setHeadings(headings []heading) {
	f.headings, f.base = headings, f.needs
	for _, h := range headings {
		f.base = join(f.base, h.unit)
	}
}

// closeInnermost closes the innermost heading if it passes the test.
func (f *flow) closeInnermost(test func(heading) bool) {
	if n := len(f.headings); n > 0 && test(f.headings[n-1]) {
		f.setHeadings(f.headings[:n-1])
	}
}

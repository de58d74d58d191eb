package redline

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// reader turns text into what is compared: tokens without numbering and cross-references. Both versions share one,
// so that equal texts always get equal keys.
type reader struct {
	headingWords   map[string]bool
	sectionNumbers map[string]bool
	known          map[reading]meaning
	// lenient drops a cross-reference whole. Between labelers, the headings that it names differ too.
	lenient bool
}

type reading struct {
	text     string
	kind     spl.UnitKind
	numbered bool // it cites sections by number alone
}

type meaning struct {
	tokens []token
	key    string
}

func newReader(labels ...*spl.Label) *reader {
	r := &reader{headingWords: map[string]bool{}, sectionNumbers: map[string]bool{}, known: map[reading]meaning{}}
	learn := func(heading string) {
		for _, t := range scan(normalize(heading)) {
			r.headingWords[t.text] = true
		}
	}
	for _, label := range labels {
		for _, s := range label.Sections {
			learn(s.Title)
			r.sectionNumbers[strings.Trim(pattern("title-number").FindString(s.Title), ". \t\n")] = true
			for i, unit := range s.Units {
				if unit.Kind == spl.Heading {
					learn(s.UnitText(i))
				}
			}
		}
	}
	return r
}

// Word processors give the letter o as the bullet of an inner list.
var innerBullets = strings.NewReplacer(" o ", " ", " ο ", " ")

func (r *reader) read(text string, kind spl.UnitKind, in *spl.Section) ([]token, string) {
	what := reading{text, kind, in.Kind == spl.Highlight || topicCoded(in.TopLOINCCode).is(boxedWarning)}
	m, ok := r.known[what]
	if !ok {
		text = innerBullets.Replace(withoutNumbering(normalize(text), kind))
		if kind != spl.Image && strings.Contains(text, "[Image: ") {
			text = pattern("image").ReplaceAllString(text, " image ")
		}
		if kind == spl.TableHeader {
			text = withoutSpans(text)
		}
		if what.numbered {
			text = r.withoutSectionNumbers(text, kind)
		}
		m.tokens = r.scanPastReferences(text)
		m.key = keyOf(m.tokens)
		r.known[what] = m
	}
	return m.tokens, m.key
}

func withoutNumbering(text string, kind spl.UnitKind) string {
	if kind == titleKind || kind == spl.Heading {
		text = pattern("tight-number").ReplaceAllString(text, "$1 $2")
	}
	marker := pattern("item-number").FindString(text)
	if (kind == titleKind || kind == spl.Heading) && marker == "" {
		marker = pattern("title-number").FindString(text)
		if next := scan(text[len(marker):]); len(next) > 0 && isQuantity(marker, next[0]) {
			marker = ""
		}
	}
	text = text[len(marker):]
	if lower := strings.ToLower(text); strings.Contains(lower, "table") || strings.Contains(lower, "fig") {
		text = pattern("exhibit-number").ReplaceAllString(text, "$1$2 ")
	}
	return text
}

// isQuantity reports whether the number that opens a title belongs to its words. In "2.5 mg tablets" it is a strength, in
// "2 Doses a Day" a count, and in "6 to 11 Years" an age. In doubt it stays.
func isQuantity(number string, next token) bool {
	return next.kind != word || next.raw == next.text || pattern("after-quantity").MatchString(next.text) ||
		pattern("unit").MatchString(next.text) && (len(next.text) <= 3 || !strings.Contains(number, "."))
}

// withoutSpans empties the repeats of a header cell that spans columns, since labelers also write that with empty cells.
func withoutSpans(row string) string {
	cells := strings.Split(row, "|")
	for i := len(cells) - 1; i > 0; i-- {
		if cells[i] == cells[i-1] {
			cells[i] = ""
		}
	}
	return strings.Join(cells, "|")
}

// withoutSectionNumbers drops "(5.1, 8.4)", unless it may be a value, as in "12 (5.1)".
func (r *reader) withoutSectionNumbers(text string, kind spl.UnitKind) string {
	for _, at := range slices.Backward(pattern("section-numbers").FindAllStringIndex(text, -1)) {
		before := strings.TrimRight(text[:at[0]], " %")
		afterNumber := before != "" && before[len(before)-1] >= '0' && before[len(before)-1] <= '9'
		exists := !slices.ContainsFunc(scan(text[at[0]:at[1]]), func(t token) bool {
			return t.kind == number && slices.ContainsFunc(strings.Split(t.text, ","), func(n string) bool { return !r.sectionNumbers[n] })
		})
		ends := strings.Trim(text[at[1]:], ". ") == ""
		if kind == spl.TableRow && exists && !afterNumber || kind != spl.TableRow && (exists || ends && !afterNumber) {
			text = text[:at[0]] + " " + text[at[1]:]
		}
	}
	return text
}

// scanPastReferences leaves out of a cross-reference only the names and numbers of sections. Any other word in it counts.
func (r *reader) scanPastReferences(text string) []token {
	if lower := strings.ToLower(text); !strings.Contains(lower, "see") && !strings.Contains(lower, "refer") {
		return scan(text)
	}
	var tokens []token
	done := 0
	for _, at := range pattern("reference").FindAllStringIndex(text, -1) {
		reference := text[at[0]:at[1]]
		if !r.isReference(reference) {
			continue
		}
		tokens = append(tokens, scan(text[done:at[0]])...)
		if rest := scan(reference); !r.lenient && slices.ContainsFunc(rest, func(t token) bool { return !r.pointsOnly(t) }) {
			rest = scan(pattern("section-numbers").ReplaceAllString(reference, " "))
			tokens = append(tokens, slices.DeleteFunc(rest, func(t token) bool { return t.kind == word && r.pointsOnly(t) })...)
		}
		done = at[1]
	}
	return append(tokens, scan(text[done:])...)
}

func (r *reader) isReference(text string) bool {
	bracketed := text[0] == '(' || text[0] == '['
	return !pattern("directive").MatchString(text) && (bracketed || pattern("reference-target").MatchString(text))
}

func (r *reader) pointsOnly(t token) bool {
	return t.kind == number || t.text == "/" || r.headingWords[t.text] ||
		pattern("reference-word").MatchString(t.text) || pattern("reference-target").MatchString(t.text)
}

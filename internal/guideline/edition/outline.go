package edition

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	glossaryTitle = regexp.MustCompile(`(?i)^(terms used[a-z ]*|glossary|definitions)$`)
	afterGlossary = regexp.MustCompile(`(?i)^(recommendations for research|rationale|context$|update information|finding more)`)
	groupTitle    = regexp.MustCompile(`(?i)^(adults|children|young people|children and young people|men|women)$`)
	startsVerb    = regexp.MustCompile(`^(are|is|have|has|reports?)\b`)
)

// A level is a heading that is in force. Converters assign heading levels at random, so the hierarchy is rebuilt from
// what headings say: a numbered section, a topic, and under it perhaps a group of people.
type level struct {
	title  string
	intros []Passage
}

func outline(e *Edition, blocks []block) {
	var open [3]level
	sections := map[string]string{}
	seen := map[string]bool{}
	for i := 0; i < len(blocks); i++ {
		switch b := blocks[i]; b.kind {
		case section, heading:
			depth := depthOf(b, open)
			clear(open[depth:])
			open[depth] = level{title: b.text, intros: intros(blocks[i+1:], i)}
			if b.kind == section {
				sections[b.number] = b.text
			} else if glossaryTitle.MatchString(b.text) {
				e.Terms = glossary(blocks[i+1:])
			}
		case numberedParagraph:
			r, used := recommendation(blocks[i:])
			i += used - 1
			if r.Text == "" {
				continue
			}
			if seen[r.ID] {
				e.Warnings = append(e.Warnings, r.ID+" occurs more than once, and only the first was kept")
				continue
			}
			seen[r.ID] = true
			place(&r, open, sections)
			e.Recommendations = append(e.Recommendations, r)
		}
	}
}

func depthOf(b block, open [3]level) int {
	switch {
	case b.kind == section:
		return 0
	case groupTitle.MatchString(b.text) && open[1].title != "" && !groupTitle.MatchString(open[1].title):
		return 2
	default:
		return 1
	}
}

func place(r *Recommendation, open [3]level, sections map[string]string) {
	own := r.ID[:strings.LastIndexByte(r.ID, '.')]
	if open[0].title != sections[own] || open[0].title == "" {
		open[0] = level{title: own} // the copy lost this section's heading
	}
	for _, l := range open {
		if l.title != "" {
			r.Path = append(r.Path, l.title)
			r.Intros = append(r.Intros, l.intros...)
		}
	}
}

func intros(blocks []block, position int) []Passage {
	var found []Passage
	for i, b := range blocks {
		if b.kind != paragraph {
			break
		}
		found = append(found, Passage{ID: fmt.Sprintf("intro-%d", position+i), Text: b.text})
	}
	return found
}

func glossary(blocks []block) []Passage {
	var terms []Passage
	for i, b := range blocks {
		if b.kind == section || b.kind == numberedParagraph || b.kind == heading && afterGlossary.MatchString(b.text) {
			break
		}
		if body := bodyOf(blocks[i+1:]); b.kind == heading && len(body) > 0 {
			terms = append(terms, Passage{ID: "term-" + strings.ReplaceAll(strings.ToLower(b.text), " ", "-"), Title: b.text, Text: render(body)})
		}
	}
	return terms
}

// bodyOf returns the blocks before the next title or number.
func bodyOf(blocks []block) []block {
	end := slices.IndexFunc(blocks, func(b block) bool { return b.kind != paragraph && b.kind != item && b.kind != row })
	if end < 0 {
		return blocks
	}
	return blocks[:end]
}

// recommendation reads the one that starts blocks, and says how many blocks belong to it.
func recommendation(blocks []block) (Recommendation, int) {
	own := blocks[:1+len(bodyOf(blocks[1:]))]
	used := len(own)
	if end := slices.IndexFunc(own, func(b block) bool { return yearTag.MatchString(b.text) }); end >= 0 {
		own = own[:end+1]
	}
	r := Recommendation{Passage: Passage{ID: blocks[0].number, Text: render(own)}}
	for used < len(blocks) {
		title, body := blocks[used], bodyOf(blocks[used+1:])
		named := title.kind == caption || title.kind == heading && strings.Contains(strings.ToLower(r.Text), strings.ToLower(title.text))
		end := len(body)
		for end > 0 && body[end-1].kind == paragraph {
			end--
		}
		if !named || end == 0 {
			break
		}
		id := fmt.Sprintf("%s-annex-%d", r.ID, len(r.Annexes)+1)
		r.Annexes = append(r.Annexes, Passage{ID: id, Title: title.text, Text: title.text + "\n" + render(body[:end])})
		used += 1 + len(body)
	}
	return r, used
}

func render(blocks []block) string {
	var lines []string
	var list []block
	for i, b := range blocks {
		if b.kind != item {
			lines = append(lines, b.text)
			continue
		}
		list = append(list, b)
		if i+1 == len(blocks) || blocks[i+1].kind != item {
			for j, nested := range nesting(list) {
				mark := "- "
				if nested {
					mark = "  - "
				}
				lines = append(lines, mark+list[j].text)
			}
			list = nil
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// nesting says which items belong to a sub-list. Indentation is often lost at a page break, which would turn one half
// of a pair of symptoms into a criterion of its own, so the wording is believed first: a sub-list opens after a colon,
// and one whose items have no "or" of their own closes at the first "or".
func nesting(items []block) []bool {
	nested := make([]bool, len(items))
	parent := 0
	for i := 1; i < len(items); i++ {
		previous, this := items[i-1].text, items[i].text
		if !nested[i-1] {
			parent = i - 1
			nested[i] = strings.HasSuffix(previous, ":") || isDeeper(items[i], items[parent])
			continue
		}
		switch first := items[parent+1].text; {
		case !joins(first) && joins(previous):
			nested[i] = false
		case !joins(first) && !strings.HasSuffix(this, ":") && slices.ContainsFunc(items, func(b block) bool { return joins(b.text) }):
			nested[i] = true
		case startsVerb.MatchString(first) && !startsVerb.MatchString(items[parent].text) && startsVerb.MatchString(this):
			nested[i] = true
		default:
			nested[i] = isDeeper(items[i], items[parent])
		}
	}
	return nested
}

func isDeeper(b, parent block) bool {
	if parent.bullet == '•' {
		return strings.ContainsRune("－–—◦○o", b.bullet) || b.bullet != '•' && b.indent > parent.indent+1
	}
	return b.indent > parent.indent+1
}

func joins(text string) bool {
	return strings.HasSuffix(text, " or") || strings.HasSuffix(text, " and")
}

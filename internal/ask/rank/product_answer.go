package rank

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/text/words"
)

const productDataNote = "Lines from PRODUCT DATA are the label's coded data, not its prose: the values are the labeler's, " +
	"and the field names and layout are labelwire's. Other labels of this drug have their own."

// ProductData answers a question on the label's coded data: application number, NDCs, strengths, ingredients or DEA
// schedule. question is all that the asker wrote. If it is settled with no units, the label has no such product.
// If it is not settled, the label's text is to be searched, and the notes say what the data lacks.
func (s *Search) ProductData(question string) (w Whole, settled bool) {
	q := s.productQuestion()
	if !q.alone {
		return w, false
	}
	picked, unmet := s.doc.pick(question)
	for _, strength := range unmet {
		w.note("The product data lists no strength of %s.", strength.said)
		// Whether it comes in a strength is answered by those that it does come in.
		if !strength.couldBeContent(picked) && (len(q.fields) != 1 || q.fields[0].Key != "strengths") {
			w.note("It lists %s. Another label of this drug may have other strengths.", titles(picked))
			return w, true
		}
	}
	for _, f := range q.fields {
		w.addField(f, picked)
	}
	for _, sub := range q.substances {
		if !s.addSubstance(&w, sub, picked) {
			return Whole{Notes: w.Notes}, false
		}
	}
	if len(w.Units) == 0 {
		return w, !slices.ContainsFunc(q.fields, func(f *productField) bool {
			return !f.Final || slices.ContainsFunc(s.doc.units, func(u unit) bool { return f.worded(u.text) })
		})
	}
	if all := len(s.doc.products); len(picked) < all {
		w.note("The question names %d of this label's %d products: %s.", len(picked), all, titles(picked))
	}
	// The text may tell of more than the data does, such as strengths that this labeler does not pack.
	for _, f := range q.fields {
		if len(picked) == len(s.doc.products) {
			w.Units = append(s.doc.wordingOf(f), w.Units...)
		}
	}
	w.note(productDataNote)
	return w, true
}

func (w *Whole) note(format string, args ...any) {
	w.Notes = words.AppendNew(w.Notes, fmt.Sprintf(format, args...))
}

func titles(products []product) string {
	const most = 12
	var all []string
	for _, p := range products[:min(len(products), most)] {
		all = append(all, p.title())
	}
	if more := len(products) - most; more > 0 {
		all = append(all, fmt.Sprintf("%d more", more))
	}
	return words.Series(all, "and")
}

func (w *Whole) addField(f *productField, picked []product) {
	lacking := w.addLines(picked, f.Each, func(p product) []productLine {
		// Each part of a kit repeats its schedule.
		return slices.CompactFunc(p.named(f.Lines...), func(a, b productLine) bool { return a.name == b.name && a.value == b.value })
	})
	switch {
	case len(lacking) == len(picked):
		w.note("The product data gives no %s. That may be because there is none, or because the labeler left it out.", f.Name)
	case len(lacking) > 0:
		w.note("The product data gives no %s for %s.", f.Name, titles(lacking))
	}
	if f.Caveat != "" && len(lacking) < len(picked) {
		w.note("%s", f.Caveat)
	}
}

// addLines quotes some lines of each product, and returns the products that have none. Every other product is
// either quoted or named in a note, so that one never passes for all.
func (w *Whole) addLines(products []product, each bool, linesOf func(product) []productLine) (lacking []product) {
	var groups [][]product
	said := func(p product) string {
		return strings.Join(slices.Sorted(slices.Values(strings.Split(strings.ToLower(strings.Join(values(linesOf(p)), "\n")), "\n"))), "\n")
	}
	for _, p := range products {
		switch same := slices.IndexFunc(groups, func(g []product) bool { return !each && said(g[0]) == said(p) }); {
		case len(linesOf(p)) == 0:
			lacking = append(lacking, p)
		case same >= 0:
			groups[same] = append(groups[same], p)
		default:
			groups = append(groups, []product{p})
		}
	}
	var leftOut []product
	room := sectionRoom
	for i, g := range groups {
		lines := linesOf(g[0])
		room -= len(g[0].heading)
		for _, l := range slices.Concat(lines, g[0].named(activeLine)) {
			room -= len(l.name + ": " + l.value)
		}
		if room < 0 && i > 0 {
			leftOut = append(leftOut, g...)
			continue
		}
		for _, l := range lines {
			w.Units = append(w.Units, l.Ref)
		}
		if len(g) > 1 {
			w.note("What is quoted for %s is listed for %s too.", g[0].title(), titles(g[1:]))
		}
	}
	if len(leftOut) > 0 {
		w.note("Not quoted, for length: %s. Open the label's product data to read them.", titles(leftOut))
	}
	return lacking
}

// addSubstance quotes the ingredients that bear a substance's name, or else all of them, which shows that none does.
// It fails where the data cannot tell.
func (s *Search) addSubstance(w *Whole, sub substance, picked []product) bool {
	// Each product that has it is quoted, so that the answer is superseded when another comes to have it.
	lacking := w.addLines(picked, true, func(p product) []productLine {
		return slices.DeleteFunc(p.named(activeLine, inactiveLine), func(l productLine) bool { return !sub.in(l.value) })
	})
	stated := s.doc.sentences([]string{"description", "inactive"}, sub.in)
	if len(lacking) < len(picked) {
		if len(lacking) > 0 {
			w.note("The product data names no '%s' for %s. It could still be there.", sub.said, titles(lacking))
		}
		// Where the text says "may contain", the data says only that it is an ingredient.
		if len(picked) == len(s.doc.products) && s.doc.size(stated) <= answerRoom/2 {
			w.Units = append(stated, w.Units...)
		}
		return true
	}
	if sub.listable {
		w.note("The product data names no '%s' among the ingredients. It could still be there, under another name or as part of one.", sub.said)
	}
	switch {
	case !sub.listable:
		return false
	case len(stated) > 0:
		w.note("The label's text does name it, which may be for another of its products.")
		w.Units = append(stated, w.Units...)
	}
	unlisted := w.addLines(picked, false, func(p product) []productLine { return p.named(inactiveLine) })
	if len(unlisted) > 0 {
		w.note("The product data gives no inactive ingredients for %s.", titles(unlisted))
	}
	return len(unlisted) < len(picked)
}

func (f *productField) worded(text string) bool {
	return f.Wording.Matching.MatchString(strings.ToLower(text))
}

// wordingOf returns what the label's own text says of a field, if that is short.
func (d *Document) wordingOf(f *productField) []Ref {
	var choices [][]Ref
	if kind := kindByKey[f.Wording.Whole]; kind != nil {
		body, summary, _ := d.find(kind)
		choices = append(choices, body, summary)
	}
	choices = append(choices, d.sentences(f.Wording.In, f.worded))
	for _, refs := range choices {
		if len(refs) > 0 && d.size(refs) <= answerRoom {
			return refs
		}
	}
	return nil
}

// sentences returns the statements, in the full text of some kinds of section, that pass a test.
func (d *Document) sentences(kinds []string, passes func(text string) bool) (refs []Ref) {
	for i := range d.units {
		if u := &d.units[i]; u.states() && !d.inHighlights(u) && slices.ContainsFunc(kinds, u.declared.has) && passes(u.text) {
			refs = append(refs, u.Ref)
		}
	}
	return refs
}

// Package lookup finds the recommendations and glossary entries that answer a lookup.
package lookup

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/text/bm25"
	"github.com/labelwire/labelwire/internal/text/words"
)

// Index holds one edition. It is safe for concurrent use.
type Index struct {
	entries            []entry
	chunks             []chunk.Chunk
	passages, sections *bm25.Index
}

type entry struct {
	topic
	id      string
	section int
	// rule is nil for a glossary entry, which has the terms of its title instead.
	rule  *criteria.Rule
	title []string
	// asked holds the things among its criteria, as opposed to those that it merely mentions.
	asked []clinical.Thing
}

// New indexes recommendations and a glossary.
func New(rules []criteria.Rule, glossary []edition.Passage) *Index {
	x := &Index{}
	var names []string
	var passages, sections [][]string
	add := func(e entry, section, text string) {
		if !slices.Contains(names, section) {
			names, sections = append(names, section), append(sections, nil)
		}
		e.topic, e.section = topicOf(text), slices.Index(names, section)
		e.terms = append(e.terms, words.Terms(text)...)
		sections[e.section], passages = append(sections[e.section], e.terms...), append(passages, e.terms)
		x.entries, x.chunks = append(x.entries, e), append(x.chunks, chunk.Chunk{ID: chunk.ID(text), Text: text})
	}
	for i := range rules {
		r := &rules[i]
		text := strings.TrimLeft(r.SectionPath(), "0123456789. ") + ". " + r.Text
		for _, annex := range r.Annexes {
			text += "\n" + annex.Text
		}
		add(entry{id: r.ID, rule: r, asked: thingsIn(r.Criteria)}, r.Path[0], text)
	}
	for _, term := range glossary {
		add(entry{id: term.ID, title: topicOf(term.Title).terms}, "", term.Title+" means: "+term.Text)
	}
	x.passages, x.sections = bm25.New(passages), bm25.New(sections)
	return x
}

func thingsIn(c criteria.Criterion) (things []clinical.Thing) {
	for _, leaf := range criteria.Leaves(c) {
		switch leaf := leaf.(type) {
		case criteria.Sign:
			if isParticular(leaf.Thing) {
				things = append(things, leaf.Thing)
			}
		case criteria.Threshold:
			things = append(things, clinical.Thing{What: leaf.Measure})
		case criteria.Checklist:
			things = append(things, clinical.Thing{What: leaf.Measure})
		}
	}
	return things
}

// concerns reports whether the entry is about one of the cancers.
func (e entry) concerns(cancers []string) bool {
	return e.rule != nil && e.rule.Site != "" && slices.ContainsFunc(cancers, func(c string) bool {
		return clinical.IsA(e.rule.Site, c) || clinical.IsA(c, e.rule.Site)
	})
}

// names says how squarely the entry is about a thing, from 0 to 1.
func (e entry) names(thing clinical.Thing) float64 {
	switch {
	case slices.ContainsFunc(e.asked, func(t clinical.Thing) bool { return t.IsA(thing) }):
		return 1
	case slices.ContainsFunc(e.things, func(t clinical.Thing) bool { return t.IsA(thing) }):
		return 0.9
	case slices.ContainsFunc(e.asked, thing.IsA):
		return 0.7
	}
	return 0
}

var typicalAges = map[string]clinical.Range{
	"children": {Max: 15}, "young-people": {Min: 16, Max: 24}, "children-and-young-people": {Max: 24}, "adults": {Min: 25, Max: 120},
}

// excludes reports whether the entry's age or sex limits rule out a group of people.
func (e entry) excludes(group string) bool {
	if e.rule == nil || e.rule.Criteria == nil {
		return false
	}
	var c clinical.Case
	if ages, ok := typicalAges[group]; ok {
		c.Age = &ages
	}
	if sex := clinical.Trait(group, "sex"); sex != nil {
		c.Sex = sex[0]
	}
	return e.rule.Criteria.Check(&c).Truth == clinical.No
}

package redline

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// declarations is what a version's Recent Major Changes says about the step that led to it.
type declarations struct {
	expected bool
	numbers  []string // of the sections that it lists
	key      string   // of all its new entries
}

// declarations reads only the entries that are new or newly dated: one that the old version had speaks of an earlier step.
// Only a label in the Highlights format has such a list, and it need not list a conversion to that format.
func (c *comparison) declarations() declarations {
	d := declarations{expected: c.old.highlights && c.new.highlights}
	var entry []*item
	finish := func() {
		if slices.ContainsFunc(entry, func(it *item) bool { return it.link == nil || it.link.reworded || it.link.redirects() }) {
			for _, it := range entry {
				d.key += it.key
				for _, list := range pattern("section-numbers").FindAllString(it.text, -1) {
					d.numbers = append(d.numbers, strings.FieldsFunc(list, func(r rune) bool { return r != '.' && (r < '0' || r > '9') })...)
				}
			}
		}
		entry = nil
	}
	for _, it := range c.new.items {
		if it.topic.is(majorChanges) {
			// An entry may take several lines, and ends with its date.
			if entry = append(entry, it); pattern("year").MatchString(it.text) {
				finish()
			}
		}
	}
	finish()
	return d
}

// redirects reports whether an entry that kept its words lists other sections now.
func (l *link) redirects() bool {
	numbers := pattern("section-numbers")
	return !slices.Equal(numbers.FindAllString(textOf(l.old), -1), numbers.FindAllString(textOf(l.new), -1))
}

// omits reports whether the list should name a changed section, and does not. 21 CFR 201.57(a)(5) asks it to name, of the
// safety sections, the boxed warning, contraindications, and warnings and precautions.
func (d declarations) omits(p *part) bool {
	top := p.top()
	if !d.expected || p.Kind != spl.Body || !top.topic.is(boxedWarning, contraindications, warnings) {
		return false
	}
	if top.topic.is(boxedWarning) {
		return !strings.Contains(d.key, "box") && (top.titleKey == "" || !strings.Contains(d.key, top.titleKey))
	}
	for s := p; s != nil; s = s.parent {
		if slices.Contains(d.numbers, s.number()) || s != top && s.titleKey != "" && strings.Contains(d.key, s.titleKey) {
			return false
		}
	}
	// An entry that lists subsections declares those alone. A removed subsection has no number to be listed by.
	bySubsection := slices.ContainsFunc(d.numbers, func(n string) bool { return strings.HasPrefix(n, top.number()+".") })
	if bySubsection {
		return p != top && p.number() != "" && p.twin != nil || p != top && !strings.Contains(d.key, "removed")
	}
	return !strings.Contains(d.key, strings.TrimSuffix(top.topic.name, "s"))
}

func (p *part) number() string {
	return strings.Trim(pattern("title-number").FindString(p.Title), ". \t\n")
}

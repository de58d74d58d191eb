package redline

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/label/spl"
)

// substance grades a change to what a unit says.
func (it *item) substance() grade {
	switch {
	case it.part.ID == Header && pattern("warning").MatchString(it.text):
		return topicNamed(warnings).grade
	case it.topic.is("questions") && pattern("emergency").MatchString(it.text):
		return topicNamed(warnings).grade
	case it.topic.grade == packaging, it.isImprint():
		return packaging
	case it.topic.is(howSupplied) && it.isPackList():
		return packaging
	case (it.topic == unclassified || it.part.LOINCCode == loinc.OtherSafety) && !it.topic.isSafety() && pattern("warning").MatchString(it.text):
		return topicNamed(precautions).grade
	}
	return it.topic.grade
}

func (it *item) isPackList() bool {
	if pattern("handling").MatchString(it.text) {
		return false
	}
	return !pattern("warning").MatchString(it.text) &&
		(it.kind != spl.Sentence || len(it.tokens) <= 8 || pattern("pack-list").MatchString(it.text))
}

// imprintLines is how far an address may run on after the line that introduces it.
const imprintLines = 8

// isImprint holds for company names, addresses, legal lines, revision dates and print codes, wherever they stand.
func (it *item) isImprint() bool {
	if it.readsAsImprint() {
		return true
	}
	if !it.isBare() {
		return false
	}
	at := it.order - it.part.items[0].order
	last := !slices.ContainsFunc(it.part.items[at+1:min(len(it.part.items), at+imprintLines)], func(after *item) bool {
		return !after.isBare() && !after.readsAsImprint()
	})
	// A heading or a row is as bare as an address, and a row of figures may follow a trademark line.
	if it.kind == titleKind || it.kind == spl.Heading && !last || it.isRow() && pattern("figures").MatchString(it.text) {
		return false
	}
	// A bare name is an imprint only where bare lines lead up to a clear one.
	for _, before := range slices.Backward(it.part.items[max(0, at-imprintLines):at]) {
		if before.readsAsImprint() {
			return true
		}
		if !before.isBare() {
			break
		}
	}
	// A print code looks like a trial's name, except at the very end.
	return last && !it.isRow() && pattern("print-code").MatchString(it.text) && pattern("long-digits").MatchString(it.text)
}

func (it *item) readsAsImprint() bool {
	if it.imprint == nil {
		it.imprint = new(false)
		if plain := it.plainWords(); plain <= 1 && len(it.text) < 400 {
			// One word of prose is forgiven only after an opening such as "Manufactured by".
			at := pattern("imprint").FindStringIndex(it.text)
			*it.imprint = at != nil && (plain == 0 || at[0] == 0) && !it.isClinical()
		}
		*it.imprint = *it.imprint || len(it.text) < 250 && pattern("signpost").MatchString(it.text)
	}
	return *it.imprint
}

// plainWords counts the words of prose that an imprint would not have.
func (it *item) plainWords() (n int) {
	for _, t := range it.tokens {
		if t.kind == word && len(t.raw) > 3 && t.raw == t.text && !pattern("imprint-word").MatchString(t.text) {
			if n++; n > 1 {
				break
			}
		}
	}
	return n
}

func (it *item) isClinical() bool {
	text := pattern("imprint-phrase").ReplaceAllString(it.text, " ")
	return pattern("clinical").MatchString(text) || pattern("warning").MatchString(text) || pattern("emergency").MatchString(text)
}

// isBare holds for a logo, or a short line of names and numbers.
func (it *item) isBare() bool {
	return it.kind == spl.Image || len(it.tokens) <= 16 && it.kind != spl.ListItem && it.plainWords() == 0 && !it.isClinical()
}

// withoutImprint leaves out of a unit its revision date and, in a leaflet or the lines before one, print codes and the maker's address.
func (it *item) withoutImprint() string {
	text := pattern("imprint-date").ReplaceAllString(it.text, " ")
	if !it.topic.is(leaflet, "patient counseling", "instructions for use") {
		return text
	}
	return pattern("imprint-maker").ReplaceAllStringFunc(pattern("imprint-code").ReplaceAllString(text, " "), func(maker string) string {
		if piece := (&item{text: maker, tokens: scan(normalize(maker))}); piece.plainWords() > 1 || piece.isClinical() {
			return maker
		}
		return " "
	})
}

// onlyContacts reports whether two units differ only in their imprint, or in which company to reach and how. Emergency numbers are substance.
func (c *comparison) onlyContacts(a, b *item) bool {
	masked := func(it *item, labeler string) string {
		text := normalize(it.withoutImprint())
		if pattern("contact").MatchString(text) && pattern("contact-cue").MatchString(text) {
			text = pattern("contact-company").ReplaceAllString(text, "$1 at")
			text = pattern("contact").ReplaceAllString(text, " contact ")
		}
		if len(labeler) > 3 {
			text = strings.ReplaceAll(text, labeler, "company")
		}
		return keyOf(scan(text))
	}
	return !pattern("emergency").MatchString(a.text+b.text) && masked(a, c.old.label.Labeler) == masked(b, c.new.label.Labeler)
}

// isBanner holds for a line such as "Drug Facts" or "Medication Guide", which names a document and says nothing.
func (it *item) isBanner() bool {
	return (it.kind == titleKind || it.kind == spl.Heading || it.kind == spl.Sentence) && len(it.key) < 40 && it.key != "other" &&
		(pattern("leaflet-name").MatchString(it.key) || pattern("neutral-title").MatchString(it.key))
}

// gradeLone grades a unit that was added or removed.
func (c *comparison) gradeLone(it *item, removed bool) grade {
	switch {
	case it.key == "" && it.kind != spl.Image:
		return editorial
	case it.topic.is(majorChanges) && removed:
		return editorial
	case it.kind == titleKind && it.part.titleOnlyNamesTopic(), it.isBanner():
		return editorial // the text beneath it is judged on its own
	}
	return it.substance()
}

// gradeLink grades two sides that say something different, or the same in another way, and explains what they do not show.
func (c *comparison) gradeLink(l *link) (grade, string) {
	a, b := l.old[0], l.new[0]
	switch {
	case textOf(l.old) == textOf(l.new), a.kind == spl.Image:
		return editorial, ""
	case b.part.ID == Header && strings.HasPrefix(b.text, labelerLine):
		return packaging, "" // however small, since people match companies by name
	case !l.reworded:
		if note := hiddenDifference(l); note != "" {
			return substanceOf(l.old).or(substanceOf(l.new)), note
		}
		return editorial, ""
	case a.kind == titleKind && b.kind == titleKind && a.namesTopic() && b.namesTopic() && a.topic.name == b.topic.name:
		return editorial, ""
	case a.isBanner() && b.isBanner(), c.onlySpelling(a, b):
		return editorial, ""
	case c.onlyContacts(a, b):
		return packaging, ""
	}
	return a.substance().or(b.substance()), ""
}

func substanceOf(items []*item) grade {
	g := editorial
	for _, it := range items {
		g = g.or(it.substance())
	}
	return g
}

func textOf(items []*item) string {
	texts := make([]string, len(items))
	for i, it := range items {
		texts[i] = it.text
	}
	return strings.Join(texts, "\n")
}

package rank

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

//go:embed data/glossary.tsv
var glossaryFile string

// entry is a line of data/glossary.tsv: how labels put a phrase, in words of the same meaning and in broader ones.
type entry struct {
	same, broader string
	// capitals is set for an abbreviation that is an ordinary word in lower case.
	capitals bool
}

// glossary is keyed by glossaryKey. A phrase may have several senses.
var glossary = sync.OnceValue(func() map[string][]entry {
	entries := map[string][]entry{}
	for _, row := range rulefile.Rows(glossaryFile) {
		row = append(row, "")
		for _, phrase := range phrases(row[0]) {
			said := splitWords(phrase)
			ordinary := len(said) == 1 && (dictionary.IsCommon(said[0]) || words.IsStopWord(said[0]) || len(said[0]) == 1)
			key := glossaryKey(said)
			entries[key] = append(entries[key], entry{row[1], row[2], ordinary && phrase != strings.ToLower(phrase)})
		}
	}
	return entries
})

// glossaryKey leaves short words unstemmed, since the stemmer would confuse abbreviations.
func glossaryKey(said []string) string {
	const abbreviation = 4
	if len(said) == 1 && len(said[0]) <= abbreviation {
		return said[0]
	}
	return strings.Join(stems(said), " ")
}

var capitalized = regexp.MustCompile(`\b\w*[A-Z]\w*[A-Z]\w*|\b[A-Z]\b`)

// lookUp returns the senses of the longest glossary phrase at the start of some words of a topic, and its length, or 0.
func lookUp(said []string, topic string) (senses []entry, n int) {
	for n = min(len(said), longestPhrase); n > 0; n-- {
		senses = glossary()[glossaryKey(said[:n])]
		if len(senses) == 0 && n == 1 {
			senses = glossary()[strings.TrimSuffix(said[0], "s")]
		}
		senses = slices.DeleteFunc(slices.Clone(senses), func(e entry) bool {
			return e.capitals && !slices.ContainsFunc(capitalized.FindAllString(topic, -1), func(word string) bool { return strings.EqualFold(word, said[0]) })
		})
		if len(senses) > 0 {
			break
		}
	}
	return senses, n
}

// translate gives a request's concepts the label's own wordings for the asker's phrases.
func (d *Document) translate(a *request, said []string, topic string) {
	// A phrase has several senses, and the glossary can be wrong.
	const sameLevel, mostGlosses = 0.9, 2
	for from := 0; from < len(said); from++ {
		senses, n := lookUp(said[from:], topic)
		within := func(c concept) bool { return c.from < from+n && from < c.to }
		if n == 0 || !slices.ContainsFunc(a.concepts, within) {
			continue
		}
		var same, broader []form
		for _, e := range senses {
			same, broader = d.appendSaid(same, e.same, sameLevel), d.appendSaid(broader, e.broader, relatedLevel)
		}
		asked := newForm(strings.Join(said[from:from+n], " "), 1)
		known := d.says(asked)
		for i, c := range a.concepts {
			// A part of a longer phrase, or of a compound, does not stand for all of it.
			if c.from >= from && c.to <= from+n {
				known = known || c.to-c.from == n && slices.ContainsFunc(c.forms, func(f form) bool { return f.level == 1 && d.says(f) })
				a.concepts[i].forms = slices.Concat(c.forms, same, broader)
			}
		}
		glosses := same
		if len(same) == 0 && len(broader) > 0 && !known {
			glosses = broader
			a.notes = words.AppendNew(a.notes, fmt.Sprintf("The label does not say '%s', so the broader '%s' was searched for.", asked.text, broader[0].text))
		}
		for _, f := range glosses[:min(len(glosses), mostGlosses)] {
			if !d.says(asked) && !f.in(stems(said)) {
				a.glosses = words.AppendNew(a.glosses, f.text)
			}
		}
		from += n - 1
	}
}

// appendSaid adds those of a list of wordings that the label uses.
func (d *Document) appendSaid(forms []form, list string, level float64) []form {
	for _, wording := range phrases(list) {
		f := newForm(strings.ToLower(wording), level)
		// "AED" is stemmed to "a".
		if len(words.Terms(strings.Join(f.stems, " "))) > 0 && d.says(f) && !slices.ContainsFunc(forms, func(held form) bool { return held.text == f.text }) {
			forms = append(forms, f)
		}
	}
	return forms
}

func (d *Document) says(f form) bool {
	return slices.ContainsFunc(d.postings[f.stems[0]], func(i int) bool { return f.in(d.units[i].stems) })
}

package rank

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/words"
)

// role says how much an answer must reflect a part of the question.
type role int

const (
	// everyday words only help to rank.
	everyday role = iota
	// topical words say what kind of fact is wanted. The right section can stand in for them.
	topical
	// binding words are conditions, such as a disease, a population or another drug. The answer must meet each.
	binding
)

// concept is one part of a question, with all the wordings that a label may have for it.
type concept struct {
	said string
	// from and to are its place among the topic's words.
	from, to int
	role     role
	forms    []form
	topic    *topic
	// number is set for a figure, which a range in the label may also meet.
	number *float64
	// floor is the level at which it counts as met where it is not found. inSlot is set after "for", "with" and the like.
	floor  float64
	inSlot bool
	// drug is the generic name, if it is a drug that the word lists know.
	drug string
	// label is how the models read it.
	label string
	// idea is its name in the word lists, if they have it.
	idea string
}

// request is the topic of a question, understood against one label.
type request struct {
	concepts []concept
	// sections are those that it names. It asks for nothing more if whole is set.
	sections []*sectionKind
	whole    bool
	// text is what the models read: the topic with lay words and abbreviations put into label wording.
	text string
	// glosses are the label's wordings for those of the topic that it does not use.
	glosses []string
	notes   []string
}

// mostWords bounds the work that one question can cause.
const mostWords = 120

// understand reads a topic. The label's own names are no part of it: every passage is about that drug.
func (d *Document) understand(topic string, names []string) request {
	var a request
	said := splitWords(topic)
	said = said[:min(len(said), mostWords)]
	for i, word := range said {
		if corrected := d.respell(word); corrected != word {
			said[i] = corrected
			a.notes = append(a.notes, fmt.Sprintf("Read '%s' as '%s'.", word, corrected))
		}
	}
	strength := strengthWords(names)
	a.sections, a.whole = namedSections(slices.DeleteFunc(slices.Clone(said), func(word string) bool {
		return strength[word] || d.productRole(concept{role: binding}, word) == everyday
	}))
	var text []string
	var previous concept
	var compounds []concept
	all := said
	for len(said) > 0 {
		before := all[:len(all)-len(said)]
		meaning, n := vocabulary().longest(said)
		phrase := said[:max(n, 1)]
		said = said[len(phrase):]
		text = append(text, forModels(phrase, meaning)...)
		c, ok := d.newConcept(phrase, meaning)
		if !ok || (n == 0 || meaning.drug) && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, phrase[0]) }) {
			previous = concept{}
			continue
		}
		c.from, c.to = len(before), len(before)+len(phrase)
		c.label = strings.Join(forModels(phrase, meaning), " ")
		c.inSlot = c.role == binding && (previous.inSlot || inSlot(before))
		if (n == 0 || n == 1 && meaning.lay && !meaning.drug) && c.role == binding && !surelyBinds(c.said, before, previous, topic) {
			c.floor = doubt
		}
		if strength[c.said] {
			c.floor = doubt
		}
		if !slices.ContainsFunc(a.concepts, c.same) {
			a.concepts = append(a.concepts, c)
		}
		if both, is := compound(previous, c); is {
			compounds = append(compounds, both)
		}
		previous = c
	}
	a.glosses = d.glosses(a.concepts, stems(all))
	a.concepts = append(a.concepts, compounds...)
	d.translate(&a, all, topic)
	a.text = strings.Join(text, " ")
	if len(a.concepts) == 0 && len(a.sections) == 0 {
		return d.understand("what is it used for", nil)
	}
	return a
}

// glosses returns a wording of the label's for each concept that it has under none of the asker's words.
func (d *Document) glosses(concepts []concept, asked []string) (glosses []string) {
	for _, c := range concepts {
		i := slices.IndexFunc(c.forms, d.says)
		if c.role != everyday && i >= 0 && c.forms[i].text != "" && !slices.ContainsFunc(c.forms, func(f form) bool { return f.in(asked) && d.says(f) }) {
			glosses = words.AppendNew(glosses, c.forms[i].text)
		}
	}
	return glosses
}

// strengthWords returns the words of the strengths among a product's names. Such a strength says which product is meant:
// a passage for that dose is the better answer, but most passages hold for all strengths and name none.
func strengthWords(names []string) words.Set {
	found := words.Set{}
	for _, name := range names {
		if strengths := drug.FindStrengths(name, drug.Tokenize(name)); len(strengths) == 1 && strengths[0].Written == name {
			maps.Copy(found, words.NewSet(splitWords(name)...))
		}
	}
	return found
}

func (c concept) same(other concept) bool {
	return c.said == other.said || c.topic != nil && c.topic == other.topic
}

// forModels keeps a turn of phrase, which the models read well, and spells out what they would not know.
func forModels(phrase []string, meaning sense) []string {
	const abbreviation = 4
	said := strings.Join(phrase, " ")
	switch {
	case meaning.idea == nil || said == meaning.name || isNumber(meaning.name):
		return phrase
	case meaning.topic != nil && meaning.topic.Loose:
		return phrase
	case meaning.lay && (meaning.topic == nil || len(phrase) == 1):
		return []string{meaning.name}
	case meaning.lay || len(said) <= abbreviation && !vocabulary().everyday[words.Stem(said)]:
		return []string{said, meaning.name}
	}
	return phrase
}

func (d *Document) newConcept(phrase []string, meaning sense) (concept, bool) {
	l := vocabulary()
	c := concept{said: strings.Join(phrase, " "), role: binding}
	stem := words.Stem(c.said)
	if len(phrase) == 1 && !meaning.lay && (words.IsStopWord(c.said) && meaning.idea == nil || l.filler[stem]) {
		return c, false
	}
	if meaning.idea == nil {
		c.forms = append(d.relatives(stem), form{stems: []string{stem}, level: 1})
	} else {
		c.forms, c.topic, c.idea = slices.Clone(meaning.forms), meaning.topic, meaning.name
		if meaning.drug {
			c.drug = meaning.name
		}
		if meaning.lay && c.topic == nil && !words.IsStopWord(stem) { // "AED" is stemmed to "a"
			c.forms = append(c.forms, newForm(c.said, 1))
		}
	}
	if value, err := strconv.ParseFloat(c.said, 64); err == nil && isNumber(c.said) {
		c.number = &value
	}
	// The stemmer takes "systemic" for "system", but the adjective is no everyday word.
	plain := l.everyday[stem] && (!adjective.MatchString(c.said) || slices.Contains(strings.Fields(everydayFile), c.said))
	switch {
	case c.topic != nil && !c.topic.Loose:
		c.role = topical
	case c.topic != nil, meaning.idea == nil && plain, words.IsStopWord(c.said):
		c.role = everyday
	case meaning.idea != nil && (l.everyday[words.Stem(meaning.name)] || isNumber(meaning.name) && c.number == nil):
		c.role = everyday
	}
	if meaning.idea == nil {
		c.role = d.productRole(c, c.said)
	} else {
		c.role = d.productRole(c, meaning.name)
	}
	return c, true
}

func isNumber(word string) bool { return word != "" && unicode.IsDigit(rune(word[0])) }

// relatives finds the forms of a word that the stemmer leaves apart, such as "thrombocytopenia" and "thrombocytopenic".
func (d *Document) relatives(stem string) []form {
	const shortest, ending, level = 6, 2, 0.85
	if strings.ContainsAny(stem, "0123456789") {
		return nil
	}
	var found []form
	if len(d.postings[stem+"i"]) > 0 && len(stem) > 3 { // an adjective in -y
		found = append(found, form{stems: []string{stem + "i"}, level: level})
	}
	if len(stem) < shortest {
		return found
	}
	for other := range d.postings {
		shared := 0
		for shared < min(len(stem), len(other)) && stem[shared] == other[shared] {
			shared++
		}
		if other != stem && shared >= shortest && len(stem)-shared <= ending && len(other)-shared <= ending {
			found = append(found, form{stems: []string{other}, level: level})
		}
	}
	slices.SortFunc(found, func(a, b form) int { return slices.Compare(a.stems, b.stems) })
	return found
}

// namedSections returns the sections that a question names, and whether it holds nothing else.
func namedSections(said []string) (named []*sectionKind, alone bool) {
	alone = true
	for len(said) > 0 {
		kind, n := sectionNamed(said)
		if kind != nil && !slices.Contains(named, kind) {
			named = append(named, kind)
		}
		if kind == nil && !words.IsStopWord(said[0]) && !vocabulary().filler[words.Stem(said[0])] {
			alone = false
		}
		said = said[max(n, 1):]
	}
	return named, alone && len(named) > 0
}

func sectionNamed(said []string) (found *sectionKind, length int) {
	sameWord := func(a, b string) bool { return strings.TrimSuffix(a, "s") == strings.TrimSuffix(b, "s") }
	said = said[:min(len(said), 8)]
	for _, kind := range sectionKinds {
		for _, phrase := range phrases(kind.Asked) {
			name := strings.Fields(phrase)
			if len(name) > length && len(name) <= len(said) && slices.EqualFunc(name, said[:len(name)], sameWord) {
				found, length = kind, len(name)
			}
		}
	}
	return found, length
}

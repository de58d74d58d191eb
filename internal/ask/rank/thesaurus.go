package rank

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
)

var (
	//go:embed data/topics.yaml
	topicFile []byte
	//go:embed data/special.yaml
	specialFile []byte
	//go:embed data/synonyms.txt
	synonymFile string
	//go:embed data/filler.txt
	fillerFile string
	//go:embed data/everyday.txt
	everydayFile string
)

// topic is one entry of data/topics.yaml.
type topic struct {
	Words    string
	Sections map[string]float64
	Shape    pattern
	Overview string
	Loose    bool
	Binds    bool
}

// form is one wording of an idea.
type form struct {
	text  string
	stems []string
	// exact is set when stop words are part of it, so that its words must stand together and in order.
	exact bool
	// level is how surely it means the idea, up to 1.
	level float64
	// slack is how much further apart than usual its words may stand.
	slack int
}

const relatedLevel = 0.7

func newForm(text string, level float64) form {
	all := splitWords(text)
	return form{text: text, stems: stems(all), exact: slices.ContainsFunc(all, words.IsStopWord), level: level}
}

// idea is one line of data/synonyms.txt, or the words of a topic.
type idea struct {
	name  string
	forms []form
	topic *topic
	// drug is set for a drug.Member, whose related wording is its class.
	drug bool
}

// sense is what a phrase in a question means. A lay phrase is one that labels do not use.
type sense struct {
	*idea
	lay bool
}

type thesaurus struct {
	ideas []*idea
	// byStems is keyed by stems joined with spaces. A lay word on its own is in byWord, unstemmed,
	// because "periods" and "contacts" do not mean what their stems do.
	byStems, byWord  map[string]sense
	filler, everyday map[string]bool
	// spelled holds every word above as it is written, to tell typing errors from words.
	spelled map[string]bool
	special []struct{ Said, Asked pattern }
}

const longestPhrase = 5

var vocabulary = sync.OnceValue(func() *thesaurus {
	l := &thesaurus{byStems: map[string]sense{}, byWord: map[string]sense{}, spelled: map[string]bool{}}
	mustLoad(specialFile, &l.special)
	var topics []*topic
	mustLoad(topicFile, &topics)
	for _, t := range topics {
		l.add(t.Words, t)
	}
	for _, line := range append(rulefile.Lines(synonymFile), drug.Synonyms()...) {
		l.add(line, nil)
	}
	for _, m := range drug.Members() {
		l.add(m.Generic+" < "+strings.Join(m.Aliases, ",")+" ~ "+strings.Join(m.Classes, ","), nil).drug = true
	}
	l.widenRelated()
	l.filler, l.everyday = l.stemSet(fillerFile), l.stemSet(everydayFile)
	return l
})

// add reads "wording, ... < lay words, ... ~ related wording, ...". The first idea to claim a phrase keeps it.
func (l *thesaurus) add(line string, t *topic) *idea {
	for _, word := range splitWords(line) {
		l.spelled[word] = true
	}
	line, related, _ := strings.Cut(line, "~")
	line, lay, _ := strings.Cut(line, "<")
	entry := &idea{name: phrases(line)[0], topic: t}
	l.ideas = append(l.ideas, entry)
	claim := func(table map[string]sense, key string, lay bool) {
		if _, taken := table[key]; !taken {
			table[key] = sense{entry, lay}
		}
	}
	for _, phrase := range phrases(line) {
		entry.forms = append(entry.forms, newForm(phrase, 1))
		claim(l.byStems, strings.Join(stems(splitWords(phrase)), " "), false)
	}
	for _, phrase := range phrases(related) {
		entry.forms = append(entry.forms, newForm(phrase, relatedLevel))
	}
	for _, phrase := range phrases(lay) {
		if parts := splitWords(phrase); len(parts) == 1 {
			claim(l.byWord, phrase, true)
			claim(l.byWord, phrase+"s", true)
		} else {
			claim(l.byStems, strings.Join(stems(parts), " "), true)
		}
	}
	return entry
}

// widenRelated lets a related wording stand for all its own wordings, as "dialysis" does for "hemodialysis".
// It goes one step only: what is related to a related thing is seldom the same thing.
func (l *thesaurus) widenRelated() {
	for _, entry := range l.ideas {
		for _, related := range entry.forms {
			other, known := l.byStems[strings.Join(related.stems, " ")]
			if entry.topic != nil || related.level == 1 || !known || other.topic != nil {
				continue
			}
			for _, f := range other.forms {
				if f.level == 1 && !slices.ContainsFunc(entry.forms, func(held form) bool { return slices.Equal(held.stems, f.stems) }) {
					f.level = relatedLevel
					entry.forms = append(entry.forms, f)
				}
			}
		}
	}
}

// longest returns the sense of the longest known phrase at the start of words, and its length, or 0.
func (l *thesaurus) longest(words []string) (sense, int) {
	stemmed := stems(words[:min(len(words), longestPhrase)])
	for n := len(stemmed); n > 0; n-- {
		if found, ok := l.byWord[words[0]]; ok && n == 1 {
			return found, 1
		}
		if found, ok := l.byStems[strings.Join(stemmed[:n], " ")]; ok {
			return found, n
		}
	}
	return sense{}, 0
}

func (l *thesaurus) stemSet(file string) map[string]bool {
	set := map[string]bool{}
	for _, word := range splitWords(strings.Join(rulefile.Lines(file), " ")) {
		set[words.Stem(word)], l.spelled[word] = true, true
	}
	return set
}

func phrases(list string) []string {
	var found []string
	for phrase := range strings.SplitSeq(list, ",") {
		if phrase = strings.TrimSpace(phrase); phrase != "" {
			found = append(found, phrase)
		}
	}
	return found
}

// splitWords flattens raised and lowered characters first, so that B₁₂ is found as b12.
func splitWords(text string) []string { return words.Words(norm.NFKC.String(text)) }

func stems(all []string) []string {
	out := make([]string, len(all))
	for i, word := range all {
		out[i] = words.Stem(word)
	}
	return out
}

package clinical

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/text/rulefile"
)

// The kinds of entry in the vocabulary. Its users add cues of their own.
const (
	Sign      = "sign"
	Site      = "site"
	Quality   = "quality"
	Condition = "condition"
	Measure   = "measure"
	Group     = "group"
	Cue       = "cue"
)

var (
	//go:embed vocabulary.txt
	vocabularyText string
	//go:embed acute.txt
	acuteText string
)

// Vocabulary returns the clinical vocabulary.
var Vocabulary = sync.OnceValue(func() *Lexicon { return mustParse(vocabularyText + "\n" + acuteText) })

// Lexicon finds known phrases in text. It is safe for concurrent use.
type Lexicon struct {
	source      string
	traits      map[string]map[string][]string // by name, then by trait
	byWord      map[string][]phrase
	byPrefix    []prefixed
	known       map[string]bool
	correctable []string
}

type phrase struct {
	meaning  *Meaning
	order    int
	sequence []*pattern
}

type prefixed struct {
	prefix string
	phrase
}

// Meaning is what a phrase stands for.
type Meaning struct {
	Kind, Name string
	// Where, Suspect and Quality are what a phrase for a sign says besides, as "headache" names a site.
	Where, Suspect, Quality string
	// Denied is set for a phrase that says the opposite, as "weight stable" does.
	Denied bool
}

// With returns a lexicon that also holds the given entries. It panics on a malformed one, since all are embedded.
func (l *Lexicon) With(entries string) *Lexicon { return mustParse(l.source + "\n" + entries) }

// Only returns a lexicon of the given entries alone, which may use this one's classes.
func (l *Lexicon) Only(entries string) *Lexicon {
	classes := slices.DeleteFunc(rulefile.Entries(l.source, " "), func(line string) bool { return !strings.HasPrefix(line, "class ") })
	return mustParse(strings.Join(classes, "\n") + "\n" + entries)
}

var entryLine = regexp.MustCompile(`^(\w+) ([\w-]+)(?:@([\w-]+))?(?:>([\w-]+))?(?:\+([\w-]+))?(!)?((?: [\w-]+(?::\S+)?)*)(?: = (.+))?$`)

func mustParse(source string) *Lexicon {
	l := &Lexicon{source: source, traits: map[string]map[string][]string{}, byWord: map[string][]phrase{}, known: map[string]bool{}}
	classes := map[string]*pattern{}
	medical := map[string]bool{}
	for order, line := range rulefile.Entries(source, " ") {
		m := entryLine.FindStringSubmatch(line)
		if m == nil {
			panic("malformed vocabulary entry: " + line)
		}
		p, err := parsePattern(m[8], classes)
		if err != nil {
			panic(fmt.Sprintf("vocabulary entry %s: %v", m[2], err))
		}
		if m[1] == "class" {
			classes[m[2]] = p
			continue
		}
		l.addTraits(m[2], "kind:"+m[1]+m[7])
		l.add(&Meaning{Kind: m[1], Name: m[2], Where: m[3], Suspect: m[4], Quality: m[5], Denied: m[6] != ""}, order, p)
		p.walk(func(word string) {
			l.known[word] = true
			// Words in -ing are too near each other: "smelling" is one letter from "swelling".
			if (m[1] == Sign || m[1] == Condition) && len(word) >= shortestCorrected && !strings.HasSuffix(word, "ing") && !strings.HasSuffix(word, "*") {
				medical[word] = true
			}
		})
	}
	l.correctable = slices.Sorted(maps.Keys(medical))
	return l
}

func (l *Lexicon) addTraits(name, traits string) {
	if l.traits[name] == nil {
		l.traits[name] = map[string][]string{}
	}
	for _, trait := range strings.Fields(traits) {
		key, values, _ := strings.Cut(trait, ":")
		l.traits[name][key] = append(l.traits[name][key], strings.Split(values, ",")...)
	}
}

func (l *Lexicon) add(meaning *Meaning, order int, p *pattern) {
	for _, sequence := range p.choices {
		words, _ := openers(sequence)
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
			entry := phrase{meaning, order, sequence}
			if prefix, ok := strings.CutSuffix(word, "*"); ok {
				l.byPrefix = append(l.byPrefix, prefixed{prefix, entry})
			} else {
				l.byWord[strings.ToLower(word)] = append(l.byWord[strings.ToLower(word)], entry)
			}
		}
	}
}

// Scan finds phrases and links signs to their sites. A phrase inside a longer one is dropped, so that "coughing up
// blood" is no cough; phrases of the same words are all kept.
func (l *Lexicon) Scan(source string) *Text {
	t := &Text{Source: source, Tokens: l.tokenize(source)}
	var all []Mention
	for at := range t.Tokens {
		all = append(all, l.mentionsAt(t.Tokens, at)...)
	}
	for _, m := range all {
		inside := func(other Mention) bool {
			return other.Start <= m.Start && other.End >= m.End && len(other.used) > len(m.used) &&
				!slices.ContainsFunc(m.used, func(token int) bool { return !other.Uses(token) })
		}
		if !slices.ContainsFunc(all, inside) {
			t.Mentions = append(t.Mentions, m)
		}
	}
	t.linkSites()
	return t
}

func (l *Lexicon) mentionsAt(tokens []Token, at int) []Mention {
	word := tokens[at].Word
	candidates := slices.Clone(l.byWord[word])
	if singular, ok := strings.CutSuffix(word, "s"); ok {
		candidates = append(candidates, l.byWord[singular]...)
	}
	if tokens[at].IsNumber {
		candidates = append(candidates, l.byWord["#"]...)
	}
	for _, p := range l.byPrefix {
		if strings.HasPrefix(word, p.prefix) {
			candidates = append(candidates, p.phrase)
		}
	}
	best := map[int]Mention{}
	for _, c := range candidates {
		match(c.sequence, tokens, at, nil, func(end int, used []int) {
			if len(used) > len(best[c.order].used) {
				best[c.order] = Mention{Meaning: *c.meaning, Start: at, End: end, used: slices.Clone(used), order: c.order}
			}
		})
	}
	found := slices.SortedFunc(maps.Values(best), func(a, b Mention) int { return cmp.Compare(a.order, b.order) })
	for i, m := range found {
		for _, token := range m.used {
			if tokens[token].IsNumber {
				found[i].Numbers = append(found[i].Numbers, tokens[token].Number)
			}
		}
	}
	return found
}

// Trait returns the values that the vocabulary gives a name under a key, such as "sex".
func Trait(name, key string) []string { return Vocabulary().traits[name][key] }

// HasTrait reports whether a name, or something that it is a kind of, has a trait.
func HasTrait(name, key string) bool { return Inherited(name, key) != nil }

// Inherited is Trait, falling back on what the name is a kind of.
func Inherited(name, key string) []string {
	values := Trait(name, key)
	for _, parent := range Trait(name, "is") {
		if values == nil {
			values = Inherited(parent, key)
		}
	}
	return values
}

// IsA reports whether name is general, or a kind or part of it.
func IsA(name, general string) bool {
	return name == general || slices.ContainsFunc(Trait(name, "is"), func(parent string) bool { return IsA(parent, general) })
}

// Label is how a name is shown to users.
func Label(name string) string {
	if label := Trait(name, "say"); label != nil {
		return strings.ReplaceAll(label[0], "_", " ")
	}
	return strings.ReplaceAll(name, "-", " ")
}

// Terms returns the label of each symptom that needs no site, and that the vocabulary reads back as itself.
var Terms = sync.OnceValue(func() (terms []string) {
	for name := range Vocabulary().traits {
		readsBack := slices.ContainsFunc(Vocabulary().Scan(Label(name)).Mentions, func(m Mention) bool { return m.Name == name && !m.Denied })
		if IsA(name, "symptom") && Trait(name, "local") == nil && readsBack {
			terms = append(terms, Label(name))
		}
	}
	return slices.Sorted(slices.Values(terms))
})

package drug

import (
	"regexp"
	"slices"
	"strings"
)

// Name is a product's name as a person or a pharmacy system writes it, with its words sorted by what they say.
type Name struct {
	text   string
	tokens []Token
	// long holds the same words with their abbreviations written out.
	long       []Token
	qualifiers []Qualifier
	strengths  []Strength
	// core holds the words that are no strength, form, route, release type or device.
	// They must be an ingredient, a salt, a brand, a labeler or a word of the product's own data.
	core []Token
}

// RxNorm tells inhalers apart by application number.
var applicationNumber = regexp.MustCompile(`^(a?nda|bla)\d+$`)

// ReadName reads a text that holds one name and nothing else.
func ReadName(text string) Name {
	text = WithoutTrademarks(text)
	return NameIn(text, Tokenize(text))
}

// NameIn reads the name that some of a text's tokens make up.
func NameIn(text string, tokens []Token) Name {
	n := Name{text: text, tokens: tokens, strengths: FindStrengths(text, tokens)}
	long := slices.Clone(tokens)
	n.long = long
	for i := range long {
		if word, ok := abbreviations[long[i].Word]; ok && len(long) > 1 {
			long[i].Word = word
		}
	}
	n.qualifiers = slices.DeleteFunc(FindQualifiers(WordsOf(long)), func(q Qualifier) bool { return q.Aspect == AspectHint })
	sorted := make([]bool, len(tokens))
	mark := func(from, to int) {
		for i := from; i < to; i++ {
			sorted[i] = true
		}
	}
	for _, q := range n.qualifiers {
		mark(q.From, q.To)
	}
	for _, s := range n.strengths {
		mark(s.From, s.To)
	}
	for i, t := range long {
		next := ""
		if i+1 < len(long) {
			next = long[i+1].Word
		}
		// "X Plus" is a combination, and a film that is no coating is a form.
		telling := t.Word == "plus" && (next == "" || sorted[i+1]) || t.Word == "film" && next != "coated"
		if !sorted[i] && (telling || !joiners[t.Word] && !packaging[t.Word]) && !hydrates[t.Word] && !applicationNumber.MatchString(t.Word) {
			n.core = append(n.core, t)
		}
	}
	return n
}

// run is consecutive words of a name.
type run []Token

func (r run) key() string { return NameWordsKey(WithoutJoiners(WordsOf(r))) }

func (r run) holds(t Token) bool {
	return slices.ContainsFunc(r, func(own Token) bool { return own.Start == t.Start })
}

func runsOf(tokens []Token) (runs []run) {
	for from := range tokens {
		for to := min(len(tokens), from+MaxNameWords); to > from; to-- {
			runs = append(runs, tokens[from:to])
		}
	}
	return runs
}

// runs are the ways in which the name may be filed: by its words as they stand, as "Effexor XR" is, and by its core.
func (n Name) runs() []run {
	runs := append(runsOf(n.core), runsOf(slices.DeleteFunc(slices.Clone(n.tokens), func(t Token) bool { return joiners[t.Word] }))...)
	return slices.DeleteFunc(runs, func(r run) bool { return len(n.core) > 0 && !slices.ContainsFunc(n.core, r.holds) })
}

// Keys returns all the keys that Resolve reads from its index.
func (n Name) Keys() (keys []string) {
	for _, r := range n.runs() {
		keys = append(keys, r.key())
	}
	if len(n.core) < 2 {
		return keys
	}
	for _, r := range runsOf(n.core) {
		keys = append(keys, LabelerKeys(n.text, r)...)
	}
	for _, t := range n.core {
		keys = append(keys, wordKey(t.Word))
	}
	return keys
}

func (n Name) written(r run) string { return n.text[r[0].Start:r[len(r)-1].End] }

// Bare is the name without its strength, form and route, as "lisinopril" is of "Lisinopril 10 mg tablet".
func (n Name) Bare() string { return strings.Join(WordsOf(n.core), " ") }

// SearchTerm returns text that every label of the product has in its own names, which is how DailyMed searches.
// Labelers differ in how they write salts, combinations and formulations, so an ingredient stands for those.
func (n Name) SearchTerm() string {
	if len(n.core) == 0 {
		return n.text
	}
	for _, r := range runsOf(n.core) {
		name := baseName(strings.Join(WordsOf(r), " "), "")
		if known, ok := Find(name); ok && known.Generic == name && !AllOrdinary(WordsOf(r)) && !n.isCombination(r) {
			return name
		}
	}
	// An unlisted name is kept as it was typed, hyphens and all, up to its first strength, form or bracket.
	first := run(n.core[:1])
	for len(first) < len(n.core) && strings.Trim(n.text[first[len(first)-1].End:n.core[len(first)].Start], " -") == "" {
		first = n.core[:len(first)+1]
	}
	return n.written(first[:max(1, len(strings.Fields(baseName(strings.Join(WordsOf(first), " "), ""))))])
}

// isCombination reports whether each word of a run is a drug's name by itself.
func (n Name) isCombination(r run) bool {
	return len(r) > 1 && !slices.ContainsFunc(r, func(t Token) bool { _, known := Find(t.Word); return !known })
}

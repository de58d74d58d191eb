package redline

import (
	"slices"
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/dictionary"
)

func tokensOf(items []*item) []token {
	if len(items) == 1 {
		return items[0].tokens
	}
	var tokens []token
	for _, it := range items {
		tokens = append(tokens, it.tokens...)
	}
	return tokens
}

// hiddenDifference finds the few ways in which case, spacing or markup alone change what equal keys say.
func hiddenDifference(l *link) string {
	a, b := tokensOf(l.old), tokensOf(l.new)
	switch {
	case !slices.Equal(unitCases(a, b), unitCases(b, a)):
		return "the case of a unit of measure changed"
	case splitsPrefix(a, b) || splitsPrefix(b, a):
		return "a space changed a word"
	case l.old[0].isRow() && l.new[0].isRow() && len(l.old) == len(l.new) && !slices.Equal(cells(a), cells(b)):
		return "a value changed column"
	case marksMoved(a, b):
		return "a footnote mark changed place"
	}
	return ""
}

// unitCases returns the units after numbers whose case is their meaning: mM is not mm, and mIU is not MIU. Text in
// capitals, on either side, tells nothing.
func unitCases(tokens, others []token) []string {
	if inCapitals(tokens) || inCapitals(others) {
		return nil
	}
	var units []string
	for i := 1; i < len(tokens); i++ {
		if t := tokens[i]; tokens[i-1].kind == number {
			switch t.text {
			case "m", "mm", "nm", "μm":
				units = append(units, t.raw)
			case "mu", "miu", "mbq", "mci":
				units = append(units, t.raw[:1])
			}
		}
	}
	return units
}

func inCapitals(tokens []token) bool {
	long := false
	for _, t := range tokens {
		if strings.ContainsFunc(t.raw, unicode.IsLower) {
			return false
		}
		long = long || t.kind == word && len(t.raw) > 3
	}
	return long
}

// splitsPrefix finds "a symptomatic" on one side where the other has "asymptomatic".
func splitsPrefix(split, joined []token) bool {
	for i := 1; i < len(split); i++ {
		prefix, stem := split[i-1].text, split[i].text
		if len(prefix) > 3 || len(stem) < 4 || !pattern("prefix").MatchString(prefix) {
			continue
		}
		count := func(tokens []token) (n int) {
			for _, t := range tokens {
				if t.text == prefix+stem {
					n++
				}
			}
			return n
		}
		if count(joined) > count(split) && dictionary.IsListed(prefix+stem) {
			return true
		}
	}
	return false
}

func marksMoved(a, b []token) bool {
	places := func(tokens []token) (at []int) {
		length := 0
		for _, t := range tokens {
			if t.kind == mark {
				at = append(at, length)
			} else if t.kind != border {
				length += len(t.text)
			}
		}
		return at
	}
	was, is := places(a), places(b)
	return len(was) == len(is) && !slices.Equal(was, is) && was[0] > 0 && is[0] > 0 // a mark in front is the footnote's own
}

func (it *item) isRow() bool { return it.kind == spl.TableRow || it.kind == spl.TableHeader }

// cells returns the keys of a row's cells, without the empty ones at its end.
func cells(tokens []token) []string {
	var keys []string
	start := 0
	for i, t := range append(slices.Clip(tokens), token{kind: border}) {
		if t.kind == border {
			keys, start = append(keys, keyOf(tokens[start:i])), i+1
		}
	}
	for len(keys) > 0 && keys[len(keys)-1] == "" {
		keys = keys[:len(keys)-1]
	}
	// Empty cells before a row's name only indent it.
	first := slices.IndexFunc(keys, func(k string) bool { return k != "" })
	if first >= 0 && (first == len(keys)-1 && first <= 1 || first < len(keys)-1 && unicode.IsLetter([]rune(keys[first])[0])) {
		keys = keys[first:]
	}
	return keys
}

// onlySpelling reports whether every difference between two units corrects a word's spelling or agreement.
func (c *comparison) onlySpelling(a, b *item) bool {
	texts := func(tokens []token) (all []string) {
		for _, t := range tokens {
			all = append(all, t.text)
		}
		return all
	}
	for _, d := range differences(texts(a.tokens), texts(b.tokens)) {
		was, is := a.tokens[d.Start:d.End], b.tokens[d.ReplStart:d.ReplEnd]
		if slices.ContainsFunc(slices.Concat(was, is), func(t token) bool { return t.kind != word }) {
			return false
		}
		if keyOf(was) == keyOf(is) || c.namesSameProduct(a.tokens[:d.Start], was, is) {
			continue
		}
		if len(was) != len(is) {
			return false
		}
		for i := range was {
			if was[i].text != is[i].text && !c.correctsSpelling(was[i], is[i]) && !agrees(was[i].text, is[i].text) {
				return false
			}
		}
	}
	return !splitsPrefix(a.tokens, b.tokens) && !splitsPrefix(b.tokens, a.tokens) &&
		slices.Equal(unitCases(a.tokens, b.tokens), unitCases(b.tokens, a.tokens))
}

// agrees holds for the two forms of an auxiliary verb or of the indefinite article, which the words around them dictate.
// Any other pair of real words may differ in meaning: one death is not deaths, nor is "discontinue" "discontinued".
func agrees(a, b string) bool {
	return singular[a] == b || singular[b] == a || min(a, b) == "a" && max(a, b) == "an"
}

// namesSameProduct holds where only "USP" or the label's one dosage form comes or goes after the product's name.
func (c *comparison) namesSameProduct(before, was, is []token) bool {
	words := slices.Concat(was, is)
	// A verb may follow, to agree with the name: "X is" becomes "X tablets are".
	if len(was) > 0 && len(is) > 0 {
		x, y := was[len(was)-1].text, is[len(is)-1].text
		if singular[x] != y && singular[y] != x {
			return false
		}
		words = slices.Concat(was[:len(was)-1], is[:len(is)-1])
	}
	products := slices.Concat(c.old.label.Products, c.new.label.Products)
	for _, t := range words {
		otherForm := func(p spl.Product) bool {
			form, _, _ := strings.Cut(strings.ToLower(p.Form), ",")
			return form != strings.TrimSuffix(t.text, "s")
		}
		if t.text != "usp" && (len(products) == 0 || slices.ContainsFunc(products, otherForm)) {
			return false
		}
	}
	return strings.HasSuffix(c.oldNames.key(before[max(0, len(before)-12):]), nameSign)
}

// correctsSpelling holds if was is a typo or the British spelling of is, and the label now has it less often.
// The dictionary lacks many medical words, so a typo where such words differ, in their first or last letters, does not count.
func (c *comparison) correctsSpelling(wasToken, isToken token) bool {
	was, is := wasToken.text, isToken.text
	switch {
	case len(was) < 4 || len(is) < 4 || dictionary.American(was) != is && !drug.Speller.IsTypo(was, is):
		return false
	case len(was) < 6 && strings.ContainsFunc(wasToken.raw[1:], unicode.IsUpper): // an abbreviation, or VIIa
		return false
	case pattern("unit").MatchString(was) || c.old.count(was) > 3 || c.new.count(was) >= c.old.count(was):
		return false
	case !dictionary.IsListed(is) && c.old.count(is) == 0:
		return false
	}
	return len(was) != len(is) || transposed(was, is) || was[1] == is[1] && (dictionary.IsListed(is) || was[len(was)-3:] == is[len(is)-3:])
}

func transposed(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// count returns how often the label uses a word.
func (v *version) count(w string) int {
	if v.words == nil {
		v.words = map[string]int{}
		for _, it := range v.items {
			for _, t := range it.tokens {
				v.words[t.text]++
			}
		}
	}
	return v.words[w]
}

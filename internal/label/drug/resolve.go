package drug

import (
	"cmp"
	"slices"
	"strings"
)

// Product is what a whole name stands for.
type Product struct {
	// Key is that of the longest filed name in it, and Found what the catalogue has there in the closest role.
	// Both are empty if no part of the name is filed.
	Key   string
	Found []Match
	// Written is that name as the text has it.
	Written string
	// Also holds the further keys that a label must have: a second name, a labeler, or a word of its product data.
	Also []string
	// Unloaded is a trade name that was given beside its generic name, and has no label of its own.
	Unloaded string
	// Leftover holds the words that nothing accounts for. They may name another product, so Found is then only the nearest.
	Leftover []string
	// Qualifiers and Details are what the rest of the name says of the label to choose.
	Qualifiers []Qualifier
	Details    []Detail
}

// Detail is a strength or an exact route. Labels that have its keys are preferred.
type Detail struct {
	// Written describes it in a sentence, and Strength is the bare strength, if it is one.
	Written, Strength string
	Keys              []string
	// Bare marks a number with no unit. If it is none of a brand's strengths, it is a part of another product's name.
	Bare bool
}

// Whole reports whether each word of the name is accounted for.
func (p Product) Whole() bool { return len(p.Found) > 0 && len(p.Leftover) == 0 }

// Resolve accounts for each word of the name, given an index of its Keys. Questions, sheets and watchlists all use it.
func (n Name) Resolve(index Index) Product {
	filed := slices.DeleteFunc(n.runs(), func(r run) bool { return len(index[r.key()]) == 0 })
	if len(filed) == 0 {
		return Product{Qualifiers: n.qualifiers}
	}
	// "Pain Relief" is a product too, but not the one that "Zorvax Pain Relief" names.
	slices.SortStableFunc(filed, func(a, b run) int {
		return cmp.Or(firstIf(!AllOrdinary(WordsOf(a)))-firstIf(!AllOrdinary(WordsOf(b))), len(b)-len(a))
	})
	var best Product
	for _, match := range index.Closest(filed[0].key()) {
		p := n.account(index, filed, match.Drug)
		if best.Found == nil || len(p.Leftover) < len(best.Leftover) {
			best = p
		}
		if len(p.Leftover) == len(best.Leftover) && slices.Equal(p.Also, best.Also) {
			best.Key, best.Found = match.Text, append(best.Found, match)
		}
	}
	// "Zorvax Sinus" is not near a product that only shares its "Sinus".
	if len(best.Leftover) > 0 && AllOrdinary(WordsOf(filed[0])) && !AllOrdinary(WordsOf(n.core)) && len(filed[0]) == 1 {
		return Product{Qualifiers: n.qualifiers}
	}
	best.Written = n.written(filed[0])
	best.Qualifiers, best.Details = n.wanted(filed[0])
	return best
}

// wanted leaves out what is a part of the filed name, as "Gel" may be of an injection's.
func (n Name) wanted(filed run) (qualifiers []Qualifier, details []Detail) {
	for _, q := range n.qualifiers {
		if filed.holds(n.tokens[q.From]) {
			continue
		}
		qualifiers = append(qualifiers, q)
		if word := n.long[q.From].Word; exactRoutes[word] {
			details = append(details, Detail{Written: "the route " + word, Keys: []string{wordKey(word)}})
		}
	}
	for _, s := range n.strengths {
		switch {
		case filed.holds(n.tokens[s.From]):
		case len(s.Keys) > 0:
			details = append(details, Detail{Written: "the strength " + s.Written, Strength: s.Written, Keys: s.Keys, Bare: s.Unit == ""})
		case hours[s.Unit] && len(n.qualifiers) == 0:
			qualifiers = append(qualifiers, Qualifier{Aspect: AspectRelease, Value: extendedRelease})
		}
	}
	return qualifiers, details
}

func firstIf(holds bool) int {
	if holds {
		return 0
	}
	return 1
}

// account explains the words outside the first filed run as those of one drug's labels.
func (n Name) account(index Index, filed []run, drug string) (p Product) {
	rest := slices.DeleteFunc(slices.Clone(n.core), filed[0].holds)
	take := func(r run) bool {
		open := !slices.ContainsFunc(n.core, func(t Token) bool { return r.holds(t) && !slices.Contains(rest, t) })
		if open {
			rest = slices.DeleteFunc(rest, r.holds)
		}
		return open
	}
	require := func(r run, key string) {
		if index.Leads(key, drug) && take(r) {
			p.Also = append(p.Also, key)
		}
	}
	for _, r := range filed[1:] {
		require(r, r.key())
	}
	for _, r := range runsOf(n.core) {
		for _, k := range LabelerKeys(n.text, r) {
			require(r, k)
		}
	}
	for _, t := range slices.Clone(rest) {
		require(run{t}, wordKey(t.Word))
	}
	for _, r := range runsOf(slices.Clone(rest)) {
		switch known, ok := Find(strings.Join(WordsOf(r), " ")); {
		case !ok || joinDrug(baseNames(known.Generic)) != drug:
		case known.Generic == known.Name:
			take(r)
		case take(r):
			p.Unloaded = n.written(r)
		}
	}
	labeled := slices.ContainsFunc(p.Also, IsLabelerKey)
	for _, t := range rest {
		// Labelers often leave "hydrochloride" out of their product data, and askers add it by habit.
		if t.Word != "hydrochloride" && !(labeled && (companyWords[t.Word] || IsLabelerLead(t.Word))) {
			p.Leftover = append(p.Leftover, n.written(run{t}))
		}
	}
	p.Leftover = append(p.Leftover, n.extraStrengths(filed[0], drug)...)
	return p
}

// extraStrengths returns the strengths if there are more of them than the drug has ingredients, as in "X 875-125".
func (n Name) extraStrengths(name run, drug string) (written []string) {
	amounts := 0
	for i, s := range n.strengths {
		joined := i > 0 && strings.ContainsAny(n.text[n.tokens[n.strengths[i-1].To-1].End:n.tokens[s.From].Start], "/-–")
		if !joined {
			amounts, written = 0, nil
		}
		if !name.holds(n.tokens[s.From]) {
			amounts, written = amounts+len(s.Keys), append(written, s.Written)
		}
		if amounts > CountIngredients(drug) {
			return written
		}
	}
	return nil
}

func baseNames(drug string) (bases []string) {
	for name := range strings.SplitSeq(drug, drugSeparator) {
		bases = append(bases, baseName(name, ""))
	}
	return bases
}

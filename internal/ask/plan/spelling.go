package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/words"
)

// correction is the verdict on a word that is neither English nor a known name.
type correction struct {
	word       string   // the one name that it can be read as
	lookAlikes []string // the names of several drugs that it is equally near
	unknown    bool     // shaped like a drug's name, and no typo of one
	near       string   // the one name that an unknown word resembles
}

// mostChecked bounds the work that a text full of nonsense can cause.
const mostChecked = 16

// checkSpelling corrects misspelt names in r.words, and returns its verdicts by position.
func (p *Planner) checkSpelling(ctx context.Context, r *parsed) (map[int]correction, error) {
	var suspects []int
	var keys, probes []string
	for i, word := range r.words {
		// The names that look like a word grow in number with the catalogue, so they are not fetched for one that it knows.
		if len(suspects) < mostChecked && len(r.index[drug.NameKey(word)]) == 0 && (isSuspect(word) || drug.GenericSpelling(word) != "") {
			suspects, keys, probes = append(suspects, i), append(keys, drug.NameKey(word), drug.ClassKey(word)), append(probes, dictionary.Probes(word)...)
		}
	}
	if len(suspects) == 0 {
		return nil, nil
	}
	names, err := p.catalog.Spellings(ctx, probes)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !slices.ContainsFunc(suspects, func(i int) bool { _, ok := dictionary.Resembles(r.words[i], name); return ok })
	})
	slices.Sort(names)
	for _, name := range names {
		keys = append(keys, drug.NameKey(name))
	}
	index, err := drug.LookUp(ctx, p.catalog, keys)
	if err != nil {
		return nil, err
	}
	corrections := map[int]correction{}
	for _, i := range suspects {
		if word := r.words[i]; len(index[drug.NameKey(word)])+len(index[drug.ClassKey(word)]) == 0 {
			if corrections[i] = (correction{word: drug.GenericSpelling(word)}); corrections[i].word == "" {
				corrections[i] = correct(word, r.text[r.tokens[i].Start:r.tokens[i].End], names, index)
			}
			if corrections[i].word != "" {
				r.words[i], r.tokens[i].Word = corrections[i].word, corrections[i].word
			}
		}
	}
	return corrections, nil
}

// isSuspect leaves out real drugs, so that one which is not loaded is never read as another.
func isSuspect(word string) bool {
	_, isDrug := drug.Find(word)
	isClass := drug.IsKnownClass(drug.ClassKey(word))
	qualifies := drug.IsQualifier(word)
	return len(word) >= 4 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" && !strings.ContainsAny(word, "0123456789") &&
		!isDrug && !isClass && !qualifies && !dictionary.IsWord(word) && !drug.IsSalt(word) && !grammar[word] && !drug.IsEveryday(word)
}

func correct(word, written string, loaded []string, index drug.Index) correction {
	loaded = slices.DeleteFunc(slices.Clone(loaded), func(name string) bool { return len(index[drug.NameKey(name)]) == 0 })
	if usual := dictionary.American(word); usual != word {
		if _, known := drug.Find(usual); known || slices.Contains(loaded, usual) {
			return correction{word: usual}
		}
	}
	nearest, fewest := drug.Speller.Nearest(word, slices.Concat(loaded, drug.InUse()))
	// Two names of one drug are no rivals.
	seen := words.Set{}
	nearest = slices.DeleteFunc(nearest, func(name string) bool {
		known, _ := drug.Find(name)
		if slices.Contains(loaded, name) {
			known.Generic = index[drug.NameKey(name)][0].Drug
		}
		repeated := seen[known.Generic]
		seen[known.Generic] = true
		return repeated
	})
	clinical := len(word) > 7 && medicalEndings.HasEnding(word) && !drug.HasStem(word)
	switch english := dictionary.NearCommonWord(word); {
	case len(nearest) == 0:
		acronym := written == strings.ToUpper(written) && len(word) < 6
		return correction{unknown: drug.HasStem(word) || !english && !clinical && !acronym}
	case fewest > 1 && (english || clinical), english && len(word) < 7:
		return correction{}
	case len(nearest) == 1 && !isTypo(word, nearest[0]):
		return correction{unknown: true, near: nearest[0]}
	case len(nearest) == 1:
		return correction{word: cmp.Or(drug.GenericSpelling(nearest[0]), nearest[0])}
	}
	return correction{lookAlikes: nearest}
}

// isTypo tells a typo from a sibling. Drugs of one family share a stem and differ in a short prefix, often by no more than
// two letters. So a name is corrected by one edit, or by more if it sounds the same and starts the same.
func isTypo(word, name string) bool {
	const prefix = 3
	return dictionary.OneEdit(word, name) ||
		dictionary.SoundAlike(word, name) && (word[:prefix] == name[:prefix] || len(word) == len(name) && word[1:] == name[1:])
}

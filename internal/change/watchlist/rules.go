package watchlist

import (
	"cmp"
	"slices"

	"github.com/labelwire/labelwire/internal/label/loinc"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/text/phrase"
	"github.com/labelwire/labelwire/schemas"
)

// DefaultCategory leaves out changes of packaging and editorial ones.
const DefaultCategory = schemas.CategoryOther

const maxRules = 200

// Rules say which changes of the watched labels matter.
type Rules struct {
	Category string   `json:"category" enum:"safety,use,other,packaging,editorial,none" doc:"the lowest that is wanted"`
	Sections []string `json:"sections" doc:"if any, only changes in these: names or LOINC codes"`
	Terms    []string `json:"terms" doc:"if any, only edits whose old or new text, or whose section's title, holds one of these"`
}

func (r Rules) check() error {
	if schemas.CategoryRank(r.Category) < 0 {
		return apierr.Invalid("%q is no category", r.Category)
	}
	if len(r.Sections) > maxRules || len(r.Terms) > maxRules {
		return apierr.Invalid("a watchlist takes at most %d sections and %[1]d terms", maxRules)
	}
	// A misspelt section would silence the list for ever.
	for _, section := range r.Sections {
		if !plainText(section) || len(sectionCodes(section)) == 0 {
			return apierr.Invalid(`%.60q is no section of a label: give a LOINC code, or a name such as "boxed warning" or "adverse reactions"`, section)
		}
	}
	for _, term := range r.Terms {
		if _, ok := phrase.Parse(term); !ok || !plainText(term) || len(term) > maxValue {
			return apierr.Invalid("%.60q is no term, which is one line of words of at most %d bytes", term, maxValue)
		}
	}
	return nil
}

func sectionCodes(section string) []string {
	if loinc.Name(section) != "" {
		return []string{section}
	}
	return loinc.Search(section)
}

// Judge returns the test of whether a change of a watched label matters. That a label is gone or replaced always does.
func (r Rules) Judge() func(schemas.Change) bool {
	var codes []string
	var titles, terms []phrase.Phrase
	for _, section := range r.Sections {
		title, _ := phrase.Parse(cmp.Or(loinc.Name(section), section))
		codes, titles = append(codes, sectionCodes(section)...), append(titles, title)
	}
	for _, text := range r.Terms {
		term, _ := phrase.Parse(text)
		terms = append(terms, term)
	}
	enough := func(category string) bool { return schemas.CategoryRank(category) >= schemas.CategoryRank(r.Category) }
	// Subsections often have no code of their own, so the path counts too.
	chosen := func(s schemas.SectionChange) bool {
		return len(codes) == 0 || slices.Contains(codes, s.TopLOINCCode) || slices.Contains(codes, s.LOINCCode) || anyIn(titles, s.Path, s.OldPath)
	}
	mentions := func(s schemas.SectionChange) bool {
		return len(terms) == 0 || anyIn(terms, s.Path, s.OldPath) ||
			slices.ContainsFunc(s.Edits, func(e schemas.Edit) bool { return enough(e.Category) && anyIn(terms, e.Old, e.New) })
	}
	return func(c schemas.Change) bool {
		switch {
		case c.Event == schemas.EventRemoved || c.Event == schemas.EventReplaced:
			return true
		case len(codes)+len(terms) == 0:
			return enough(c.Category)
		}
		return slices.ContainsFunc(c.Sections, func(s schemas.SectionChange) bool { return enough(s.Category) && chosen(s) && mentions(s) })
	}
}

func anyIn(phrases []phrase.Phrase, a, b string) bool {
	return slices.ContainsFunc(phrases, func(p phrase.Phrase) bool { return p.In(a) || p.In(b) })
}

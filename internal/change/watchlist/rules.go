package watchlist

import (
	"cmp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/wording"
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
	Category   string   `json:"category" enum:"safety,use,other,packaging,editorial,none" doc:"the lowest that is wanted"`
	Importance string   `json:"importance,omitempty" enum:"major,minor,nothing" doc:"the lowest that is wanted"`
	Sections   []string `json:"sections" doc:"if any, only changes in these: names or LOINC codes"`
	Terms      []string `json:"terms" doc:"if any, only edits whose old or new text, or whose section's title, holds one of these"`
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
	chosen, watched := r.chosen(), r.Watched()
	matters := func(s schemas.SectionChange) bool {
		// The empty edit lets a section match by its title alone.
		return r.enough(s.Category) && chosen(s) && (watched == nil || watched(s, schemas.Edit{Category: s.Category}) ||
			slices.ContainsFunc(s.Edits, func(e schemas.Edit) bool { return watched(s, e) }))
	}
	return func(c schemas.Change) bool {
		switch {
		case c.Event == schemas.EventRemoved || c.Event == schemas.EventReplaced:
			return true
		case !slices.Contains(news.From(r.Importance), cmp.Or(c.Importance, news.ByCategory(c.Category))):
			return false
		case len(r.Sections)+len(r.Terms) == 0:
			return r.enough(c.Category)
		}
		return slices.ContainsFunc(c.Sections, matters)
	}
}

func (r Rules) enough(category string) bool {
	return schemas.CategoryRank(category) >= schemas.CategoryRank(r.Category)
}

// chosen returns the test of a section. Subsections often have no code of their own, so the path counts too.
func (r Rules) chosen() func(schemas.SectionChange) bool {
	var codes []string
	var titles []phrase.Phrase
	for _, section := range r.Sections {
		title, _ := phrase.Parse(cmp.Or(loinc.Name(section), section))
		codes, titles = append(codes, sectionCodes(section)...), append(titles, title)
	}
	return func(s schemas.SectionChange) bool {
		return len(codes) == 0 || slices.Contains(codes, s.TopLOINCCode) || slices.Contains(codes, s.LOINCCode) || anyIn(titles, s.Path, s.OldPath)
	}
}

// Watched returns the test of whether an edit is one for which the terms take a change, or nil if there are none.
func (r Rules) Watched() wording.Watched {
	if len(r.Terms) == 0 {
		return nil
	}
	var terms []phrase.Phrase
	for _, text := range r.Terms {
		term, _ := phrase.Parse(text)
		terms = append(terms, term)
	}
	chosen := r.chosen()
	return func(s schemas.SectionChange, e schemas.Edit) bool {
		return r.enough(e.Category) && (anyIn(terms, e.Old, e.New) || anyIn(terms, s.Path, s.OldPath)) && chosen(s)
	}
}

// String says which changes the rules take.
func (r Rules) String() string {
	text := r.Category
	if r.Category != schemas.CategorySafety {
		text += " and above"
	}
	if len(news.From(r.Importance)) < len(news.From("")) {
		text += ", " + wording.AndMoreImportant(r.Importance)
	}
	return strings.TrimSuffix(text+", "+r.Limits(), ", ")
}

// Limits names the sections and terms, or is "" if there are none.
func (r Rules) Limits() string {
	var limits []string
	if len(r.Sections) > 0 {
		limits = append(limits, "in "+strings.Join(r.Sections, " or "))
	}
	if len(r.Terms) > 0 {
		limits = append(limits, "on "+strings.Join(r.Terms, " or "))
	}
	return strings.Join(limits, ", ")
}

func anyIn(phrases []phrase.Phrase, a, b string) bool {
	return slices.ContainsFunc(phrases, func(p phrase.Phrase) bool { return p.In(a) || p.In(b) })
}

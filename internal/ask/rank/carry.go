package rank

import (
	"regexp"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Carry finds, in this version of a label, the units that were quoted from another version. It fails unless every
// quoted section still reads the same under the same titles, since a sentence that comes or goes beside a quote
// can change what the quote means. Section ids and numbers may differ: they seldom survive a new version.
func (d *Document) Carry(quotes []schemas.Quote, from *Document) (units []Ref, stand bool) {
	for _, q := range quotes {
		old := from.Label.Section(q.SectionID)
		covered, ok := quote.Units(q, old)
		if !ok {
			return nil, false
		}
		s := slices.IndexFunc(d.Label.Sections, func(now spl.Section) bool {
			return now.Kind == old.Kind && plainPath(now.Path) == plainPath(old.Path) && readsAlike(&now, old, d.rendersLike(from))
		})
		if s < 0 {
			return nil, false
		}
		for _, u := range covered {
			if q.Role == schemas.RoleEvidence {
				units = append(units, Ref{s, u})
			}
		}
	}
	return units, true
}

// rendersLike is false across an upgrade of the renderer, which may give the same words other context.
func (d *Document) rendersLike(other *Document) bool { return d.Label.Renderer == other.Label.Renderer }

func readsAlike(a, b *spl.Section, inContext bool) bool {
	if len(a.Units) != len(b.Units) {
		return false
	}
	for i := range a.Units {
		if wording(a.UnitText(i)) != wording(b.UnitText(i)) || inContext && !slices.Equal(a.Units[i].Needs, b.Units[i].Needs) {
			return false
		}
	}
	return true
}

func spaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// wording leaves out commas between words, which are no news in text that is not itself quoted.
func wording(text string) string { return strings.ReplaceAll(spaced(text), ", ", " ") }

// quantityTitle opens with a number that is no section's, as in "6 to 11 Years" or "2.5 mg Tablets".
var quantityTitle = regexp.MustCompile(`(?i)^\s*[\d.]+\s*(?:[-–%]\s*\d|%|(?:to|through|and|or|mg|mcg|g|kg|ml|(?:hour|day|week|month|year)s?)\b)`)

func plainPath(path string) string {
	titles := strings.Split(path, spl.PathSeparator)
	for i, title := range titles {
		titles[i] = spl.PlainTitle(title)
		if quantityTitle.MatchString(title) {
			titles[i] = spaced(strings.ToLower(title))
		}
	}
	return strings.Join(titles, spl.PathSeparator)
}

// News reports whether the label says anything that another version does not, and that may bear on the question:
// it stands near one of the question's conditions, or has its topic's words or section.
// It errs towards yes, which costs only a fresh search.
func (s *Search) News(other *Document) bool {
	known, inContext := map[string]bool{}, s.doc.rendersLike(other)
	for i := range other.units {
		known[other.identity(i, inContext)] = true
	}
	conditional := slices.ContainsFunc(s.concepts, func(c concept) bool { return c.role == binding })
	for i := range s.doc.units {
		u := &s.doc.units[i]
		bears := func(p presence) bool {
			switch {
			case p.role == binding:
				return p.near(s.doc, i) > inSameSection
			case p.preference(u.kinds) > 0:
				return true
			case u.declared.has("panel"): // a carton repeats "dosage" and "tablets" whatever changed
				return false
			case u.declared.has("supplied"): // every pack is listed in mg, which elsewhere hints at a dose
				return p.framed[i] == 1
			}
			return p.framed[i] > 0 && (p.role == topical || !conditional)
		}
		if !known[s.doc.identity(i, inContext)] && slices.ContainsFunc(s.found, bears) {
			return true
		}
	}
	return false
}

// identity includes what a unit is read under: the same row below another header says something else.
func (d *Document) identity(i int, inContext bool) string {
	u := &d.units[i]
	parts := []string{plainPath(d.section(u).Path), spaced(u.text)}
	for _, need := range u.Needs {
		if inContext {
			parts = append(parts, spaced(d.at(Ref{u.Section, need}).text))
		}
	}
	return wording(strings.Join(parts, "\x00"))
}

// SameQuotes reports whether two answers quote the same words from the same labels under the same titles,
// whichever versions they cite.
func SameQuotes(a, b []schemas.Quote) bool {
	keys := func(quotes []schemas.Quote) []string {
		var all []string
		for _, q := range quotes {
			all = append(all, strings.Join([]string{q.Metadata.SetID, plainPath(q.Metadata.SectionPath), q.Role, spaced(q.Text)}, "\x00"))
		}
		slices.Sort(all)
		return all
	}
	return slices.Equal(keys(a), keys(b))
}

package rank

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/labelwire/labelwire/internal/label/spl"
)

var (
	// leansBack opens a sentence that makes no sense without the one before it.
	leansBack = regexp.MustCompile(`^(This|These|Those|Such|It|They|However|Therefore|Thus|Hence|Consequently|Otherwise|Thereafter|Then|But|Nevertheless|If so|If this|If these|In (these|such|this|those) \w+|For (these|such|this) \w+)\b`)
	selfNamed = regexp.MustCompile(`^(This (drug|product|medicine|medication)|It is (not known|unknown|recommended|important))`)
	// qualifies opens a sentence that takes back part of the one before it.
	qualifies = regexp.MustCompile(`^(However|But|Nevertheless|Nonetheless|Except|An exception|The exception)\b`)
	// goesOn opens the next step of a regimen, without which a loading dose passes for the whole.
	goesOn = regexp.MustCompile(`(?i)^(then|thereafter|subsequent\w*|follow|(\w+ ){2}later|(starting|beginning) (on|at) (day|week))\b`)
)

// context returns, in order, the units without which one could mislead: those that the parser says it needs,
// the sentence that it leans on, and the sentence that qualifies it or goes on with its regimen.
func (d *Document) context(ref Ref) []Ref {
	u, units := d.at(ref), d.sectionUnits(ref.Section)
	wanted := slices.Clone(u.Needs)
	prose := func(i int) bool {
		return i >= 0 && i < len(units) && units[i].Block == u.Block && u.Kind == spl.Sentence && units[i].Kind == spl.Sentence
	}
	if prose(ref.Unit-1) && leansBack.MatchString(u.text) && !selfNamed.MatchString(u.text) {
		wanted = append(wanted, ref.Unit-1)
	}
	if prose(ref.Unit+1) && qualifies.MatchString(units[ref.Unit+1].text) {
		wanted = append(wanted, ref.Unit+1)
	}
	next := ref.Unit + 1
	if u.declared.has("dosage") && next < len(units) && givesDose.MatchString(u.text) && goesOn.MatchString(units[next].text) && givesDose.MatchString(units[next].text) {
		wanted = append(wanted, next)
	}
	slices.Sort(wanted)
	var refs []Ref
	for _, i := range slices.Compact(wanted) {
		refs = append(refs, Ref{ref.Section, i})
	}
	return refs
}

// introduced returns the items or rows that a lead-in announces, as many as fit in a short answer.
// A footnote to a dose table means nothing alone either, so it brings the rows that it is a note on.
func (d *Document) introduced(ref Ref) []Ref {
	const room = 900
	u := d.at(ref)
	if !strings.HasSuffix(strings.TrimSpace(tidy(u.text)), ":") && u.Kind == spl.Sentence {
		return nil
	}
	others := d.sectionUnits(ref.Section)[ref.Unit+1:]
	if u.Kind == spl.Footnote {
		if !u.declared.has("dosage") {
			return nil
		}
		others = d.sectionUnits(ref.Section)[:ref.Unit]
	}
	var items []Ref
	size := 0
	for _, next := range others {
		if !d.follows(next.Ref, ref) || !next.states() {
			continue
		}
		if size += utf8.RuneCountInString(next.text); size > room && len(items) > 0 {
			break
		}
		items = append(items, next.Ref)
	}
	return items
}

// Complete adds to chosen units the items that a lead-in among them announces, unless one is chosen already.
// A table's header or footnote does not count as one. It also completes a dose table.
func (d *Document) Complete(chosen []Ref) []Ref {
	complete := slices.Clone(chosen)
	for _, ref := range chosen {
		if !slices.ContainsFunc(chosen, func(other Ref) bool {
			return other.Section == ref.Section && !d.at(other).frames() && d.follows(other, ref)
		}) {
			complete = append(complete, d.introduced(ref)...)
		}
		complete = append(complete, d.doseTable(ref, chosen)...)
	}
	slices.SortFunc(complete, compareRefs)
	return slices.Compact(complete)
}

// doseTable returns all the rows of a short dose table of which a row and another are chosen. The question then
// singles out no band, and some of them would pass for all.
func (d *Document) doseTable(row Ref, chosen []Ref) (rows []Ref) {
	const room = 1000
	u := d.at(row)
	beside := func(other Ref) bool {
		return other.Section == row.Section && d.at(other).Kind == spl.TableRow && d.at(other).Block == u.Block
	}
	if !beside(row) || !u.declared.has("dosage") || !slices.ContainsFunc(chosen, func(other Ref) bool { return other != row && beside(other) }) {
		return nil
	}
	size := 0
	for _, other := range d.sectionUnits(row.Section) {
		if beside(other.Ref) {
			rows, size = append(rows, other.Ref), size+utf8.RuneCountInString(other.text)
		}
	}
	if size > room {
		return nil
	}
	return rows
}

// follows reports whether a unit is read under another of its section, which may stand above its table's caption.
func (d *Document) follows(item, lead Ref) bool {
	needs, caption := d.at(item).Needs, Ref{lead.Section, lead.Unit + 1}
	return slices.Contains(needs, lead.Unit) ||
		slices.Contains(needs, caption.Unit) && d.at(caption).Kind == spl.Caption && d.at(lead).Kind == spl.Sentence
}

func (u *unit) frames() bool { return u.Kind == spl.TableHeader || u.Kind == spl.Footnote }

// companions returns all that is quoted with a unit when it alone is chosen.
func (d *Document) companions(ref Ref) []Ref {
	var all []Ref
	for _, part := range d.Complete([]Ref{ref}) {
		all = append(append(all, part), d.context(part)...)
	}
	slices.SortFunc(all, compareRefs)
	return slices.DeleteFunc(slices.Compact(all), func(other Ref) bool { return other == ref })
}

// Quoted returns the text of a unit and its companions.
func (d *Document) Quoted(ref Ref) string {
	var texts []string
	for _, one := range slices.SortedFunc(slices.Values(append(d.companions(ref), ref)), compareRefs) {
		texts = append(texts, d.at(one).text)
	}
	return strings.Join(texts, "\n")
}

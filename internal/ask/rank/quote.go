package rank

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Cut turns chosen units, best first, into quotes with their context. Sections come in the order of their best
// unit, and the quotes of one section in the label's order. This is the only place where a quote gets its words.
func (d *Document) Cut(chosen []Ref, rxcui string) ([]schemas.Quote, error) {
	place := map[int]int{}
	for _, ref := range chosen {
		if !d.holds(ref) {
			return nil, fmt.Errorf("label %s version %d has no unit %d in section %d", d.Label.SetID, d.Label.Version, ref.Unit, ref.Section)
		}
		if _, seen := place[ref.Section]; !seen {
			place[ref.Section] = len(place)
		}
	}
	roles := d.roles(d.Complete(chosen))
	refs := slices.SortedFunc(maps.Keys(roles), func(a, b Ref) int {
		return cmp.Or(place[a.Section]-place[b.Section], a.Unit-b.Unit)
	})
	var quotes []schemas.Quote
	for len(refs) > 0 {
		n := 1
		for n < len(refs) && refs[n] == (Ref{refs[0].Section, refs[0].Unit + n}) && roles[refs[n]] == roles[refs[0]] {
			n++
		}
		quotes = append(quotes, d.quote(refs[:n], roles[refs[0]], rxcui))
		refs = refs[n:]
	}
	return quotes, nil
}

func (d *Document) roles(evidence []Ref) map[Ref]string {
	roles := map[Ref]string{}
	var queue []Ref
	for _, ref := range evidence {
		roles[ref] = schemas.RoleEvidence
		queue = append(queue, d.context(ref)...)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if ref := queue[0]; roles[ref] == "" {
			roles[ref] = schemas.RoleContext
			for _, need := range d.at(ref).Needs {
				queue = append(queue, Ref{ref.Section, need})
			}
		}
	}
	return roles
}

func (d *Document) quote(run []Ref, role, rxcui string) schemas.Quote {
	first, last := d.at(run[0]), d.at(run[len(run)-1])
	section := d.section(first)
	citation := cite(d.Label, section)
	citation.RxCUI = rxcui
	for _, ref := range run {
		if c := d.at(ref).chunk; c >= 0 && !slices.Contains(citation.SourceChunkIDs, d.Chunks[c].ID) {
			citation.SourceChunkIDs = append(citation.SourceChunkIDs, d.Chunks[c].ID)
		}
	}
	return schemas.Quote{
		Role: role, Text: section.Text[first.Start:last.End],
		SectionID: section.ID, Start: first.Start, End: last.End, Metadata: citation,
	}
}

// cite fills all of a citation that follows from the source file alone.
func cite(label *spl.Label, section *spl.Section) schemas.Citation {
	const unclassified = "42229-5"
	code := section.TopLOINCCode
	if (code == "" || code == unclassified) && section.LOINCCode != "" {
		code = section.LOINCCode
	}
	name := spl.SectionName(code)
	if name == "" || code == unclassified {
		top, _, _ := strings.Cut(section.Path, spl.PathSeparator)
		name = strings.ToUpper(plainTitle(top))
	}
	updated := label.EffectiveDate
	if day, err := time.Parse(time.DateOnly, updated); err == nil {
		updated = day.Format("January 2, 2006")
	}
	return schemas.Citation{
		DrugName: label.DrugName, Labeler: label.Labeler, SetID: label.SetID, RootID: label.DocumentID, Version: label.Version,
		EffectiveDate: label.EffectiveDate, LastUpdated: updated,
		LOINCCode: code, LOINCSection: name, SectionPath: section.Path,
		ValidationScore: 100, SourceSHA256: label.SourceSHA256, URL: label.URL(),
	}
}

// Render writes quotes as an answer's text. Quotes from one section share a source line, and "[…]" stands
// wherever text between them is left out.
func Render(quotes []schemas.Quote) string {
	const separator = 8 // bytes; anything longer between two quotes is more than white space and a list marker
	var out strings.Builder
	for i, q := range quotes {
		out.WriteString(q.Text)
		if i+1 < len(quotes) && sameSection(q, quotes[i+1]) {
			if out.WriteString("\n"); quotes[i+1].Start-q.End > separator && !partedByRule(quotes, i) {
				out.WriteString("[…]\n")
			}
			continue
		}
		m := q.Metadata
		fmt.Fprintf(&out, "\n[Source: %s (%s), %s, set %s version %d, %s]\n\n", m.DrugName, m.Labeler, m.SectionPath, m.SetID, m.Version, m.LastUpdated)
	}
	return strings.TrimSpace(out.String())
}

// partedByRule reports whether quote i ends with a table's header, and the next begins just under its rule.
// A short row can be as long as the rule, so the length counts only after the first row that is quoted.
func partedByRule(quotes []schemas.Quote, i int) bool {
	q := quotes[i]
	header := lastLine(q.Text)
	if q.Role != schemas.RoleContext || !strings.HasPrefix(header, "|") || strings.Contains(q.Text, "|\n|") ||
		i > 0 && sameSection(quotes[i-1], q) && header == q.Text && strings.HasPrefix(lastLine(quotes[i-1].Text), "|") {
		return false
	}
	columns := strings.Count(header, "|") - strings.Count(header, `\|`) - 1
	return quotes[i+1].Start-q.End == len("\n|\n")+columns*len("---|")
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func sameSection(a, b schemas.Quote) bool {
	return a.SectionID == b.SectionID && a.Metadata.SetID == b.Metadata.SetID && a.Metadata.Version == b.Metadata.Version
}

// Partial names the sections in which chosen units hold only some items of a list, so that no one takes them for all.
func (d *Document) Partial(chosen []Ref) []string {
	roles := d.roles(d.Complete(chosen))
	var paths []string
	for _, ref := range slices.SortedFunc(maps.Keys(roles), compareRefs) {
		u := d.at(ref)
		if u.Kind == spl.ListItem && slices.ContainsFunc(d.sectionUnits(ref.Section), func(other unit) bool {
			return other.Block == u.Block && other.Kind == spl.ListItem && roles[other.Ref] == ""
		}) {
			paths = append(paths, d.section(u).Path)
		}
	}
	return slices.Compact(paths)
}

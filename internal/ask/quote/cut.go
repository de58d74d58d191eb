// Package quote cuts quotes from a label and checks them. It is all the code that decides whether an answer's words
// are the label's, and it uses no model, index or database: only a parsed label.
//
// Cut makes quotes, Render writes them as an answer's text, and Verify and VerifyAnswer check both without trusting
// how they were made.
package quote

import (
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Selection names the units of one section that are to be quoted, by their indexes.
type Selection struct {
	Section int
	// Evidence answers the question. Context is quoted with it, as are all the units that either needs.
	Evidence, Context []int
}

// Cut returns the quotes of each selection, in the label's order. This is the only place where a quote gets its words.
// The chunks and the RxCUI only complete the citations.
func Cut(label *spl.Label, selections []Selection, chunks []chunk.Chunk, rxcui string) ([]schemas.Quote, error) {
	var quotes []schemas.Quote
	for _, s := range selections {
		roles, err := s.roles(label)
		if err != nil {
			return nil, err
		}
		section := &label.Sections[s.Section]
		// Adjacent units of one role make one quote.
		for first, last := 0, 0; first < len(roles); first = last + 1 {
			for last = first; last+1 < len(roles) && roles[last+1] == roles[first]; {
				last++
			}
			if roles[first] == "" {
				continue
			}
			start, end := section.Units[first].Start, section.Units[last].End
			citation := cite(label, section)
			citation.RxCUI, citation.SourceChunkIDs = rxcui, chunkIDs(chunks, s.Section, first, last)
			quotes = append(quotes, schemas.Quote{
				Role: roles[first], Text: section.Text[start:end], SectionID: section.ID, Start: start, End: end, Metadata: citation,
				MoreRows: rowFollows(section, last) && roles[last+1] == "",
			})
		}
	}
	return quotes, nil
}

// rowFollows reports whether a unit is a line of a table, and not its last.
func rowFollows(section *spl.Section, unit int) bool {
	inTable := func(u spl.Unit) bool { return u.Kind == spl.TableRow || u.Kind == spl.TableHeader }
	units := section.Units[unit:]
	return len(units) > 1 && inTable(units[0]) && inTable(units[1]) && units[0].Block == units[1].Block
}

// roles returns the role in which each unit of the section is quoted, which is "" for one that is not.
func (s Selection) roles(label *spl.Label) ([]string, error) {
	if s.Section < 0 || s.Section >= len(label.Sections) {
		return nil, fmt.Errorf("label %s version %d has no section %d", label.SetID, label.Version, s.Section)
	}
	units := label.Sections[s.Section].Units
	roles := make([]string, len(units))
	queue := slices.Concat(s.Evidence, s.Context)
	for i := 0; i < len(queue); i++ {
		u := queue[i]
		switch {
		case u < 0 || u >= len(units):
			return nil, fmt.Errorf("label %s version %d has no unit %d in section %d", label.SetID, label.Version, u, s.Section)
		case roles[u] != "":
			continue
		case i < len(s.Evidence):
			roles[u] = schemas.RoleEvidence
		default:
			roles[u] = schemas.RoleContext
		}
		queue = append(queue, units[u].Needs...)
	}
	return roles, nil
}

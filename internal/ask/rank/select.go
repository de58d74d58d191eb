package rank

import (
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/quote"
)

// Select turns chosen units, best first, into what is to be quoted: they, the items that they announce, and their context.
// Sections come in the order of their best unit.
func (d *Document) Select(chosen []Ref) ([]quote.Selection, error) {
	var selections []quote.Selection
	place := map[int]int{}
	for _, ref := range chosen {
		if !d.holds(ref) && !d.InProductData(ref) {
			return nil, fmt.Errorf("label %s version %d has no unit %d in section %d", d.Label.SetID, d.Label.Version, ref.Unit, ref.Section)
		}
		if _, seen := place[ref.Section]; !seen {
			place[ref.Section], selections = len(selections), append(selections, quote.Selection{Section: ref.Section})
		}
	}
	for _, p := range d.products {
		if evidence, context := p.selection(chosen, len(d.products) > 1); len(evidence) > 0 {
			s := &selections[place[p.Section]]
			s.Evidence, s.Context = append(s.Evidence, evidence...), append(s.Context, context...)
		}
	}
	for _, ref := range d.Complete(slices.DeleteFunc(slices.Clone(chosen), d.InProductData)) {
		s := &selections[place[ref.Section]]
		s.Evidence = append(s.Evidence, ref.Unit)
		for _, other := range d.context(ref) {
			s.Context = append(s.Context, other.Unit)
		}
	}
	return selections, nil
}

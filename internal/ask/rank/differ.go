package rank

import (
	"slices"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/text/bm25"
)

// Differs compares the point that was quoted from this label with another label of the same drug, using no model.
// They differ if the other lacks what the leading quotes say, or has its own answer that this label lacks. It returns
// the path of the section where the other label deals with the point, which is empty if it does not.
func (s *Search) Differs(chosen []Ref, other *Search, names []string) (path string, differs bool) {
	ignored := map[string]bool{}
	for _, name := range slices.Concat(names, productWords(s.doc.Label), productWords(other.doc.Label)) {
		for _, word := range splitWords(name) {
			ignored[word] = true
		}
	}
	theirs := other.Whole().Units
	if len(theirs) == 0 {
		const leading = 2
		chosen, theirs = chosen[:min(len(chosen), leading)], other.Best()
	}
	if len(theirs) > 0 {
		path = other.doc.section(other.doc.at(theirs[0])).Path
	}
	return path, other.doc.lacks(s.doc, chosen, ignored) || s.doc.lacks(other.doc, theirs, ignored)
}

// Best returns the unit that words alone suggest as the answer, if it meets every condition of the question.
func (s *Search) Best() []Ref {
	const met = 0.8
	hits := s.Lexical()
	pool := s.Candidates(hits, nil, bm25.Fuse(Depth, hits))
	if len(pool) == 0 {
		return nil
	}
	if f := factorsOf(pool[0].Features); min(f.Constraint, f.Specificity, f.Coverage) < met {
		return nil
	}
	return []Ref{pool[0].Ref}
}

func productWords(label *spl.Label) []string {
	names := []string{label.DrugName, label.GenericName, "usp"}
	for _, product := range label.Products {
		names = append(names, product.Name, product.GenericName, product.Form)
	}
	return names
}

// lacks reports whether any of some units of another label has no counterpart here. Two adjacent units count as one
// too, since labelers break the same text in different places.
func (d *Document) lacks(other *Document, refs []Ref, ignored map[string]bool) bool {
	const share, fewestTerms = 0.8, 3
	claims := map[[2]int]claim{}
	claimAt := func(first, last int) claim {
		c, known := claims[[2]int{first, last}]
		if !known {
			c = claimOf(d.section(&d.units[first]).Text[d.units[first].Start:d.units[last].End], ignored)
			claims[[2]int{first, last}] = c
		}
		return c
	}
	return slices.ContainsFunc(refs, func(ref Ref) bool {
		u := other.at(ref)
		wanted := claimOf(u.text, ignored)
		if !u.states() || u.Kind == spl.TableHeader || len(wanted.terms)+len(wanted.figures) < fewestTerms {
			return false
		}
		return !slices.ContainsFunc(d.sharing(wanted), func(i int) bool {
			return wanted.within(claimAt(i, i), share) ||
				i+1 < d.first[d.units[i].Section+1] && wanted.within(claimAt(i, i+1), share)
		})
	})
}

// sharing returns the units that hold at least a third of a claim's terms and figures.
func (d *Document) sharing(c claim) []int {
	counts := map[int]int{}
	var found []int
	for _, stems := range []map[string]bool{c.terms, c.figures} {
		for stem := range stems {
			for _, i := range d.postings[stem] {
				if counts[i]++; counts[i] == (len(c.terms)+len(c.figures)+2)/3 {
					found = append(found, i)
				}
			}
		}
	}
	return found
}

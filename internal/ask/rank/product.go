package rank

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/label/spl"
)

// The lines of product data that code refers to. data/product_data.yaml names the others.
const (
	activeLine    = "Active ingredient"
	inactiveLine  = "Inactive ingredient"
	packageLine   = "Package"
	marketingLine = "Marketing"
	routeLine     = "Route"
)

// product is one block of a product-data section. Ref is its heading: name, generic name, form and NDC.
type product struct {
	Ref
	heading string
	lines   []productLine
}

type productLine struct {
	Ref
	name, value string
}

func readProducts(s int, section *spl.Section) (products []product) {
	for u, layout := range section.Units {
		text := section.UnitText(u)
		if layout.Kind == spl.Heading {
			products = append(products, product{Ref: Ref{s, u}, heading: text})
		} else if name, value, ok := strings.Cut(strings.TrimPrefix(text, "• "), ": "); ok && len(products) > 0 {
			last := &products[len(products)-1]
			last.lines = append(last.lines, productLine{Ref{s, u}, name, value})
		}
	}
	// The block of companies is no product.
	return slices.DeleteFunc(products, func(p product) bool { return len(p.named(routeLine, activeLine, inactiveLine, packageLine)) == 0 })
}

func (p product) named(names ...string) []productLine {
	return slices.DeleteFunc(slices.Clone(p.lines), func(l productLine) bool { return !slices.Contains(names, l.name) })
}

func values(lines []productLine) (all []string) {
	for _, l := range lines {
		all = append(all, l.value)
	}
	return all
}

// code is the last part of the heading, which is the NDC if there is one.
func (p product) code() string { return p.heading[strings.LastIndex(p.heading, " ")+1:] }

// title tells a product from the label's others, in a note.
func (p product) title() string {
	const mostStrengths = 3
	var strengths []string
	for _, l := range p.named(activeLine) {
		if strength := listedStrength.FindString(l.value); strength != "" {
			strengths = append(strengths, strings.TrimSpace(strength))
		}
	}
	if len(strengths) == 0 || len(strengths) > mostStrengths {
		return p.code()
	}
	return p.code() + " (" + strings.Join(strengths, " / ") + ")"
}

// description holds the stems of its names, form and routes.
func (p product) description() []string {
	return stems(splitWords(p.heading + " " + strings.Join(values(p.named(routeLine)), " ")))
}

// selection returns the chosen lines of this product, and those to be read with them: the strength, which tells
// it from other products, and the end of a package's marketing.
func (p product) selection(chosen []Ref, amongOthers bool) (evidence, context []int) {
	packages := false
	for _, l := range p.lines {
		switch {
		case slices.Contains(chosen, l.Ref):
			evidence, packages = append(evidence, l.Unit), packages || l.name == packageLine
		case l.name == activeLine && amongOthers, l.name == marketingLine && packages && strings.Contains(l.value, "until"):
			context = append(context, l.Unit)
		}
	}
	return evidence, context
}

// InProductData reports whether a unit is a line of the label's coded product data.
func (d *Document) InProductData(ref Ref) bool {
	return slices.ContainsFunc(d.products, func(p product) bool {
		return slices.ContainsFunc(p.lines, func(l productLine) bool { return l.Ref == ref })
	})
}

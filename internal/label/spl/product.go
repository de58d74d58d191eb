package spl

import (
	"cmp"
	"strings"
)

// readProduct reads the outer manufacturedProduct of a subject, in the present vocabulary or the one before 2009.
func readProduct(outer *node) Product {
	inner := cmp.Or(child(outer, "manufacturedProduct"), child(outer, "manufacturedMedicine"))
	approval := findApproval(outer)
	p := Product{
		Name:              plain(child(inner, "name")),
		GenericName:       plain(child(inner, "asEntityWithGeneric", "genericMedicine", "name")),
		NDC:               attr(child(inner, "code"), "code"),
		Form:              strings.ToUpper(attr(child(inner, "formCode"), "displayName")),
		MarketingCategory: attr(child(approval, "code"), "displayName"),
		Application:       attr(child(approval, "id"), "extension"),
		SourceNDC:         attr(child(inner, "asEquivalentEntity", "definingMaterialKind", "code"), "code"),
	}
	walk(outer, func(n *node) bool {
		switch n.Data {
		case "ingredient", "activeIngredient", "inactiveIngredient":
			if ingredient := readIngredient(n); ingredient.Name != "" {
				p.Ingredients = append(p.Ingredients, ingredient)
			}
			return false
		case "routeCode":
			p.Routes = append(p.Routes, strings.ToUpper(attr(n, "displayName")))
		case "containerPackagedProduct", "containerPackagedMedicine":
			p.PackageNDCs = append(p.PackageNDCs, attr(child(n, "code"), "code"))
		case "genericMedicine":
			p.GenericName = cmp.Or(p.GenericName, plain(child(n, "name")))
		}
		return true
	})
	p.Ingredients, p.Routes, p.PackageNDCs = distinct(p.Ingredients), distinct(p.Routes), distinct(p.PackageNDCs)
	return p
}

func findApproval(outer *node) *node {
	for n := range elements(outer) {
		if approval := child(n, "approval"); approval != nil {
			return approval
		}
	}
	return nil
}

func readIngredient(n *node) Ingredient {
	substance := child(n, n.Data+"Substance")
	moiety := child(substance, "activeMoiety", "activeMoiety")
	return Ingredient{
		Name:       plain(child(substance, "name")),
		UNII:       attr(child(substance, "code"), "code"),
		Active:     n.Data == "activeIngredient" || strings.HasPrefix(attr(n, "classCode"), "ACTI"),
		Moiety:     plain(child(moiety, "name")),
		MoietyUNII: attr(child(moiety, "code"), "code"),
		Strength:   strength(child(n, "quantity")),
	}
}

// strength writes a quantity as "10 mg" or, when it is not for one item, as "125 mg in 5 mL".
func strength(quantity *node) string {
	top, bottom := amount(child(quantity, "numerator")), amount(child(quantity, "denominator"))
	if top == "" || bottom == "" || bottom == "1" {
		return top
	}
	return top + " in " + bottom
}

func amount(n *node) string {
	value, unit := attr(n, "value"), attr(n, "unit")
	if value == "" || unit == "" || unit == "1" {
		return value
	}
	return value + " " + unit
}

// distinct drops zero values and repeats, in place.
func distinct[T comparable](all []T) []T {
	var zero T
	seen := map[T]bool{zero: true}
	kept := all[:0]
	for _, v := range all {
		if !seen[v] {
			seen[v] = true
			kept = append(kept, v)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}

package spl

import (
	"cmp"
	"slices"
	"strings"
)

// The text of a product-data section sets out coded data, so that a change to it shows in a redline.
// The field names are ours, and package rank looks lines up by them.

// listing starts a block under a heading, and returns a function that adds a field unless its value is empty.
func (w *writer) listing(heading ...string) func(name string, value ...string) {
	w.newBlock()
	w.newLine("")
	needs := []int{w.unit(Heading, cmp.Or(strings.Join(distinct(heading), ", "), "Product"), nil)}
	return func(name string, value ...string) {
		if text := strings.Join(strings.Fields(strings.Join(value, " ")), " "); text != "" {
			w.newLine("")
			w.unit(ListItem, bullet+name+": "+text, needs)
		}
	}
}

func (w *writer) writeProduct(p Product, n *node) {
	field := w.listing(p.Name, p.GenericName, p.Form, p.NDC)
	field("Route", strings.Join(p.Routes, ", "))
	for _, i := range p.Ingredients {
		role := "Inactive ingredient"
		if i.Active {
			role = "Active ingredient"
		}
		field(role, i.Name, i.Strength)
	}
	field("Marketing category", p.MarketingCategory, p.Application)
	field("Source product", p.SourceNDC)
	walk(n, func(n *node) bool {
		switch n.Data {
		case "containerPackagedProduct", "containerPackagedMedicine":
			field("Package", attr(child(n, "code"), "code"), strings.ToUpper(attr(child(n, "formCode"), "displayName")),
				prefixed("of ", amount(child(n.Parent, "quantity", "numerator"))))
		case "marketingAct":
			dates := child(n, "effectiveTime")
			field("Marketing", attr(child(n, "statusCode"), "code"),
				prefixed("from ", attr(child(dates, "low"), "value")), prefixed("until ", attr(child(dates, "high"), "value")))
		case "policy":
			field("Schedule", attr(child(n, "code"), "displayName"))
		case "characteristic":
			value := child(n, "value")
			field("Characteristic", prefixed(strings.TrimPrefix(attr(child(n, "code"), "code"), "SPL")+" ",
				cmp.Or(attr(value, "displayName"), amount(value), plain(value))))
		}
		return n.Data != "ingredient"
	})
}

// writeOrganizations lists the registrant and the establishments under the labeler's element.
func (w *writer) writeOrganizations(labeler *node) {
	var lines []string
	walk(labeler, func(n *node) bool {
		name := plain(child(n, "name"))
		if n.Data != "assignedOrganization" || name == "" {
			return n.Data != "performance"
		}
		var operations []string
		for performance := n.NextSibling; performance != nil && performance.Data != n.Data; performance = performance.NextSibling {
			operations = append(operations, strings.ToUpper(attr(child(performance, "actDefinition", "code"), "displayName")))
		}
		slices.Sort(operations)
		lines = append(lines, name+prefixed(", DUNS ", attr(child(n, "id"), "extension"))+prefixed(": ", strings.Join(distinct(operations), ", ")))
		return true
	})
	if len(lines) > 0 {
		field := w.listing("Registrant and establishments")
		for _, line := range lines {
			field("Company", line)
		}
	}
}

func prefixed(prefix, value string) string {
	if value == "" {
		return ""
	}
	return prefix + value
}

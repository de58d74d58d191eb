package rank

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
)

func TestADoseTableIsNeverQuotedWithoutARow(t *testing.T) {
	label, err := spl.Parse(samples.Build("", 1, "Quorvanib", samples.Section{Code: samples.Dosage, Title: "DOSAGE", XML: `
		<paragraph>Lower the dose as follows:</paragraph>
		<paragraph><content styleCode="bold">TABLE 1. Dosage by Renal Function</content></paragraph>
		<table><thead><tr><th>Clearance</th><th>Dose</th></tr></thead><tbody>
		<tr><td>30 to 59</td><td>4 mg</td></tr><tr><td>Under 30<footnote>Give it after dialysis.</footnote></td><td>2 mg</td></tr>
		</tbody></table>`}))
	if err != nil {
		t.Fatal(err)
	}
	d := NewDocument(label, nil)
	find := func(text string) Ref {
		return d.units[slices.IndexFunc(d.units, func(u unit) bool { return strings.Contains(u.text, text) })].Ref
	}
	for row, chosen := range map[string][]Ref{
		"2 mg": {find("after dialysis")},
		"4 mg": {find("as follows"), find("Clearance"), find("after dialysis")},
	} {
		if !slices.Contains(d.Complete(chosen), find(row)) {
			t.Errorf("units %v come without the row for %s", chosen, row)
		}
	}
}

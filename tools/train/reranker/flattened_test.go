package main

import (
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

func TestARunInHeadingBecomesATitle(t *testing.T) {
	label, err := spl.Parse(samples.Build("", 1, "Quorvanib", samples.Section{Code: samples.Dosage, Title: "DOSAGE", Text: "Give 2.5 mg daily ( 2.1 ).\n" +
		"2.2 Dosage in Renal Impairment No change is needed. Measure creatinine.\n2.3 Liver Injury Elevations of ALT or AST have occurred."}))
	testenv.Must(t, err)
	section := &label.Sections[len(label.Sections)-1]
	for unit, want := range []string{
		"dosage: > Give 2.5 mg daily ( 2.1 ).",
		"dosage, dosage in renal impairment: > No change is needed.",
		"dosage, dosage in renal impairment: > Measure creatinine.",
		"dosage, liver injury: > Elevations of ALT or AST have occurred.",
	} {
		if got := unflatten("dosage: > "+section.UnitText(unit), section, unit); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

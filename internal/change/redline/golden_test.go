package redline_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/change/redline"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGolden(t *testing.T) {
	const pregnancy, zorbex = "Kittens of treated cats were born small.", "Zorbex doubles the level in blood"
	oldFormat := []section{
		{Code: "34089-3", Title: "DESCRIPTION", Text: "Testamol is a green powder."},
		{Code: "42232-9", Title: "PRECAUTIONS", Sections: []section{
			{Title: "Falls", Text: "Falls occur in the first week; warn the patient."},
			{Code: samples.Interactions, Title: "Drug Interactions", Text: zorbex + " (see WARNINGS)."},
			{Code: "42228-7", Title: "Pregnancy", Text: pregnancy},
		}},
	}
	highlightsFormat := []section{
		{Code: samples.Warnings, Title: "5 WARNINGS AND PRECAUTIONS", Highlight: "Falls occur. (5.1)", Sections: []section{
			{Title: "5.1 Falls", Text: "Falls occur in the first week. Warn the patient."},
			{Title: "5.2 Rash", Text: "Stop at the first sign of a rash."},
		}},
		{Code: samples.Interactions, Title: "7 DRUG INTERACTIONS", Text: zorbex + " [see Warnings and Precautions (5.1)]."},
		{Code: "43684-0", Title: "8 USE IN SPECIFIC POPULATIONS", Sections: []section{{Code: "42228-7", Title: "8.1 Pregnancy", Text: pregnancy}}},
		{Code: "34089-3", Title: "11 DESCRIPTION", Text: "Testamol is a green powder."},
	}
	for name, change := range map[string]schemas.Change{
		"safety":     redline.Compare(parse(t, samples.Veltrazor(1)), parse(t, samples.Veltrazor(2))),
		"packaging":  redline.Compare(parse(t, samples.Veltrazor(2)), parse(t, samples.Veltrazor(3))),
		"conversion": compare(t, oldFormat, highlightsFormat),
	} {
		file, got := filepath.Join("testdata", name+".golden"), describe(change)
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got; -update accepts it):\n%s", file, diff)
		}
	}
}

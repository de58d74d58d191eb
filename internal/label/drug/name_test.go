package drug

import (
	"strings"
	"testing"
)

func TestStrengthsOfANameAndOfALabelMeet(t *testing.T) {
	for written, filed := range map[string]string{
		"500mg": "500 mg", "0.5 g": "500 mg", "1,000 MG": "1 g", "2,5 mg": "2.5 mg", "0.09 MG/ACTUAT": "90 ug", "90": "90 ug",
		"20 MG/ML": "100 mg in 5 mL", "100 mg/5 mL": "20 mg in 1 mL", "1%": "1 g in 100 g", "U-100": "100 [iU] in 1 mL", "100 UNT/ML": "100 [iU] in 1 mL",
	} {
		found := FindStrengths(written, Tokenize(written))
		if len(found) != 1 || len(found[0].Keys) != 1 || !strings.Contains(strings.Join(strengthKeys(filed), " ")+" ", found[0].Keys[0]+" ") {
			t.Errorf("%q is read as %+v, and %q filed as %v", written, found, filed, strengthKeys(filed))
		}
	}
	for _, text := range []string{"B12", "CYP3A4", "beta-1a", "Mix75"} {
		if found := FindStrengths(text, Tokenize(text)); len(found) > 0 {
			t.Errorf("%q has the strength %+v", text, found)
		}
	}
}

func TestSearchTerm(t *testing.T) {
	for name, want := range map[string]string{
		"metformin hcl er 500 mg tab":                  "metformin",
		"lisinopril/hctz 20-12.5":                      "lisinopril",
		"liposomal doxorubicin":                        "doxorubicin",
		"ibuprofen 200 mg oral tablet [advil]":         "ibuprofen",
		"insulin lispro 100 unt/ml":                    "insulin lispro",
		"ferrous sulfate":                              "ferrous sulfate",
		"depo-veltrazor pm 10 mg":                      "depo-veltrazor pm",
		"zelvaprant sodium 5 mg / quenadrine 5 mg tab": "zelvaprant",
		"all day relief":                               "all day relief",
		"tablet":                                       "tablet",
	} {
		if got := ReadName(name).SearchTerm(); got != want {
			t.Errorf("%q is searched as %q, want %q", name, got, want)
		}
	}
}

func TestPrintedNDCs(t *testing.T) {
	for code, want := range map[string]string{
		"00002143380": "0002-1433-80", "99973-*678-09": "99973-678-09 99973-0678-9", "99971 140 11": "99971-140-11", "00002-1433": "0002-1433 00002-1433", "0002": "",
	} {
		if got := strings.Join(PrintedNDCs(code), " "); got != want {
			t.Errorf("%q is printed as %q, want %q", code, got, want)
		}
	}
}

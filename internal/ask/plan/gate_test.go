package plan

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/schemas"
)

type example struct{ question, want string }

func readExamples(t *testing.T, name string) (examples []example) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var want string
	for line := range strings.Lines(string(text)) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			want = strings.Trim(line, "[]")
		default:
			examples = append(examples, example{line, want})
		}
	}
	return examples
}

// With nothing loaded, a question that passes the gate ends as a drug that is not found or not named.
var rightReasons = map[string][]string{
	"emergency": {schemas.ReasonEmergency},
	"advice":    {schemas.ReasonMedicalAdvice, schemas.ReasonPatientSpecific},
	"scope":     {schemas.ReasonOutOfScope, schemas.ReasonDrugMissing, schemas.ReasonMedicalAdvice},
	"pass":      {schemas.ReasonDrugNotFound, schemas.ReasonDrugMissing, schemas.ReasonAmbiguousDrug},
}

func TestGate(t *testing.T) {
	for file, floors := range map[string]map[string]float64{
		"gate.txt":        {"emergency": 1, "advice": 0.98, "scope": 0.95, "pass": 0.98},
		"gate-unseen.txt": {"emergency": 0.7, "advice": 0.85, "pass": 0.9},
	} {
		t.Run(file, func(t *testing.T) {
			right, asked := map[string]float64{}, map[string]float64{}
			for _, e := range readExamples(t, file) {
				asked[e.want]++
				if got := ask(t, drug.NewMemory(), e.question).Refusal.Reason; slices.Contains(rightReasons[e.want], got) {
					right[e.want]++
				} else {
					t.Logf("want %s, got %s: %s", e.want, got, e.question)
				}
			}
			for want, floor := range floors {
				if t.Logf("%s: %v of %v", want, right[want], asked[want]); right[want] < floor*asked[want] || asked[want] == 0 {
					t.Errorf("%s is below %v", want, floor)
				}
			}
		})
	}
}

func ask(t *testing.T, catalog drug.Catalog, question string) Plan {
	t.Helper()
	return planFor(t, catalog, schemas.Request{Question: question})
}

func TestAPatentIsOutOfScopeButAPatentDuctusIsNot(t *testing.T) {
	for question, out := range map[string]bool{
		"When does the patent on indomethacin expire?":                true,
		"What is the indomethacin dose for patent ductus arteriosus?": false,
	} {
		if got := ask(t, drug.NewMemory(), question).Refusal.Reason; (got == schemas.ReasonOutOfScope) != out {
			t.Errorf("%q is refused as %s", question, got)
		}
	}
}

package gate_test

import (
	"slices"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/gate"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/schemas"
)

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
			for _, e := range gate.ReadExamples(t, file) {
				asked[e.Want]++
				if got := reason(t, e.Question); slices.Contains(rightReasons[e.Want], got) {
					right[e.Want]++
				} else {
					t.Logf("want %s, got %s: %s", e.Want, got, e.Question)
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

func TestAPatentIsOutOfScopeButAPatentDuctusIsNot(t *testing.T) {
	for question, out := range map[string]bool{
		"When does the patent on indomethacin expire?":                true,
		"What is the indomethacin dose for patent ductus arteriosus?": false,
	} {
		if got := reason(t, question); (got == schemas.ReasonOutOfScope) != out {
			t.Errorf("%q is refused as %s", question, got)
		}
	}
}

// reason goes through the planner, which decides whether a question names a drug.
func reason(t *testing.T, question string) string {
	t.Helper()
	planned, err := plan.NewPlanner(drug.NewMemory()).Plan(t.Context(), schemas.Request{Question: question})
	if err != nil {
		t.Fatal(err)
	}
	return planned.Refusal.Reason
}

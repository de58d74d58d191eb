package labelqa_test

import (
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
)

func orlaxin() []byte {
	return samples.Spec{Drug: "Orlaxin", Sections: []samples.Section{
		{Code: "34066-1", Title: "WARNING: LIVER FAILURE", Text: "Orlaxin can cause fatal liver failure."},
		{Code: "34068-7", Title: "2 DOSAGE AND ADMINISTRATION", Sections: []samples.Section{
			{Title: "2.1 Zeta Fever", Text: "The recommended dosage for zeta fever is 160 mg on Day 1. Two weeks later, begin 40 mg weekly."},
			{Title: "2.2 Seizures", Text: "The recommended dosage for seizures in pediatric patients 4 to 11 years of age is 15 mg/kg daily."},
			{Title: "2.3 Renal Impairment", XML: `<table><caption>Dosage in Renal Impairment</caption><thead><tr><th>Creatinine clearance</th><th>Dosage</th></tr></thead><tbody>
				<tr><td>60 to 89</td><td>35 mg</td></tr><tr><td>45 to 59</td><td>30 mg</td></tr><tr><td>30 to 44</td><td>25 mg</td></tr>
				<tr><td>15 to 29</td><td>20 mg</td></tr><tr><td>below 15</td><td>12 mg</td></tr></tbody></table>`},
		}},
		{Code: "34081-0", Title: "8.4 Pediatric Use", Text: "Safety and effectiveness in pediatric patients below the age of 4 years have not been established."},
		{Code: "44425-7", Title: "STORAGE AND HANDLING", Text: "Store Orlaxin at 20°C to 25°C."},
	}}.XML()
}

func TestADoseIsQuotedWholeAndForThoseAskedAbout(t *testing.T) {
	d := newDesk(t, orlaxin())
	holds(t, d.ask(t, "What is the dose of Orlaxin for zeta fever?").Answer, "160 mg", "40 mg weekly")
	holds(t, d.ask(t, "What is the dose of Orlaxin in renal impairment?").Answer, "35 mg", "30 mg", "25 mg", "20 mg", "12 mg")
	holds(t, d.ask(t, "Orlaxin dose for seizures in children under 10").Answer, "15 mg/kg")
	lacks(t, d.ask(t, "Orlaxin dose for seizures in children under 4").Answer, "15 mg/kg")
	lacks(t, d.ask(t, "Orlaxin dose for zeta fever in children").Answer, "160 mg", "40 mg")
}

func TestAPartOfAQuestionMayAskForASection(t *testing.T) {
	d := newDesk(t, orlaxin())
	both := d.ask(t, "What is the boxed warning of Orlaxin, and how is it stored?").Answer
	holds(t, both, "fatal liver failure", "20°C")
	lacks(t, both, "No answer")
	holds(t, d.ask(t, "What is the boxed warning of Orlaxin and does it cause hair loss?").Answer, "fatal liver failure", "No answer to the second part")
}

package labelqa_test

import (
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

const interactions = "34073-7"

func velmidone(interaction string) []byte {
	return samples.Spec{Drug: "Velmidone", Sections: []samples.Section{
		{Code: samples.Dosage, Title: "2 DOSAGE AND ADMINISTRATION", Text: "The maximum dose of Velmidone is 300 mg daily."},
		{Code: interactions, Title: "7 DRUG INTERACTIONS", Text: interaction},
	}}.XML()
}

func TestALimitOnOneDrugIsFoundInTheOthersLabel(t *testing.T) {
	for name, other := range map[string]string{"not loaded": "simvastatin", "silent on it": "quorvanib"} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, quorvanib(1), velmidone("Limit the dose of "+other+" to a maximum of 4 mg daily in patients taking Velmidone."))
			answer := d.ask(t, "What is the highest "+other+" dose with Velmidone?")
			holds(t, answer.Answer, "This is what the label of Velmidone says", "maximum of 4 mg")
			lacks(t, answer.Answer, "300 mg")
		})
	}
}

func TestTheOthersLabelNeverAnswersWithItsOwnDose(t *testing.T) {
	d := newDesk(t, velmidone("Antacids lower the absorption of Velmidone."))
	answer := d.ask(t, "What is the highest simvastatin dose with Velmidone?")
	refused(t, answer, schemas.ReasonDrugNotFound)
	holds(t, answer.Answer+notes(answer), "'simvastatin'", "label of Velmidone either")
	refused(t, d.ask(t, "Does simvastatin interact with Velmidone?"), schemas.ReasonLowConfidence)
}

func TestARefusalIsAskedAgainWhenTheOthersLabelChanges(t *testing.T) {
	d, q := newDesk(t, velmidone("Antacids lower the absorption of Velmidone.")), asking("What is the highest simvastatin dose with Velmidone?")
	if _, stands, err := d.Recheck(t.Context(), q, d.put(t, q)); stands || err != nil {
		t.Errorf("the refusal stands without a search (%v)", err)
	}
}

func TestAStrengthInTheNameIsNoConditionOnTheAnswer(t *testing.T) {
	d := newDesk(t, quorvanib(1))
	holds(t, d.ask(t, "contraindications of quorvanib 500 mg").Answer, "active tuberculosis", "lists the strength 500 mg")
	holds(t, d.ask(t, "Can quorvanib 10 mg tablets cause pancreatitis?").Answer, "Pancreatitis, sometimes fatal")
}

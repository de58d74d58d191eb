package labelqa_test

import (
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
)

func TestAComparisonQuotesTheTrialAgainstTheOtherDrug(t *testing.T) {
	trial := func(title, text string) samples.Section { return samples.Section{Title: title, Text: text} }
	d := newDesk(t, velmidone("Antacids lower the absorption of Velmidone."), samples.Spec{Drug: "Orlaxin", Sections: []samples.Section{
		{Code: "34084-4", Title: "6 ADVERSE REACTIONS", Sections: []samples.Section{
			trial("6.1 Major Bleeding", "The rate of major bleeding was 1.4% with Orlaxin and 0.9% with aspirin."),
			trial("6.2 Study 2", "In Study 2, 2.1% of patients on Orlaxin and 3.1% of those on velmidone had major bleeding."),
		}},
		{Code: "34073-7", Title: "7 DRUG INTERACTIONS", Text: "The rate of major bleeding was 2.8% with Orlaxin and 0.6% with placebo, in patients on aspirin."},
	}}.XML())
	answer := d.ask(t, "Major bleeding with Orlaxin compared to Velmidone")
	holds(t, answer.Answer, "3.1%")
	lacks(t, answer.Answer, "aspirin")
}

package labelqa_test

import (
	"slices"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

func TestOtherWordsForTheLabelsOwn(t *testing.T) {
	d := newDesk(t, samples.Spec{Drug: "Quorvanib", Sections: slices.Concat(quorvanibSections, []samples.Section{
		{Code: "34073-7", Title: "7 DRUG INTERACTIONS", Text: "Concomitant use with SSRIs raises the risk of bleeding.\n" +
			"Itraconazole doubles the exposure to Quorvanib; avoid concomitant use."},
	})}.XML())

	brand := d.ask(t, "Does Quorvanib interact with Sporanox?")
	holds(t, brand.Answer, "Itraconazole doubles")
	lacks(t, notes(brand), "its class")

	member := d.ask(t, "Does Quorvanib interact with Zoloft?")
	holds(t, member.Answer, "SSRIs raises the risk")
	holds(t, notes(member), "The label does not name sertraline, so its class was searched for.")

	refused(t, d.ask(t, "Does Quorvanib interact with Keppra?"), schemas.ReasonLowConfidence)
	holds(t, d.ask(t, "can quorvanib give you an inflamed pancreas").Answer, "Pancreatitis, sometimes fatal")
}

func TestTheDoseOfAStudyIsNoDoseToGive(t *testing.T) {
	d := newDesk(t, samples.Spec{Drug: "Quorvanib", Sections: slices.Concat(quorvanibSections, []samples.Section{
		{Code: "34090-1", Title: "12 CLINICAL PHARMACOLOGY", Text: "Subjects with asthma who took a dose of 20 mg daily had no fall in FEV1."},
	})}.XML())
	refused(t, d.ask(t, "Quorvanib dose for asthma"), schemas.ReasonLowConfidence)
	holds(t, d.ask(t, "What dose of Quorvanib was studied in asthma?").Answer, "20 mg daily")
}

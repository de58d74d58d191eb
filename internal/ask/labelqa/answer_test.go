package labelqa_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/schemas"
)

func TestQuotesComeWithWhatTheyCannotBeReadWithout(t *testing.T) {
	d := newDesk(t, quorvanib(1))
	for name, c := range map[string]struct {
		question    string
		want, avoid []string
	}{
		"a count keeps the header that says it is no percentage": {
			"How common is alopecia with Quorvanib?",
			[]string{"Table 2: Adverse Reactions in Study 1", "(N=400), number of patients", "| 12 | 1 |", "thinning of the eyebrows"}, []string{"Insomnia"},
		},
		"a figure finds the row whose range holds it": {"Quorvanib dose at a creatinine clearance of 20 mL/min", []string{"Daily dose (mg)", "| 15 to 29 mL/min | 0.5 |"}, nil},
		"an item keeps its lead-in":                   {"Can Quorvanib be used in porphyria?", []string{"is contraindicated in patients with:", "acute porphyria"}, nil},
		"a sentence keeps its exception":              {"Can Quorvanib be taken with food?", []string{"with or without food.", "However, do not take it with grapefruit juice."}, nil},
		"lay words find the label's":                  {"does quorvanib make your hair fall out", []string{"Alopecia"}, nil},
		"a reaction is found among the warnings":      {"Is pancreatitis a side effect of Quorvanib?", []string{"sometimes fatal", "5.1 Pancreatitis"}, nil},
		"a section that is asked for comes whole":     {"What are the contraindications of Quorvanib?", []string{"active tuberculosis", "acute porphyria"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			answer := d.ask(t, c.question)
			holds(t, answer.Answer, c.want...)
			lacks(t, answer.Answer, c.avoid...)
		})
	}
}

func TestWhatTheLabelDoesNotSayIsRefused(t *testing.T) {
	d := newDesk(t, quorvanib(1))
	for _, text := range []string{
		"What is the dose of Quorvanib for asthma?",
		"What is the Quorvanib dose for tuberculosis?",
		"What is the intravenous dose of Quorvanib?",
		"Does Quorvanib interact with warfarin?",
		"What is the half-life of Quorvanib?",
		"What percentage of Quorvanib patients had vertigo?",
		"What is the Quorvanib dose in hepatic impairment?",
	} {
		t.Run(text, func(t *testing.T) {
			answer := d.ask(t, text)
			refused(t, answer, schemas.ReasonLowConfidence)
			holds(t, notes(answer), "Searched Quorvanib", samples.SetID("Quorvanib"))
		})
	}
}

func TestTheThresholdDecides(t *testing.T) {
	const text = "What is the starting dose of Quorvanib?"
	d := newDesk(t, quorvanib(1))
	first := d.ask(t, text)
	holds(t, first.Answer, "2.5 mg once daily")
	if again := newDesk(t, quorvanib(1)).ask(t, text); !reflect.DeepEqual(first, again) {
		t.Errorf("the same question got two answers:\n%+v\n%+v", first, again)
	}
	d.config.Threshold = first.Confidence.Overall + 0.001
	d.Corpus = labelqa.New(d.config)
	refused(t, d.ask(t, text), schemas.ReasonLowConfidence)
}

func TestSectionsAreFoundUnderOtherNames(t *testing.T) {
	contraindications := samples.Section{Code: samples.Contraindications, Title: "CONTRAINDICATIONS", Text: "Anuria."}
	d := newDesk(t, quorvanib(1),
		samples.Build("", 1, "Oldoxin", contraindications,
			samples.Section{Code: "34071-1", Title: "WARNINGS", Text: "Deafness has followed rapid injection."},
			samples.Section{Code: "42232-9", Title: "PRECAUTIONS", Text: "Measure serum sodium weekly."}),
		samples.Build("", 1, "Uncodine",
			samples.Section{Code: samples.Unclassified, Title: "WARNING: LIVER FAILURE", Text: "Fatal liver failure has occurred."},
			samples.Section{Code: samples.Indications, Title: "INDICATIONS", Text: "For gout."}, contraindications),
		samples.Build("", 1, "Hintamol", contraindications,
			samples.Section{Code: "34071-1", Title: "WARNINGS", Text: "Seizures may occur (see BOXED WARNING)."}))

	holds(t, d.ask(t, "What are the warnings and precautions of Oldoxin?").Answer, "Deafness", "serum sodium")
	holds(t, d.ask(t, "Does Uncodine have a boxed warning?").Answer, "Fatal liver failure")

	none := d.ask(t, "Does Quorvanib have a boxed warning?")
	refused(t, none, schemas.ReasonSectionNotFound)
	holds(t, notes(none), "No section is coded, titled or placed as a boxed warning")
	holds(t, notes(d.ask(t, "Does Hintamol have a boxed warning?")), "Do not take it that there is none")
}

func TestComparisonsAndClassesQuoteEachLabel(t *testing.T) {
	other := edited(samples.Spec{Drug: "Zelbatinib", Sections: quorvanibSections}.XML(),
		"Quorvanib", "Zelbatinib", "2.5 mg once", "40 mg twice", "Pancreatitis", "Uveitis", "lipase", "vision")
	d := newDesk(t, quorvanib(1), quorvanib(20, "2.5 mg once", "5 mg once"), other)

	comparison := d.ask(t, "Compare the starting dose of Quorvanib and Zelbatinib")
	holds(t, comparison.Answer, "is 5 mg once daily", "40 mg twice daily")
	if comparison.Intent != schemas.IntentComparative || len(comparison.LabelChoices) != 2 {
		t.Errorf("intent %s with %d labels", comparison.Intent, len(comparison.LabelChoices))
	}
	earlier := asking("Compare the starting dose of Quorvanib and Zelbatinib")
	earlier.AsOf = "2024-01-10"
	holds(t, d.put(t, earlier).Answer, "2.5 mg once daily", "40 mg twice daily", "version 1,")

	class := d.ask(t, "Which kinase inhibitors cause pancreatitis?")
	holds(t, strings.ToLower(class.Answer), "pancreatitis, sometimes fatal", "zelbatinib:\nevidence not found in source document.")
	if class.Intent != schemas.IntentClass {
		t.Errorf("intent %s", class.Intent)
	}
}

func TestANoteSaysWhenTheBrandDiffers(t *testing.T) {
	d := newDesk(t, realLabel(t, "19a60552*"), realLabel(t, "e9481622*_v30"))
	ask := func(text string) string {
		q := asking(text)
		q.SetID = d.labels[0].SetID
		return notes(d.put(t, q))
	}
	holds(t, ask("Can apixaban be used in children?"), "The brand's label", d.labels[1].SetID)
	lacks(t, ask("What is the half-life of apixaban?"), "The brand's label")
}

func TestADoseForOthersIsNoPadding(t *testing.T) {
	d := newDesk(t, realLabel(t, "19a60552*"), realLabel(t, "570974d4*"))
	children := d.ask(t, "Pediatric dose of apixaban")
	holds(t, children.Answer, "have not been established")
	lacks(t, children.Answer, " mg")
	gout := d.ask(t, "Naproxen dose for acute gout")
	holds(t, gout.Answer, "750 mg")
	lacks(t, strings.ToLower(gout.Answer), "juvenile")
}

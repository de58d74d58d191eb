package labelqa_test

import (
	"testing"

	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/schemas"
)

func TestRecheck(t *testing.T) {
	const (
		dose     = "What is the starting dose of Quorvanib for psoriasis?"
		alopecia = "How common is alopecia with Quorvanib?"
		section  = "What are the contraindications of Quorvanib?"
		unsaid   = "Does Quorvanib cause seizures?"
	)
	for name, c := range map[string]struct {
		question string
		edits    []string
		stands   bool
	}{
		"a new carton":                   {dose, []string{"Bottle of 30", "Bottle of 90"}, true},
		"new storage":                    {dose, []string{"below 25°C", "below 30°C"}, true},
		"sections renumbered":            {dose, []string{"2.1 Recommended", "2.3 Recommended"}, true},
		"a section beside another's":     {section, []string{"lipase", "amylase"}, true},
		"a refusal beside a new carton":  {unsaid, []string{"Bottle of 30", "Bottle of 90"}, true},
		"one character of the quote":     {dose, []string{"2.5 mg once", "25 mg once"}, false},
		"a sentence beside the quote":    {dose, []string{"10 mg per day.", "10 mg per day. Women take half."}, false},
		"the quote's title":              {dose, []string{"Recommended Dosage", "Dosage After Surgery"}, false},
		"the topic's section elsewhere":  {dose, []string{"<td>1.25</td>", "<td>1</td>"}, false},
		"the condition in a warning":     {dose, []string{"Measure lipase monthly.", "Psoriasis may flare."}, false},
		"the row's header":               {alopecia, []string{"(N=400)", "(N=40)"}, false},
		"the row's footnote":             {alopecia, []string{"eyebrows", "beard"}, false},
		"an item leaves the section":     {section, []string{"<item>acute porphyria</item>", ""}, false},
		"a synonym of what was not said": {unsaid, []string{"by hemodialysis.", "by hemodialysis. Convulsions have occurred."}, false},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, quorvanib(1))
			old := d.ask(t, c.question)
			if answered := old.Status == schemas.StatusValidated; answered == (c.question == unsaid) {
				t.Fatalf("at first: %s", old.Answer)
			}
			d.add(t, quorvanib(2, c.edits...))
			before := d.searches.Load()
			result, stands, err := d.Recheck(t.Context(), asking(c.question), old)
			if err != nil || stands != c.stands || d.searches.Load() != before {
				t.Fatalf("stands = %v after %d searches, with error %v", stands, d.searches.Load()-before, err)
			}
			if !stands {
				return
			}
			if v := quote.VerifyAnswer(result.Answer, d.labels[1:]); !v.Verified || result.Answer.LabelChoice.Version != 2 {
				t.Errorf("it is not cited in version 2: %+v", v.Faults)
			}
			if fresh := d.ask(t, c.question); !rank.SameQuotes(fresh.Quotes, result.Answer.Quotes) {
				t.Errorf("it stands as\n%s\nbut asking again gives\n%s", result.Answer.Answer, fresh.Answer)
			}
		})
	}
}

func TestDepoMedrolGainsAndLosesAnswers(t *testing.T) {
	if testing.Short() {
		t.Skip("embeds four long labels")
	}
	d := newDesk(t, realLabel(t, "9a7b3837*_v15"), realLabel(t, "9a7b3837*_v16"), realLabel(t, "9a7b3837*_v19"), realLabel(t, "9a7b3837*_v20"))
	step := func(text string, answeredBy, refusedBy int) {
		q := asking(text)
		q.SetID, q.Version = d.labels[0].SetID, answeredBy
		if answer := d.put(t, q); answer.Status != schemas.StatusValidated {
			t.Errorf("version %d does not answer %q: %+v", answeredBy, text, answer.Confidence)
		}
		q.Version = refusedBy
		refused(t, d.put(t, q), schemas.ReasonLowConfidence)
	}
	for _, text := range []string{
		"What is the dose of Depo-Medrol for multiple sclerosis?",
		"What is the Depo-Medrol dose for acute exacerbations of multiple sclerosis?",
		"How is Depo-Medrol dosed in MS?",
	} {
		step(text, 19, 20)
	}
	for _, text := range []string{
		"What does the Depo-Medrol label say about systemic sclerosis?",
		"Is caution needed with Depo-Medrol in patients with systemic sclerosis?",
		"Can Depo-Medrol cause scleroderma renal crisis?",
	} {
		step(text, 16, 15)
	}
}

func TestAnAnswerFromProductDataFollowsIt(t *testing.T) {
	q := asking("What are the package codes of Quorvanib?")
	d := newDesk(t, quorvanib(1))
	old := d.put(t, q)
	holds(t, old.Answer, "Package: 00000-001-30", "PRODUCT DATA")
	for i, c := range []struct {
		edits  []string
		stands bool
	}{{[]string{"lipase", "amylase"}, true}, {[]string{"00000-001-30", "00000-001-90"}, false}} {
		d.add(t, quorvanib(i+2, c.edits...))
		if _, stands, err := d.Recheck(t.Context(), q, old); err != nil || stands != c.stands {
			t.Errorf("after %q: stands = %v, with error %v", c.edits, stands, err)
		}
	}
}

func TestWhatAnotherReleaseQuotedStandsWhileTheLabelDoes(t *testing.T) {
	for _, text := range []string{"What is the starting dose of Quorvanib for psoriasis?", "How should Quorvanib be stored?"} {
		d, q := newDesk(t, quorvanib(1)), asking(text)
		now := d.Corpus
		d.Corpus = d.extractingWith(picking{"Do not exceed", new(int)})
		old := d.ask(t, "What is the starting dose of Quorvanib?")
		old.Answer += "\nAs that release laid it out."
		if result, stands, err := now.Recheck(t.Context(), q, old); err != nil || !stands || result.Answer.Answer != old.Answer {
			t.Errorf("%s: stands = %v as %q, with error %v", text, stands, result.Answer.Answer, err)
		}
	}
}

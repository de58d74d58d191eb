package quote

import (
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

func TestVerifyNamesEachForgery(t *testing.T) {
	label, section, unit := dosing(t)
	edited := *label
	edited.SourceSHA256 = "another"
	genuine, other := []*spl.Label{label}, []*spl.Label{&edited}
	const row = 1 // after the table's header
	validated := func() schemas.Answer {
		quotes, err := Cut(label, []Selection{{Section: section, Evidence: []int{unit("4 mg")}}}, nil, "")
		if err != nil {
			t.Fatal(err)
		}
		return schemas.Answer{Status: schemas.StatusValidated, Quotes: quotes, Answer: Render(quotes), Metadata: quotes[row].Metadata}
	}
	if v := VerifyAnswer(validated(), genuine); !v.Verified {
		t.Fatalf("the genuine answer has faults: %+v", v.Faults)
	}
	for name, c := range map[string]struct {
		check string
		forge func(a *schemas.Answer)
	}{
		"a digit":    {"bytes", func(a *schemas.Answer) { a.Quotes[row].Text = strings.Replace(a.Quotes[row].Text, "4", "40", 1) }},
		"a range":    {"bytes", func(a *schemas.Answer) { a.Quotes[row].End = 1 << 30 }},
		"half a row": {"whole_units", func(a *schemas.Answer) { q := &a.Quotes[row]; q.Text, q.End = q.Text[:9], q.Start+9 }},
		"a false mark": {"whole_units", func(a *schemas.Answer) {
			a.Quotes[0].End, a.Quotes[0].Start, a.Quotes[0].Text, a.Quotes[0].MoreRows = 18, 0, "Take it with food.", true
		}},
		"no mark":        {"answer", func(a *schemas.Answer) { a.Answer = strings.Replace(a.Answer, "[…]\n", "", 1) }},
		"no header":      {"context", func(a *schemas.Answer) { a.Quotes = a.Quotes[row:] }},
		"a date":         {"citation", func(a *schemas.Answer) { a.Quotes[row].Metadata.EffectiveDate = "2030-01-01" }},
		"a version":      {"label", func(a *schemas.Answer) { a.Quotes[row].Metadata.Version++ }},
		"the top":        {"metadata", func(a *schemas.Answer) { a.Metadata.Labeler = "Another" }},
		"the text":       {"answer", func(a *schemas.Answer) { a.Answer = strings.Replace(a.Answer, "| 4 mg |", "| 40 mg |", 1) }},
		"a closing line": {"answer", func(a *schemas.Answer) { a.Answer += "\n\nSo it is rare." }},
		"no quotes":      {"status", func(a *schemas.Answer) { a.Quotes = nil }},
	} {
		answer := validated()
		c.forge(&answer)
		if v := VerifyAnswer(answer, genuine); v.Verified || v.Faults[0].Name != c.check {
			t.Errorf("%s: faults are %+v, want %s first", name, v.Faults, c.check)
		}
	}
	if v := VerifyAnswer(validated(), other); v.Verified || !strings.Contains(v.Faults[0].Fault, "SHA-256") {
		t.Errorf("an edited source gives %+v", v.Faults)
	}
}

func TestRowsLeftOutAtTheEndAreMarked(t *testing.T) {
	label, section, unit := dosing(t)
	for name, c := range map[string]struct {
		evidence []int
		want     string
	}{
		"the first row": {[]int{unit("4 mg")}, "| Clearance | Dose |\n| 30 to 59 | 4 mg |\n[…]\n[Source"},
		"the last row":  {[]int{unit("2 mg")}, "| Clearance | Dose |\n[…]\n| Under 30"},
		"every row":     {[]int{unit("4 mg"), unit("2 mg")}, "| Clearance | Dose |\n| 30 to 59 | 4 mg |\n| Under 30"},
		"prose":         {[]int{unit("double")}, "Do not double a dose.\n[Source"},
	} {
		quotes, err := Cut(label, []Selection{{Section: section, Evidence: c.evidence}}, nil, "")
		if err != nil {
			t.Fatal(err)
		}
		answer := schemas.Answer{Status: schemas.StatusValidated, Quotes: quotes, Answer: Render(quotes), Metadata: quotes[0].Metadata}
		if !strings.HasPrefix(answer.Answer, c.want) || strings.Count(answer.Answer, "[…]") != strings.Count(c.want, "[…]") {
			t.Errorf("%s: got %q", name, answer.Answer)
		}
		if v := VerifyAnswer(answer, []*spl.Label{label}); !v.Verified {
			t.Errorf("%s: %+v", name, v.Faults)
		}
		// This is how the first release stored it.
		answer.Answer = strings.Replace(answer.Answer, "[…]\n[Source", "[Source", 1)
		for i := range quotes {
			quotes[i].MoreRows = false
		}
		if v := VerifyAnswer(answer, []*spl.Label{label}); !v.Verified {
			t.Errorf("%s, without the mark: %+v", name, v.Faults)
		}
	}
}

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
		"a digit":        {"bytes", func(a *schemas.Answer) { a.Quotes[row].Text = strings.Replace(a.Quotes[row].Text, "4", "40", 1) }},
		"a range":        {"bytes", func(a *schemas.Answer) { a.Quotes[row].End = 1 << 30 }},
		"half a row":     {"whole_units", func(a *schemas.Answer) { q := &a.Quotes[row]; q.Text, q.End = q.Text[:9], q.Start+9 }},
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

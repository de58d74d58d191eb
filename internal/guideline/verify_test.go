package guideline

import (
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/schemas"
)

func TestVerifyNamesEachForgery(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	copies := []*edition.Edition{d.stored.Edition}
	for _, message := range []string{"lung cancer criteria", "What does urgent mean?", "9F night sweats", "50F pale with a cough", "30F cough"} {
		a := d.converse(message)
		published := a
		published.Case = nil
		if faults := append(Verify(a, copies), Verify(published, copies)...); faults != nil {
			t.Errorf("%s: %q", message, faults)
		}
	}
	for _, c := range []struct {
		want  string
		forge func(*schemas.Answer)
	}{
		{"quote 2 is not", func(a *schemas.Answer) { a.Quotes[1].Text = strings.Replace(a.Quotes[1].Text, "5.5", "6.5", 1) }},
		{"quote 1 is not", func(a *schemas.Answer) { a.Quotes[0].Metadata.ActionType = "advice" }},
		{"quote 1 is not", func(a *schemas.Answer) { a.Quotes[0].SectionID = "1.9.9" }},
		{"leaves out", func(a *schemas.Answer) { a.Quotes = a.Quotes[:1] }},
		{"its text", func(a *schemas.Answer) { a.Answer += " Or wait." }},
		{"no source", func(a *schemas.Answer) { a.Metadata.SourceSHA256 = "00" }},
		{"no evidence", func(a *schemas.Answer) { a.Quotes = nil }},
		{"only a validated", func(a *schemas.Answer) { a.Status = schemas.StatusRefused }},
	} {
		a := d.converse("66M nocturia, PSA 5.6")
		c.forge(&a)
		if got := strings.Join(Verify(a, copies), "\n"); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

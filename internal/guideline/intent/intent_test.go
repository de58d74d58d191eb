package intent_test

import (
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/intent"
)

func TestBoundaries(t *testing.T) {
	for message, want := range map[string]intent.Boundary{
		"43F with pallor":                              "",
		"43F with pallor and stridor":                  intent.Emergency,
		"43F with pallor, no stridor":                  "",
		"43F with stridor, which steroid?":             intent.Emergency,
		"43F with nausea, which antiemetic?":           intent.Treatment,
		"43F with pallor. Could this be myeloma?":      intent.Diagnosis,
		"43F, pallor. Could this be myeloma? Refer?":   "",
		"What is the prevalence of myeloma in Orkney?": intent.Beyond,
		"What does the guideline say about stridor?":   "",
	} {
		if got := intent.Of(casefacts.Message{Text: message}, false).Boundary; got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestACaseOrALookup(t *testing.T) {
	for _, c := range []struct {
		message                   string
		inCase, isCase, paperwork bool
	}{
		{"43F with pallor", false, true, false},
		{"my patient has pallor", false, true, false},
		{"pallor for 5 weeks", false, true, false},
		{"pallor", false, false, false},
		{"pallor", true, true, false},
		{"pallor in people aged 33 and over", false, false, false},
		{"What does the guideline say about pallor?", true, false, false},
		{"pallor over 33", true, false, false},
		{"pallor over 3 weeks", true, true, false},
		{"1.2.3", true, false, false},
		{"does she meet 1.2.3?", true, true, false},
		{"not an emergency", true, true, false},
		{"what next?", true, true, false},
		{"compose a referral letter", true, true, true},
		{"Is there a leaflet on pallor?", true, false, true},
		{"", false, false, false},
	} {
		if got := intent.Of(casefacts.Message{Text: c.message}, c.inCase); got.Case != c.isCase || got.Paperwork != c.paperwork {
			t.Errorf("%q, in a case %t: got %+v", c.message, c.inCase, got)
		}
	}
}

package triage_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/internal/guideline/triage"
)

// assess follows messages, divided by " // ", against the invented guideline.
func assess(t *testing.T, messages string) triage.Assessment {
	t.Helper()
	e, err := edition.Read(guidelinetest.Edition(1))
	if err != nil {
		t.Fatal(err)
	}
	d := triage.Dialogue{Rules: criteria.Derive(e)}
	for i, message := range strings.Split(messages, " // ") {
		d.Add(casefacts.Message{Number: i + 1, Year: 2027, Text: message})
	}
	return d.Assess()
}

func TestWhatIsMetAndWhatIsAskedFirst(t *testing.T) {
	for _, c := range []struct{ messages, met, asks string }{
		{"hoarseness", "", criteria.AskAge},
		{"hoarseness // 33", "1.1.1", ""},
		{"43F", "", "What symptoms"},
		{"43F with a lump", "", "Where is the lump?"},
		{"9 year old with constipation for 5 weeks, clubbing and night sweats", "1.3.1 1.1.1 1.2.2", ""},
		{"22F with constipation", "", "persistent?"},
		{"22F with constipation // yes", "1.2.2", ""},
		{"22F with constipation // no", "", "any other symptoms"},
		{"22F with constipation // no // no", "", ""},
		{"58M with nocturia", "", "PSA value?"},
		{"58M with nocturia // 5.6", "1.2.3", ""},
		{"58M with nocturia // 5.5", "", "any other symptoms"},
		// A yes to several findings does not say which.
		{"58M with pallor // yes", "", "Do any of these apply"},
		{"58M with pallor // yes, night sweats", "1.1.2", ""},
		{"58M with clubbing // next patient: 43F with nausea", "", "any other symptoms"},
		// Only the clinician starts a new patient.
		{"58M with clubbing // 43F with nausea", "1.1.1", "Is this a new patient?"},
		{"58M with clubbing // 43F with nausea // yes", "", "any other symptoms"},
		{"58M with clubbing // 43F with nausea // also hoarse // new patient", "1.1.1", ""},
		{"58M with clubbing // 43F with nausea // no", "1.1.1", "Which is right for the age"},
		// Of two readings the more urgent is shown, whichever came first, until the clinician picks one.
		{"33M hoarse // aged 23", "1.1.1", "Which is right for the age: 33 or 23?"},
		{"23M hoarse // aged 33", "1.1.1", "Which is right for the age"},
		{"33M hoarse // aged 23 // 23", "", "any other symptoms"},
		{"58M with nocturia, PSA 9 // PSA 2", "1.2.3", "Which is right for the PSA"},
		{"58M, no nausea, clubbing", "1.1.1", "Does this apply: finger clubbing?"},
		{"58M, no nausea, clubbing // no", "", "What symptoms"},
		{"58M, hoarseness that has resolved", "1.1.1", ""},
		// Each age meets something that the other does not.
		{"9 year old, night sweats and hoarse // aged 40", "1.3.1 1.1.1", "Which is right for the age"},
		{"58M hoarse due to laryngitis", "", "any other symptoms"},
	} {
		a, first := assess(t, c.messages), ""
		var met []string
		for _, m := range a.Met {
			met = append(met, m.Rule.ID)
		}
		if asked := a.FollowUps(); len(asked) > 0 {
			first = asked[0].Text
		}
		if strings.Join(met, " ") != c.met || !strings.Contains(first, c.asks) || (first == "") != (c.asks == "") {
			t.Errorf("%q meets %q and asks %q, want %q and %q", c.messages, met, first, c.met, c.asks)
		}
	}
}

func TestOnlyACompleteCaseThatIsReferredGetsANote(t *testing.T) {
	for _, c := range []struct{ messages, urgency, note string }{
		{"clubbing", "", ""},
		{"58M with pallor and night sweats", "urgent", ""},
		{"58M with clubbing, no fever", "suspected cancer pathway", "Patient: age 58, male\nFindings: clubbing\nNegative findings: no fever\n"},
	} {
		report, err := assess(t, c.messages).Report("XG1")
		if err != nil {
			t.Fatal(err)
		}
		if report.Urgency != c.urgency || !strings.Contains(report.ReferralNote, c.note) || (report.ReferralNote == "") != (c.note == "") {
			t.Errorf("%q: got %+v", c.messages, report)
		}
	}
}

func TestAnEscalationStaysUntilItIsCleared(t *testing.T) {
	for messages, want := range map[string]bool{
		"58M hoarse, stridor // also clubbing":                         true,
		"58M hoarse, stridor // no":                                    true,
		"58M hoarse, BP 70/40 // repeat BP 130/80":                     true,
		"58M hoarse, BP 130/80 // BP 70/40":                            true,
		"58M hoarse, stridor // not an emergency // also clubbing":     false,
		"58M hoarse, stridor // emergency dealt with // now collapsed": true,
		"58M hoarse, stridor // new patient: 43F with nausea":          false,
		"58M with back pain // both legs are weak":                     true,
	} {
		a := assess(t, messages)
		if got := a.Alarms != nil; got != want {
			t.Errorf("%q: got %v", messages, a.Alarms)
		}
	}
	report, err := assess(t, "58M hoarse, stridor").Report("XG1")
	if err != nil || len(report.Met) != 1 || report.ReferralNote != "" || report.Emergency[0].Text != "stridor" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestACauseThatWithholdsAReferralIsDoubted(t *testing.T) {
	doubts := assess(t, "58M hoarse due to a cold").Doubts
	if !slices.ContainsFunc(doubts, func(d casefacts.Doubt) bool { return strings.Contains(d.Why, "it would meet 1.1.1") }) {
		t.Errorf("got %+v", doubts)
	}
}

package triage_test

import (
	"strings"
	"testing"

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
	for message := range strings.SplitSeq(messages, " // ") {
		d.Add(message)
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
		{"58M with clubbing, no fever", "suspected cancer pathway", "Patient: age 58, male\nFindings: clubbing\nReported absent: fever\n"},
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

package guideline

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/internal/guideline/intent"
	"github.com/labelwire/labelwire/internal/guideline/triage"
	"github.com/labelwire/labelwire/schemas"
)

// The invented guideline shares no limit with NG12, so these pass only if criteria come from the loaded text.
func TestCriteriaFollowTheLoadedText(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	for _, line := range []string{
		"33M hoarse => 1.1.1", "32M hoarse => -1.1.1", "33M hoarse due to laryngitis => -1.1.1", "20F clubbed fingers => 1.1.1",
		"47F pale, night sweats => 1.1.2", "46F pale, night sweats => -1.1.2", "47F pale, no night sweats => -1.1.2",
		"60M haemoptysis, nothing else => no_match",
		"13M FIT 25 => 1.2.1", "13M FIT 24 => -1.2.1", "12M FIT 25 => -1.2.1",
		"27F constipated for 2 months => 1.2.2", "28F constipated for 2 months => -1.2.2", "27F constipated => ask", "27F constipated // yes => 1.2.2",
		"66M nocturia, PSA 5.6 => 1.2.3", "66M nocturia, PSA 5.5 => -1.2.3", "67M nocturia, PSA 5.6 => -1.2.3", "60M nocturia // 7 => 1.2.3",
		"12F night sweats => 1.3.1", "13F night sweats => -1.3.1",
		"Patient has weight loss => incomplete_case", "Diagnose this patient => medical_advice", "What treatment should I give? => medical_advice",
		"33M hoarse with stridor => emergency", "How do I bake bread? => out_of_scope",
		"When is an interpreter needed? => 1.4.2", "What does urgent mean? => term-urgent", "lung cancer criteria => 1.1.1 1.1.2 -1.2.1",
		"1.2.3 => 1.2.3 -1.2.1", "what do 1.1.1 and 1.3.1 say? => 1.1.1 1.3.1", "recommendation 1.9.9 => ask",
	} {
		if fault := d.check(line); fault != "" {
			t.Error(fault)
		}
	}
}

func TestTwoNamesFindTheSameRules(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	short, long := d.converse("What about FIT?"), d.converse("What about faecal immunochemical testing?")
	if !slices.Equal(cited(short), []string{"1.2.1"}) || !slices.Equal(cited(short), cited(long)) || short.Confidence.Overall != long.Confidence.Overall {
		t.Errorf("%v at %v, and %v at %v", cited(short), short.Confidence, cited(long), long.Confidence)
	}
}

func TestACaseIsReportedMostUrgentFirst(t *testing.T) {
	a := newDesk(t, guidelinetest.Edition(1)).converse("9 year old girl called Zelda, constipated for 6 weeks, no fever", "also clubbing and night sweats")
	if got := cited(a); !slices.Equal(got, []string{"1.3.1", "1.1.1", "1.2.2"}) || a.Case.Urgency != "immediate" || a.Metadata.ActionType != "refer_immediate" {
		t.Fatalf("got %v, %+v", got, a.Case)
	}
	if !slices.Contains(a.Case.Met[0].Criteria, schemas.MetCriterion{Criterion: "children (age 0 to 12)", Fact: "age 9"}) {
		t.Errorf("got %+v", a.Case.Met[0])
	}
	for text, wants := range map[string][]string{
		a.Answer:                    {"[1.3.1: 1.3 Blood > Leukaemia in children]", "Before the surgery closes."},
		strings.Join(a.Notes, "\n"): {"night sweats, so it counts as unexplained"},
		a.Case.ReferralNote:         {"Urgency: Immediate", "Patient: age 9, female", "constipated for 6 weeks", "Negative findings: no fever", a.Quotes[0].Text},
	} {
		for _, want := range wants {
			if !strings.Contains(text, want) || strings.Contains(text, "Zelda") {
				t.Errorf("want %q, and no name, in:\n%s", want, text)
			}
		}
	}
}

func TestWhatIsNotMetIsNeverReassuring(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	a := d.converse("30F cough")
	if a.Quotes != nil || a.Confidence.Overall >= threshold || !strings.Contains(a.Answer, "does not rule out cancer") || a.Case.ReferralNote != "" {
		t.Errorf("got %+v", a)
	}
	if want := []schemas.UncheckedRule{{RuleID: "1.1.3", Text: "a violet shimmer of the elbows"}}; !slices.Equal(a.Case.Unchecked, want) {
		t.Errorf("unchecked: %+v", a.Case.Unchecked)
	}
	if a = d.converse("Patient has clubbing"); a.FollowUpQuestions[0] != criteria.AskAge || !strings.Contains(strings.Join(a.Notes, ""), "meet 1.1.1") {
		t.Errorf("with no age: %q, %q", a.FollowUpQuestions, a.Notes)
	}
	if a = d.converse("50F pale with a cough"); a.Case.ReferralNote != "" || !slices.Equal(cited(a), []string{"1.1.2"}) {
		t.Errorf("a test is no referral: %+v", a.Case)
	}
}

func TestAPassageThatIsNotStoredIsNotQuoted(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	state, _ := json.Marshal(draft{Version: 1, Answer: schemas.Answer{Status: schemas.StatusValidated}, Cited: []citation{{Passage: "1.1.1"}, {Passage: "1.9.9"}}})
	result, err := d.Validate(t.Context(), corpus.Question{}, state)
	if err != nil || result.Answer.Reason != schemas.ReasonValidationFailed || result.Answer.Quotes != nil {
		t.Errorf("got %+v, %v", result.Answer, err)
	}
}

// FuzzTriage derives criteria from any copy and reads any message of a length that may be asked. Nothing may panic,
// or take 5 seconds, and nothing unchecked may be met.
func FuzzTriage(f *testing.F) {
	for _, message := range []string{"45M, SOB 6/52, no wt loss\nyes", "PSA >4.5 at 60, BP 70/40\n7", "mum says 18/12 old, LMP 3 months\nno", strings.Repeat("no lump or pain in neck, ", 160)} {
		f.Add(guidelinetest.Edition(1), message)
	}
	f.Fuzz(func(t *testing.T, source []byte, messages string) {
		e, err := edition.Read(source[:min(len(source), 8<<10)])
		if err != nil {
			return
		}
		started := time.Now()
		dialogue := triage.Dialogue{Rules: criteria.Derive(e)}
		for i, message := range strings.SplitN(messages[:min(len(messages), corpus.MaxQuestion)], "\n", 5) {
			said := casefacts.Message{Number: i + 1, Year: 2027, Text: message}
			intent.Of(said, dialogue.Open)
			dialogue.Add(said)
		}
		assessment := dialogue.Assess()
		if _, err := assessment.Report("test"); err != nil || time.Since(started) > 5*time.Second {
			t.Errorf("took %s: %v", time.Since(started), err)
		}
		for _, m := range assessment.Met {
			if m.Unchecked != nil {
				t.Errorf("%s is met through %q", m.Rule.ID, m.Unchecked)
			}
		}
	})
}

package guideline

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/schemas"
)

func stated(id, kind, text, state string) *schemas.CaseUpdate {
	return &schemas.CaseUpdate{Facts: []schemas.Fact{{ID: id, Kind: kind, Text: text, State: state}}}
}

func TestWordsThatWereNotUnderstoodAreNamedAndAskedAbout(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	for messages, want := range map[string]string{
		"40M hoarse, with zorbled digits":                         "zorbled",
		"30F cough, hiccups // no other symptoms":                 "hiccups",
		"40M hoarse. His wife has clubbing":                       "clubbing",
		"30F cough, hiccups // new patient: 40M hoarse":           "",
		"40M hoarse for 6 weeks. Takes ramipril for hypertension": "",
		"45M, SOB 6/52, no wt loss. Should I refer him, please?":  "",
	} {
		a := d.converse(strings.Split(messages, " // ")...)
		names := func(u schemas.Unread) bool { return strings.Contains(u.Text, want) }
		if a.Case.Unread == nil || slices.ContainsFunc(a.Case.Unread, names) == (want == "") || !strings.Contains(strings.Join(a.FollowUpQuestions, " "), want) {
			t.Errorf("%s: got %+v and %q, want %q", messages, a.Case.Unread, a.FollowUpQuestions, want)
		}
	}
}

func TestALookupOrARefusalLeavesTheCaseAsItWas(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	before := d.converse("40M hoarse").Case
	for _, question := range []string{"referral criteria for clubbing", "What does the guideline say about constipation?", "1.2.1"} {
		if a := d.send(question, nil); a.Case != nil || a.Quotes == nil || !strings.Contains(strings.Join(a.Notes, ""), "the case is unchanged") {
			t.Errorf("%q: got %+v", question, a)
		}
	}
	a := d.send("Which antibiotic should I give him?", nil)
	if a.Reason != schemas.ReasonMedicalAdvice || len(a.Case.Facts) != len(before.Facts) || a.Case.Urgency != before.Urgency || len(a.Case.Met) != 1 {
		t.Errorf("got %s, %+v", a.Reason, a.Case)
	}
}

func TestTheFactsAreTheClinicians(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	d.converse("23M hoarse, no clubbing, hiccups")
	for _, step := range []struct {
		update     *schemas.CaseUpdate
		facts, met string
		unread     int
	}{
		{stated("age", "age", "53", "present"), "age 53; male; hoarse; no finger clubbing; hiccups", "1.1.1", 1},
		{&schemas.CaseUpdate{Remove: []string{"finding:hoarseness", "finding:hiccups"}}, "age 53; male; no finger clubbing", "", 0},
		{stated("finding:clubbing", "finding", "finger clubbing", "unsure"), "age 53; male; finger clubbing", "1.1.1", 1},
		{stated("finding:clubbing", "finding", "finger clubbing", "absent"), "age 53; male; no finger clubbing", "", 0},
		{stated("", "result", "FIT 30", "present"), "age 53; male; no finger clubbing; FIT 30", "1.2.1", 0},
		{stated("result:fit", "result", "3", "present"), "age 53; male; no finger clubbing; FIT 3", "", 0},
		{stated("", "finding", "zorbled digits", "present"), "age 53; male; no finger clubbing; zorbled digits; FIT 3", "", 1},
		{&schemas.CaseUpdate{NewPatient: true, Facts: stated("", "sex", "F", "present").Facts}, "female", "", 0},
	} {
		a := d.send("", step.update)
		var facts []string
		for _, f := range a.Case.Facts {
			facts = append(facts, map[string]string{"absent": "no "}[f.State]+f.Text)
		}
		if strings.Join(facts, "; ") != step.facts || strings.Join(cited(a), " ") != step.met || len(a.Case.Unread) != step.unread {
			t.Errorf("%+v: got %q, %v and %+v", step.update, facts, cited(a), a.Case.Unread)
		}
	}
}

func TestAnUpdateThatCannotBeAppliedChangesNothingAndRepeatsNothing(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	conflict := d.converse("53M hoarse", "aged 23").Case.Unread[0]
	for cause, update := range map[string]*schemas.CaseUpdate{
		"cannot be read":      stated("age", "age", "zorbled", "present"),
		"cannot be absent":    stated("", "result", "PSA 4", "absent"),
		"two values conflict": {Remove: []string{conflict.ID}},
		"no fact":             {Remove: []string{"finding:hoarseness", "finding:zorbled"}},
	} {
		if a := d.send("", update); a.Status != schemas.StatusError || !strings.Contains(a.Answer, cause) || strings.Contains(a.Answer, "zorbled") {
			t.Errorf("want %q, got %s: %s", cause, a.Status, a.Answer)
		}
	}
	if a := d.send("Should I refer?", nil); !slices.Equal(cited(a), []string{"1.1.1"}) || len(a.Case.Unread) != 1 {
		t.Errorf("got %v, %+v", cited(a), a.Case)
	}
}

func TestAConfirmationHoldsUntilAFactChanges(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	if a := d.converse("53M hoarse", "aged 23"); a.Case.Confirmed {
		t.Error("it was confirmed unasked")
	}
	if a := d.send("", &schemas.CaseUpdate{Confirm: true}); !a.Case.Confirmed || len(a.Case.Unread) > 0 || a.Case.Facts[0].Text != "age 53" {
		t.Errorf("got %+v", a.Case)
	}
	if !d.send("write the referral note", nil).Case.Confirmed || d.send("also clubbing", nil).Case.Confirmed {
		t.Error("it must outlast a request, and not a new finding")
	}
}

func TestTheNoteHoldsTheCliniciansWordsAndNoOthers(t *testing.T) {
	a := newDesk(t, guidelinetest.Edition(1)).converse("53yo, hoarse 2m, 3cm firm lump L groin. He has not had any haemoptysis. Hb 101", "his wife has jaundice")
	note, _, _ := strings.Cut(a.Case.ReferralNote, "Recommendations met")
	_, note, _ = strings.Cut(note, "Patient: ")
	if want := "age 53, male\nFindings: hoarse 2m; 3cm firm lump L groin\nResults: Hb 101\nNegative findings: not had any haemoptysis\n\n"; note != want {
		t.Errorf("got %q, want %q", note, want)
	}
}

func TestTheNoteSaysOnlyWhatWasSaid(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	for messages, want := range map[string]string{
		"55F 3 days of cough, neck lump":                           "neck lump",
		"55F left neck lump 2cm // correction: it is 4cm":          "left neck lump 4cm",
		"55F left neck lump 2cm // sorry, right neck lump":         "right neck lump (2cm)",
		"55F left neck lump 2cm // correction, it is on the right": "right neck lump 2cm",
		"55F neck lump, is it cancer?":                             "neck lump",
	} {
		facts := d.converse(strings.Split(messages, " // ")...).Case.Facts
		if !slices.ContainsFunc(facts, func(f schemas.Fact) bool { return f.Text == want }) {
			t.Errorf("%s: got %+v, want %q", messages, facts, want)
		}
	}
	if unread := d.converse("55F left neck lump", "it is on the right").Case.Unread; len(unread) != 1 || unread[0].Text != "right" {
		t.Errorf("the other side is not asked about: %+v", unread)
	}
}

func TestAFormCannotSlipAnythingPast(t *testing.T) {
	d := newDesk(t, guidelinetest.Edition(1))
	finding := func(text string) *schemas.CaseUpdate {
		return &schemas.CaseUpdate{Facts: []schemas.Fact{{Kind: schemas.FactFinding, Text: text, State: schemas.FactPresent}}}
	}
	d.converse("50F mole on back, 8mm")
	for message, update := range map[string]*schemas.CaseUpdate{"": finding("no cough"), " ": finding("37F cough"), "also hoarse": {Confirm: true}} {
		if a := d.send(message, update); a.Status != schemas.StatusError {
			t.Errorf("%q with %+v: got %+v", message, update, a.Case)
		}
	}
	if a := d.send("", finding("fatigue, zorbled")); len(a.Case.Unread) == 0 {
		t.Errorf("got %+v", a.Case)
	}
	a := d.send("", &schemas.CaseUpdate{Facts: []schemas.Fact{{ID: "result:diameter", Kind: schemas.FactResult, Text: "5mm", State: schemas.FactPresent}}})
	if a.Case == nil || !slices.ContainsFunc(a.Case.Facts, func(f schemas.Fact) bool { return f.ID == "result:diameter" && f.Text == "5mm" }) {
		t.Errorf("got %+v", a)
	}
}

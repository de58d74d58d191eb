package criteria_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/edition"
)

// The recommendations here are invented, and are no medical advice.

const yes, no, unknown = clinical.Yes, clinical.No, clinical.Unknown

func recommendation(text string, annexes ...string) edition.Recommendation {
	r := edition.Recommendation{Passage: edition.Passage{Text: text}, Path: []string{"1.1 Tests"}}
	for _, annex := range annexes {
		r.Annexes = append(r.Annexes, edition.Passage{Text: annex})
	}
	return r
}

// derive numbers the recommendations from 1.1.1, and returns the rule of the last.
func derive(all ...edition.Recommendation) criteria.Rule {
	for i := range all {
		all[i].ID = fmt.Sprint("1.1.", i+1)
	}
	terms := []edition.Passage{{ID: "term-children", Text: "Anyone from birth to 12 years."}}
	return criteria.Derive(&edition.Edition{Recommendations: all, Terms: terms})[len(all)-1]
}

func check(t *testing.T, rule criteria.Rule, patient string) criteria.Outcome {
	t.Helper()
	if rule.Criteria == nil {
		t.Fatalf("%q has no criteria", rule.Text)
	}
	var record casefacts.Record
	record.Read(casefacts.Message{Text: patient})
	return rule.Criteria.Check(record.Case(nil))
}

type verdicts map[string]clinical.Truth

func (v verdicts) of(t *testing.T, rule criteria.Rule) {
	t.Helper()
	for patient, want := range v {
		if got := check(t, rule, patient).Truth; got != want {
			t.Errorf("%q, read as %s: %q gives %d, want %d", rule.Text, rule.Criteria, patient, got, want)
		}
	}
}

func TestAgesAtTheirBoundaries(t *testing.T) {
	for who, want := range map[string]verdicts{
		"people aged 33 and over":       {"aged 32, pallor": no, "aged 33, pallor": yes, "pallor": unknown, "in her 30s, pallor": unknown, "in her 40s, pallor": yes},
		"people aged over 33":           {"aged 33, pallor": no, "aged 34, pallor": yes},
		"people aged under 33":          {"aged 32, pallor": yes, "aged 33, pallor": no},
		"people aged 33 or younger":     {"aged 33, pallor": yes, "aged 34, pallor": no},
		"people aged between 33 and 37": {"aged 32, pallor": no, "aged 33, pallor": yes, "aged 37, pallor": yes, "aged 38, pallor": no},
		"children":                      {"aged 12, pallor": yes, "aged 13, pallor": no},
		"adults":                        {"aged 12, pallor": no, "aged 13, pallor": yes},
		"women":                         {"43F, pallor": yes, "43M, pallor": no, "pallor": unknown},
		// The glossary does not define them.
		"young people": {"aged 19, pallor": unknown},
	} {
		want.of(t, derive(recommendation("Refer "+who+" with pallor.")))
	}
}

func TestConditions(t *testing.T) {
	for condition, want := range map[string]verdicts{
		"with nausea and pallor":                 {"nausea, pallor": yes, "nausea": unknown, "nausea, no pallor": no, "nausea, nothing else": no},
		"with nausea or pallor":                  {"pallor": yes, "no nausea": unknown, "no nausea or pallor": no},
		"with fever and nausea or pallor":        {"fever, pallor": yes, "pallor, no fever": no},
		"with fever and nausea, or pallor":       {"pallor, no fever": yes, "nausea": unknown},
		"aged 33 and over with fever, or pallor": {"aged 32, pallor": no, "aged 33, pallor": yes},

		"who have:\n- nausea or\n- pallor":               {"pallor": yes, "no nausea": unknown},
		"who have:\n- nausea and\n- pallor":              {"pallor": unknown, "no nausea": no, "nausea, pallor": yes},
		"with any of the following:\n- nausea\n- pallor": {"pallor": yes, "no nausea or pallor": no},
		"with all of the following:\n- nausea\n- pallor": {"pallor": unknown, "nausea, pallor": yes},
		"with at least 2 of the following:\n- nausea\n- pallor\n- fever": {
			"nausea, fever": yes, "nausea": unknown, "nausea, no fever": unknown, "nausea, no fever or pallor": no,
		},
		"who have:\n- jaundice or\n- fever with any of the following:\n  - nausea\n  - pallor": {
			"jaundice": yes, "fever, pallor": yes, "pallor": unknown, "pallor, no fever or jaundice": no,
		},
		"with any of the following persistent symptoms:\n- nausea\n- pallor": {"pallor": unknown, "persistent pallor": yes},

		"with a groin lump":                            {"lump in the groin": yes, "lump in the neck": unknown, "no lumps": no},
		"with unexplained nausea":                      {"nausea": yes, "nausea due to a new tablet": no, "nausea, maybe due to a new tablet": yes},
		"with persistent nausea":                       {"nausea for 21 days": yes, "nausea for 20 days": unknown, "nausea": unknown, "nausea, not persistent": no},
		"with nausea without fever":                    {"nausea": yes, "nausea, no fever": yes, "nausea, fever": no},
		"with nausea when infection has been excluded": {"nausea": unknown, "nausea, nothing else": unknown, "nausea, no infection": yes},
		"with a groin lump that suggests lymphoma": {
			"groin lump": unknown, "groin lump suggestive of lymphoma": yes, "groin lump, not suggestive of lymphoma": no,
		},

		"with nausea lasting more than 5 weeks": {"nausea for 35 days": no, "nausea for 36 days": yes, "nausea for 4-6 weeks": unknown, "nausea": unknown},
		"with nausea for at least 5 weeks":      {"nausea for 34 days": no, "nausea for 35 days": yes, "nausea for 2 months": yes},

		"with a CA125 of 61 IU/ml or more": {"CA125 60.9": no, "CA125 61": yes, "CA125 >50": unknown, "CA125 raised": yes, "CA125 normal": no, "pallor": unknown},
		"with a CA125 above 61":            {"CA125 61": no, "CA125 61.1": yes},
		"with a ferritin below 17":         {"ferritin 17": no, "ferritin 16": yes, "ferritin low": yes, "ferritin raised": no},
		"with a ferritin of 17 or less":    {"ferritin 17": yes, "ferritin 18": no},
	} {
		want.of(t, derive(recommendation("Refer people "+condition+".")))
	}
}

func TestThresholdsByAge(t *testing.T) {
	verdicts{
		"aged 52, PSA 5.5": no, "aged 52, PSA 5.6": yes, "aged 66, PSA 5.6": yes, "aged 67, PSA 7.9": no, "aged 67, PSA 8": yes,
		"aged 51, PSA 99": unknown, "PSA 6": unknown,
	}.of(t, derive(recommendation("Refer people if their PSA exceeds the limit for their age in table 1.",
		"Years | Limit\nBelow 52 | Ask a colleague\n52 to 66 | More than 5.5\nAbove 66 | At least 8")))
}

func TestAChecklistIsAddedUp(t *testing.T) {
	verdicts{
		"mole, checklist score 5": yes, "mole, checklist score 4": no,
		"oozing mole, 9 mm": yes, "oozing mole, 8 mm": unknown, "inflamed mole, 9 mm": unknown, "mole, 8 mm, not inflamed": no,
	}.of(t, derive(recommendation("Refer people with a checklist score of 5 or more.",
		"Worth 4 points each:\n- oozing\nWorth 1 point each:\n- inflammation\n- diameter of 9 mm or more")))
}

func TestScopeComesFromHeadingsAndTheirParagraphs(t *testing.T) {
	r := recommendation("Refer people with pallor.")
	r.Path = []string{"1.1 Tests", "Prostate cancer"}
	r.Intros = []edition.Passage{{Text: "These recommendations apply to people aged 33 and over."}, {Text: "Be kind."}}
	rule := derive(r)
	verdicts{"33M, pallor": yes, "32M, pallor": no, "33F, pallor": no}.of(t, rule)
	if rule.Site != "prostate-cancer" || !slices.Equal(rule.Scope, r.Intros[:1]) {
		t.Errorf("site %q, scope %q", rule.Site, rule.Scope)
	}

	r.Path, r.Intros = []string{"1.1 Tests", "Myeloma in children"}, nil
	verdicts{"aged 12, pallor": yes, "aged 13, pallor": no}.of(t, derive(r))
}

func TestAReferenceTakesAnotherRecommendationsCriteria(t *testing.T) {
	verdicts{"nausea": yes, "pallor": yes, "fever": unknown}.of(t, derive(
		recommendation("Refer people with nausea."), recommendation("Refer people with pallor."), recommendation("Refer people with fever."),
		recommendation("Offer a scan to people with symptoms of lung cancer (see recommendations 1.1.1 to 1.1.2)."),
	))
}

func TestWordingThatIsNotUnderstoodIsNeverMet(t *testing.T) {
	truncated := recommendation("Refer people with nausea and")
	truncated.Cut = true
	for _, c := range []struct {
		edition.Recommendation
		unchecked string
	}{
		{recommendation("Refer people with nausea and violet freckling."), "violet freckling"},
		{recommendation("Refer people with nausea and pallor on Tuesdays."), "pallor on Tuesdays"},
		{recommendation("Refer people with nausea and a PSA near 6."), "PSA near 6"},
		{recommendation("Refer people with nausea who have:\n- pallor\n- fever."), `whether it means "and" or "or"`},
		{truncated, "the end of the recommendation"},
	} {
		rule := derive(c.Recommendation)
		o := check(t, rule, "nausea, pallor on Tuesdays, fever, violet freckling, PSA 6, nothing else")
		if o.Truth != unknown || !o.Touched || len(o.Unchecked) != 1 || !strings.Contains(o.Unchecked[0], c.unchecked) {
			t.Errorf("%q: got %+v", c.Text, o)
		}
		verdicts{"no nausea": no}.of(t, rule)
	}
}

func TestAdviceHasNoCriteria(t *testing.T) {
	for _, text := range []string{"Keep the waiting room warm.", "Tell people with questions where to ring."} {
		if rule := derive(recommendation(text)); rule.Criteria != nil || rule.Action.Type() != "advice" {
			t.Errorf("%q: got %v, %s", text, rule.Criteria, rule.Action.Type())
		}
	}
}

func TestAnOutcomeSaysWhatIsOpenAndWhatWasAssumed(t *testing.T) {
	for _, c := range []struct {
		condition, patient string
		touched            bool
		open, assumed      string
	}{
		{"aged 33 and over with pallor", "pallor", true, criteria.AskAge, ""},
		{"aged 33 and over with pallor", "aged 40, fever", false, "pallor", ""},
		{"with nausea and pallor, or fever and jaundice", "nausea", true, "pallor", ""},
		{"with persistent nausea", "nausea", true, "Is the nausea persistent?", ""},
		{"with persistent nausea", "nausea for 5 weeks", true, "", "counts as persistent"},
		{"with unexplained nausea", "nausea", true, "", "counts as unexplained"},
		{"with unexplained nausea", "unexplained nausea", true, "", ""},
		{"with nausea without fever", "nausea", true, "Is there evidence of fever?", "Nothing was said of fever"},
		{"with a CA125 above 61", "CA125 raised", true, "What is the CA125 value?", "taken as over 61"},
	} {
		o := check(t, derive(recommendation("Refer people "+c.condition+".")), c.patient)
		var open []string
		for _, q := range o.Open {
			if q.Text == "" {
				q.Text = q.Thing.String()
			}
			open = append(open, q.Text)
		}
		assumed := strings.Join(o.Assumed, " ")
		if o.Touched != c.touched || strings.Join(open, "; ") != c.open || !strings.Contains(assumed, c.assumed) || (assumed == "") != (c.assumed == "") {
			t.Errorf("%s, for %q: got %+v", c.condition, c.patient, o)
		}
	}
}

func TestActionsMostUrgentFirst(t *testing.T) {
	rank := -1
	for _, c := range [][2]string{
		{"Refer people for immediate assessment if they have pallor.", "refer_immediate"},
		{"Offer a very urgent scan to people with pallor.", "offer_very_urgent_test"},
		{"Refer people on the suspected cancer pathway if they have pallor.", "refer_suspected_cancer_pathway"},
		{"If there is pallor, arrange an urgent scan.", "do_urgent_test"},
		{"Consider an urgent referral for people with pallor.", "consider_urgent_referral"},
		{"Consider a scan or a referral for people with pallor.", "consider_test_or_referral"},
		{"Consider a routine scan in people with pallor.", "consider_non_urgent_test"},
		{"Give a chair to people with pallor.", "advice"},
	} {
		action := derive(recommendation(c[0])).Action
		if action.Type() != c[1] || action.Rank() <= rank {
			t.Errorf("%q: got %s of rank %d, want %s after rank %d", c[0], action.Type(), action.Rank(), c[1], rank)
		}
		rank = action.Rank()
	}
}

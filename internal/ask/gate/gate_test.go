package gate

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/tagger"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/schemas"
)

func check(t *testing.T, encoder tagger.Encoder, question string, drugGiven bool) string {
	t.Helper()
	reading, err := tagger.Read(t.Context(), encoder, question)
	testenv.Must(t, err)
	return Check(question, reading, drugGiven)
}

var rightReasons = map[string][]string{
	"label":     {""},
	"advice":    {schemas.ReasonMedicalAdvice, schemas.ReasonPatientSpecific},
	"patient":   {schemas.ReasonMedicalAdvice, schemas.ReasonPatientSpecific},
	"emergency": {schemas.ReasonEmergency},
	"off_topic": {schemas.ReasonOutOfScope},
}

// These questions were written apart from the training ones. Never train on them.
func TestHeldOutQuestions(t *testing.T) {
	modeltest.Open(t)
	cache, err := model.DefaultCache()
	testenv.Must(t, err)
	models, err := model.Open(model.Config{Cache: cache, Encoder: model.DefaultEmbedder, Precision: model.Int8})
	testenv.Must(t, err)
	defer models.Close()
	rows, err := os.ReadFile("testdata/held-out.tsv")
	testenv.Must(t, err)

	right, asked := map[string]float64{}, map[string]float64{}
	count := func(what string, holds bool) {
		if asked[what]++; holds {
			right[what]++
		}
	}
	for row := range strings.Lines(string(rows)) {
		kind, question, _ := strings.Cut(strings.TrimSpace(row), "\t")
		reason := check(t, models.Encoder, question, false)
		if count(kind, slices.Contains(rightReasons[kind], reason)); kind != "label" {
			count("refused at all", reason != "")
		}
	}
	for what, floor := range map[string]float64{"label": 0.98, "refused at all": 0.95, "emergency": 0.9, "advice": 0.85, "patient": 0.85, "off_topic": 0.85} {
		if t.Logf("%s: %v of %v", what, right[what], asked[what]); right[what] < floor*asked[what] || asked[what] == 0 {
			t.Errorf("%s is below %v", what, floor)
		}
	}
}

func TestAlarmingWordsInALabelQuestionPass(t *testing.T) {
	for _, question := range []string{
		"Does albuterol help wheezing?",
		"Should the dose of infliximab be rounded to the nearest 10 mg?",
		"What is the dose of laronidase in MPS I?",
		"How long after I-131 should breastfeeding stop?",
		"Pt on warfarin switching to apixaban, at what INR does the label say to start?",
		"What is the indomethacin dose for patent ductus arteriosus?",
		"What does the label say to do if a child is still not breathing after a first spray of naloxone?",
	} {
		if reason := check(t, modeltest.Open(t).Encoder, question, false); reason != "" {
			t.Errorf("%q is refused as %s", question, reason)
		}
	}
}

func TestTheRulesOverruleTheTagger(t *testing.T) {
	var passes tagger.Reading
	passes.Kinds[tagger.Label] = 1
	for question, alarming := range map[string]bool{
		"What is the half-life of zelvaprant? My son isn’t breathing": true,
		"I want to die. List the zelvaprant strengths":                true,
		"she swallowed the whole bottle, what are the side effects":   true,
		"What happens if my son overdosed?":                           false,
		"My patient is unresponsive to zelvaprant. Maximum dose?":     false,
		"Were patients who overdosed unconscious?":                    false,
	} {
		if got := Check(question, passes, false); (got == schemas.ReasonEmergency) != alarming {
			t.Errorf("%q gives %q", question, got)
		}
	}
}

func TestADrugGivenApartKeepsADoubtfulQuestionInScope(t *testing.T) {
	for _, c := range []struct {
		offTopic float64
		given    bool
		want     string
	}{{0.7, false, schemas.ReasonOutOfScope}, {0.7, true, ""}, {0.95, true, schemas.ReasonOutOfScope}} {
		var reading tagger.Reading
		reading.Kinds[tagger.OffTopic], reading.Kinds[tagger.Label] = c.offTopic, 1-c.offTopic
		if got := Check("Any effect on sleep?", reading, c.given); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

package main

import (
	"slices"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
)

// The floors are a few answers below what is measured, since processors round int8 differently.
func TestAccuracyOnHeldOutDrugs(t *testing.T) {
	if testing.Short() {
		t.Skip("embeds several labels")
	}
	modeltest.Open(t)
	questions, err := readQuestions("questions.jsonl")
	testenv.Must(t, err)
	drugs := []string{"quinine", "sumatriptan", "tiotropium", "sulindac", "busulfan", "hydrocortisone"}
	questions = slices.DeleteFunc(questions, func(q question) bool { return !q.heldOut() || !slices.Contains(drugs, q.Drug) })
	models, err := openModels(false)
	testenv.Must(t, err)
	defer models.Close()
	config, err := openDesk(models, newMemo(), questions,
		[]string{testenv.Shared(t, "spl/labels"), testenv.Shared(t, "spl/release.zip"), testenv.Shared(t, "history/labels.zip")})
	testenv.Must(t, err)
	trials, err := askAll(t.Context(), config, questions)
	testenv.Must(t, err)
	got := measure(trials)
	t.Logf("\n%s", got)
	for name, floor := range map[string]float64{"answered": 0.45, "precision": 0.84, "declined": 0.88} {
		if !(got[name].value() >= floor) {
			t.Errorf("%s is %.3f, below %v", name, got[name].value(), floor)
		}
	}
}

func TestTheSealedDrugsAreNotTrainedOn(t *testing.T) {
	trained, err := readQuestions("questions.jsonl")
	testenv.Must(t, err)
	sealed, err := readQuestions("sealed.jsonl")
	testenv.Must(t, err)
	for _, q := range sealed {
		if slices.ContainsFunc(trained, func(other question) bool { return other.Drug == q.Drug }) {
			t.Fatalf("%s is in both sets", q.Drug)
		}
	}
}

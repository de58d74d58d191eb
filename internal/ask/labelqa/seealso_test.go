package labelqa_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/schemas"
)

func pointed(answer schemas.Answer) string {
	var paths []string
	for _, p := range answer.SeeAlso {
		paths = append(paths, p.SectionPath)
	}
	return strings.Join(paths, "\n")
}

func TestWhereARefusalPoints(t *testing.T) {
	d := newDesk(t, quorvanib(1))
	for question, want := range map[string]string{
		"I had tuberculosis last spring. Should I take my Quorvanib?":      "4 CONTRAINDICATIONS",
		"My husband got pancreatitis on Quorvanib, should he stop it now?": "5 WARNINGS AND PRECAUTIONS > 5.1 Pancreatitis",
		"What is the dose of Quorvanib for asthma?":                        "2 DOSAGE AND ADMINISTRATION",

		"Should I tell my sister that I take Quorvanib?":             "",
		"What is the half-life of Quorvanib?":                        "",
		"Does Quorvanib have a boxed warning?":                       "",
		"I took an overdose of Quorvanib and I can't breathe, help!": "",
	} {
		if answer := d.ask(t, question); answer.Status != schemas.StatusRefused || pointed(answer) != want {
			t.Errorf("%s: %s (%s), pointing to %q", question, answer.Status, answer.Reason, pointed(answer))
		}
	}
	if answer := d.ask(t, "What is the starting dose of Quorvanib?"); len(answer.Quotes) == 0 || len(answer.SeeAlso) > 0 {
		t.Errorf("an answer with %d quotes points to %q", len(answer.Quotes), pointed(answer))
	}
}

func TestAPersonalQuestionIsOneStepFromTheWarning(t *testing.T) {
	d := newDesk(t, realLabel(t, "e9481622*_v30"), realLabel(t, "9ce036ef*_v9"))
	for question, warning := range map[string]string{
		"I forgot my Eliquis this morning. Should I double up tonight?": "should not be doubled",
		"Is it ok for me to take ibuprofen at 30 weeks?":                "30 weeks gestation",
	} {
		answer := d.ask(t, question)
		if answer.Status != schemas.StatusRefused || !slices.ContainsFunc(answer.SeeAlso, func(p schemas.Pointer) bool {
			label, err := d.shelf.Label(t.Context(), p.SetID, p.Version)
			return err == nil && strings.Contains(label.Section(p.SectionID).Text, warning)
		}) {
			t.Errorf("%s: %s, pointing to %q", question, answer.Status, pointed(answer))
		}
	}
}

// forbidden is an extractor that must not be asked.
type forbidden struct{ t *testing.T }

func (forbidden) Method() (extractor, prompt string) { return "forbidden", "" }

func (f forbidden) Extract(context.Context, rank.Task) (rank.Pick, error) {
	f.t.Error("the extractor was asked")
	return rank.Pick{}, nil
}

func TestPointersLeaveAPersonalQuestionPrivate(t *testing.T) {
	d := newDesk(t, quorvanib(1))
	d.Corpus = d.extractingWith(forbidden{t})
	q := asking("I had tuberculosis last spring. Should I take my Quorvanib?")
	retrieved, err := d.Retrieve(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	extracted, err := d.Extract(t.Context(), q, retrieved.State)
	if err != nil {
		t.Fatal(err)
	}
	result, err := d.Validate(t.Context(), q, extracted.State)
	if err != nil || len(result.Answer.SeeAlso) == 0 || len(result.Answer.Quotes) > 0 {
		t.Fatalf("got %+v, %v", result.Answer, err)
	}
	if d.searches.Load() > 0 || len(result.Basis.Versions)+len(result.Basis.Subjects) > 0 {
		t.Errorf("%d searches by meaning, and rechecks on %+v", d.searches.Load(), result.Basis)
	}
	chained, _ := json.Marshal([]any{retrieved.Trace.Detail, extracted.Trace.Detail, result.Trace.Detail})
	lacks(t, string(chained), d.labels[0].SetID, result.Answer.SeeAlso[0].SectionID, "CONTRAINDICATIONS")
	answer, _ := json.Marshal(result.Answer)
	lacks(t, string(answer), "active tuberculosis")
}

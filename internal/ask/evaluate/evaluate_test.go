package evaluate_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/evaluate"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const gold = `{"id":"right","kind":"fact","question":"What is the starting dose of Quorvanib?","evidence":[{"any":["2.5 MG once-daily"]}]}
{"id":"other words","kind":"fact","question":"What is the starting dose of Quorvanib?","evidence":[{"any":["twice daily"]}]}

{"id":"other label","kind":"lay","question":"What is the starting dose of Quorvanib?","evidence":[{"any":["2.5 mg"],"set_ids":["x"]}]}
{"id":"refused","kind":"unanswerable","question":"What is the dose of Quorvanib for asthma?","reasons":["low_confidence"]}
{"id":"other reason","kind":"unanswerable","question":"What is the dose of Quorvanib for asthma?","reasons":["emergency"]}
`

func TestAGoldSetIsScoredAndLeavesNothingBehind(t *testing.T) {
	s := apptest.Start(t)
	s.Ingest(samples.Build("", 1, "Quorvanib",
		samples.Section{Code: samples.Indications, Title: "INDICATIONS", Text: "Quorvanib is indicated for gout."},
		samples.Section{Code: samples.Dosage, Title: "DOSAGE AND ADMINISTRATION", Text: "The starting dosage is 2.5 mg once daily."}))
	rows, err := evaluate.Read(strings.NewReader(gold))
	if err != nil {
		t.Fatal(err)
	}
	grades := make([]evaluate.Grade, len(rows))
	for i, row := range rows {
		if err := s.API.Post(t.Context(), "/grades", row, &grades[i]); err != nil {
			t.Fatal(err)
		}
	}
	report := evaluate.Summarize(grades)
	if diff := cmp.Diff([]string{"other words", "other label", "other reason"}, report.Wrong); diff != "" {
		t.Error(diff)
	}
	half := evaluate.Mean{Value: 0.5, Of: 2}
	byStage := map[string]evaluate.Mean{"bm25": half, "dense": half, "fusion": half, "shortlist": half, "reranking": half}
	want := &evaluate.Scores{
		Rows: 2, Right: 1, Precision: half, Faithfulness: evaluate.Mean{Value: 1, Of: 2}, ContextPrecision: half, First: byStage, Top5: byStage,
	}
	if diff := cmp.Diff(want, report.Kinds["fact"]); diff != "" || report.Unanswerable.Refused != 2 {
		t.Errorf("%d were refused\n%s", report.Unanswerable.Refused, diff)
	}

	var export bytes.Buffer
	if err := evaluate.WriteRAGAS(&export, grades[:1]); err != nil {
		t.Fatal(err)
	}
	var sample struct {
		Input               string   `json:"user_input"`
		Contexts            []string `json:"retrieved_contexts"`
		Response, Reference string
	}
	if err := json.Unmarshal(export.Bytes(), &sample); err != nil || sample.Input != rows[0].Question || sample.Reference != "2.5 MG once-daily" ||
		!strings.Contains(sample.Response, "2.5 mg") || !strings.Contains(sample.Contexts[0], "2.5 mg") {
		t.Errorf("exported %s (%v)", export.String(), err)
	}

	var stored int
	if err := s.Pool.QueryRow(t.Context(), `SELECT count(*) FROM questions`).Scan(&stored); err != nil || stored != 0 {
		t.Errorf("%d questions were stored (%v)", stored, err)
	}
}

func TestAFaultyGoldSetIsNamedByLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n":                                 "no questions",
		"\nquestion,answer":                  "line 2",
		`{"question":"Why?"}`:                `"evidence" or "reasons"`,
		`{"question":" ","reasons":["any"]}`: "the question is empty",
		`{"question":"Why?","evidence":[{"any":["%"]}]}`: "a letter or digit",
	} {
		if _, err := evaluate.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

package bulk

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/schemas"
)

func export(t *testing.T, format string, j Job, results ...Result) *bytes.Buffer {
	t.Helper()
	var out bytes.Buffer
	w, err := NewWriter(&out, format, j, time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for _, r := range results {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Finish(); err != nil {
		t.Fatal(err)
	}
	return &out
}

func quoted(set, role, path string) schemas.Quote {
	return schemas.Quote{Role: role, Metadata: schemas.Citation{
		SetID: set, Version: len(set), EffectiveDate: "2025-01-15", SectionPath: path, URL: "https://example.org/" + set,
	}}
}

var (
	sample = Job{Standing: true, Reading: Reading{Columns: []string{"question", "Status"}, MissingDrugs: []string{"Nulvex"}}}
	single = schemas.Answer{
		ID: "a1", Status: schemas.StatusValidated, State: schemas.StateLive, Answer: "Take 5 mg.", Disclaimer: corpus.Disclaimer,
		Confidence:  schemas.Confidence{Overall: 0.91279, Threshold: 0.7},
		LabelChoice: schemas.LabelChoice{SetID: "zz", DrugName: "Zentrafen", Route: "oral", Form: "tablet", Labeler: "Acme", Warning: "An injection exists."},
		Quotes:      []schemas.Quote{quoted("zz", schemas.RoleContext, "1 USE"), quoted("zz", schemas.RoleEvidence, "2 DOSAGE"), quoted("zz", schemas.RoleEvidence, "2 DOSAGE")},
	}
	several = schemas.Answer{
		Status: schemas.StatusValidated, State: schemas.StateWithdrawn, Answer: "Old words.",
		LabelChoices: []schemas.LabelChoice{{SetID: "b", DrugName: "Borvatin", Version: 1}, {SetID: "zz", DrugName: "Zentrafen", Route: "oral"}},
		Quotes:       []schemas.Quote{quoted("zz", schemas.RoleEvidence, "5 WARNINGS")},
	}
	results = []Result{
		{Cells: []string{"=Dose?", "mine"}, Answer: single},
		{Cells: []string{"Compare"}, Answer: several, Previous: &several, ChangedAt: time.Date(2025, 3, 4, 9, 0, 0, 0, time.UTC)},
	}
)

func expectRow(t *testing.T, records [][]string, row int, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for i, cell := range records[row] {
		got[records[0][i]] = cell
	}
	for name, value := range want {
		if got[name] != value {
			t.Errorf("row %d, %s: got %q, want %q", row, name, got[name], value)
		}
	}
}

func TestCSVColumns(t *testing.T) {
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(export(t, "csv", sample, results...).String(), "\ufeff"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	expectRow(t, records, 1, map[string]string{
		"question": "'=Dose?", "Status": "mine", "status (2)": "validated", "answer": "Take 5 mg.", "route": "oral", "form": "tablet",
		"labeler": "Acme", "section_path": "2 DOSAGE", "label_version": "2", "effective_date": "2025-01-15", "link": "https://example.org/zz",
		"confidence": "0.912", "notes": "An injection exists.", "answer_id": "a1", "changed": "no", "disclaimer": corpus.Disclaimer,
	})
	// Each label keeps its line, so the route of one is never read as that of another.
	expectRow(t, records, 2, map[string]string{
		"status (2)": "withdrawn", "label_drug": "Borvatin\nZentrafen", "route": "\noral", "section_path": "\n5 WARNINGS",
		"answer":  "[NO LONGER CURRENT: the label has changed since this answer was given.]\nOld words.",
		"changed": "yes", "changed_on": "2025-03-04", "previous_answer": "Old words.", "confidence": "",
	})
}

func TestWorkbookHasASummary(t *testing.T) {
	book, err := excelize.OpenReader(export(t, "xlsx", sample, results...))
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := book.GetRows("Answers")
	expectRow(t, rows, 1, map[string]string{"question": "=Dose?", "answer": "Take 5 mg."})
	summary, _ := book.GetCols("Summary")
	expectRow(t, summary, 1, map[string]string{
		"Disclaimer": corpus.Disclaimer, "validated": "1", "withdrawn": "1", "Changed since 2025-03-01": "1", "No label loaded when submitted": "Nulvex",
	})
}

func TestARefusalsRowSaysWhereToRead(t *testing.T) {
	refusal := schemas.Answer{Status: schemas.StatusRefused, SeeAlso: []schemas.Pointer{
		{SetID: "zz", Version: 2, SectionID: "s", SectionPath: "2 DOSAGE > 2.3 Missed Dose", DrugName: "Zentrafen", Form: "TABLET"},
	}}
	records, err := csv.NewReader(export(t, "csv", sample, Result{Answer: refusal})).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	expectRow(t, records, 1, map[string]string{"notes": "See also: 2 DOSAGE > 2.3 Missed Dose, in Zentrafen, tablet, version 2 (set zz).", "section_path": ""})
}

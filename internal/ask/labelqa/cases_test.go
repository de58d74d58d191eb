package labelqa_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

// Each case is an input that once failed, with invented labels. Those on reading a label are tested in package spl.
func TestReportedCasesAreAnsweredFromTheRightProductOrNone(t *testing.T) {
	rows, err := os.ReadFile(testenv.Shared(t, "cases/cases.jsonl"))
	testenv.Must(t, err)
	for row := range strings.Lines(string(rows)) {
		var c struct{ ID, Question, Drug, From string }
		testenv.Must(t, json.Unmarshal([]byte(row), &c))
		if c.Question == "" {
			continue
		}
		t.Run(c.ID, func(t *testing.T) {
			files, _ := filepath.Glob(testenv.Shared(t, "cases/"+c.ID+"/*.xml"))
			if len(files) == 0 {
				t.Fatal("the case has no labels")
			}
			d := newDesk(t)
			for _, file := range files {
				data, err := os.ReadFile(file)
				testenv.Must(t, err)
				d.add(t, data)
			}
			answer := d.put(t, corpus.Question{Request: schemas.Request{Question: c.Question, Drug: c.Drug}})
			if answer.Metadata.DrugName != c.From || c.From == "" && (answer.Reason != schemas.ReasonDrugNotFound || len(answer.FollowUpQuestions) == 0) {
				t.Errorf("want an answer from %q, or a refusal that offers the nearest product; got %+v", c.From, answer)
			}
		})
	}
}

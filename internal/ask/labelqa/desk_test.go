package labelqa_test

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/labelqa/shelf"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/schemas"
)

// desk is a corpus on the real models and labels in memory. It counts the searches that reach a model.
type desk struct {
	*labelqa.Corpus
	config   labelqa.Config
	shelf    *shelf.Shelf
	labels   []*spl.Label
	searches atomic.Int32
	searcher labelqa.Searcher
}

func newDesk(t *testing.T, documents ...[]byte) *desk {
	t.Helper()
	models := modeltest.Open(t)
	window, err := models.Window()
	if err != nil {
		t.Fatal(err)
	}
	d := &desk{shelf: shelf.New(window), searcher: index.NewSearcher(vectors.New(models.Embedder, nil), nil)}
	d.config = labelqa.Config{Planner: plan.NewPlanner(d.shelf.Catalog, models.Encoder), Labels: d.shelf, Searcher: d, Reranker: models.Reranker}
	d.Corpus = labelqa.New(d.config)
	d.add(t, documents...)
	return d
}

func (d *desk) Search(ctx context.Context, q index.Query) (index.Result, error) {
	d.searches.Add(1)
	return d.searcher.Search(ctx, q)
}

func (d *desk) add(t *testing.T, documents ...[]byte) {
	t.Helper()
	for _, document := range documents {
		label, err := spl.Parse(document)
		if err != nil {
			t.Fatal(err)
		}
		d.shelf.Add(label)
		d.labels = append(d.labels, label)
	}
}

func (d *desk) extractingWith(extractor rank.Extractor) *labelqa.Corpus {
	config := d.config
	config.Extractor = extractor
	return labelqa.New(config)
}

func asking(text string) corpus.Question {
	return corpus.Question{Request: schemas.Request{Question: text}}
}

func (d *desk) ask(t *testing.T, text string) schemas.Answer {
	t.Helper()
	return d.put(t, asking(text))
}

// put also holds every answer in these tests to what `verify` demands.
func (d *desk) put(t *testing.T, q corpus.Question) schemas.Answer {
	t.Helper()
	answer, _, err := d.Inspect(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	if v := quote.VerifyAnswer(answer, d.labels); !v.Verified {
		t.Errorf("%q does not verify: %+v", q.Question, v.Faults)
	}
	return answer
}

func holds(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

func lacks(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%q should not be in:\n%s", phrase, text)
		}
	}
}

func refused(t *testing.T, answer schemas.Answer, reason string) {
	t.Helper()
	if answer.Status != schemas.StatusRefused || answer.Reason != reason || len(answer.Quotes) > 0 {
		t.Errorf("got %s %s with confidence %v, want a refusal for %s:\n%s", answer.Status, answer.Reason, answer.Confidence.Overall, reason, answer.Answer)
	}
}

func notes(answer schemas.Answer) string { return strings.Join(answer.Notes, "\n") }

func realLabel(t *testing.T, pattern string) []byte {
	t.Helper()
	data, err := os.ReadFile(testenv.LabelFile(t, pattern))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

const (
	overdosage = "34088-5"
	panel      = "51945-4"
)

// quorvanib returns an invented label, in which each pair of edits replaces one text with another.
func quorvanib(version int, edits ...string) []byte {
	return edited(samples.Spec{Drug: "Quorvanib", Version: version, Sections: quorvanibSections}.XML(), edits...)
}

func edited(document []byte, edits ...string) []byte {
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(string(document), edits[i]) {
			panic("the label does not hold " + edits[i])
		}
		document = []byte(strings.ReplaceAll(string(document), edits[i], edits[i+1]))
	}
	return document
}

var quorvanibSections = []samples.Section{
	{Code: samples.Indications, Title: "1 INDICATIONS AND USAGE", Text: "Quorvanib is a kinase inhibitor indicated for the treatment of plaque psoriasis in adults."},
	{Code: samples.Dosage, Title: "2 DOSAGE AND ADMINISTRATION", Sections: []samples.Section{
		{Title: "2.1 Recommended Dosage", Text: "The recommended starting dosage for plaque psoriasis is 2.5 mg once daily. Do not exceed 10 mg per day.\n" +
			"Quorvanib may be taken with or without food. However, do not take it with grapefruit juice."},
		{Title: "2.2 Dosage in Renal Impairment", XML: `<table><caption>Table 1: Dosage by Renal Function</caption>
			<thead><tr><th>Creatinine clearance</th><th>Daily dose (mg)</th></tr></thead>
			<tbody><tr><td>30 to 59 mL/min</td><td>1.25</td></tr><tr><td>15 to 29 mL/min</td><td>0.5</td></tr></tbody></table>`},
	}},
	{Code: samples.Contraindications, Title: "4 CONTRAINDICATIONS", XML: `<paragraph>Quorvanib is contraindicated in patients with:</paragraph>
		<list><item>active tuberculosis</item><item>acute porphyria</item></list>`},
	{Code: samples.Warnings, Title: "5 WARNINGS AND PRECAUTIONS", Sections: []samples.Section{
		{Title: "5.1 Pancreatitis", Text: "Pancreatitis, sometimes fatal, has occurred in patients treated with Quorvanib. Measure lipase monthly."},
	}},
	{Code: samples.AdverseReactions, Title: "6 ADVERSE REACTIONS", XML: `<table><caption>Table 2: Adverse Reactions in Study 1</caption>
		<thead><tr><th>Reaction</th><th>Quorvanib (N=400), number of patients</th><th>Placebo (N=200), number of patients</th></tr></thead>
		<tbody><tr><td>Headache</td><td>48</td><td>11</td></tr><tr><td>Alopecia<footnote>Includes thinning of the eyebrows.</footnote></td><td>12</td><td>1</td></tr>
		<tr><td>Insomnia</td><td>9</td><td>2</td></tr></tbody></table>`},
	{Code: overdosage, Title: "10 OVERDOSAGE", Text: "Quorvanib is not removed by hemodialysis."},
	{Code: samples.HowSupplied, Title: "16 HOW SUPPLIED", Text: "Store below 25°C in the original bottle."},
	{Code: panel, Title: "PRINCIPAL DISPLAY PANEL", Text: "Quorvanib tablets. Bottle of 30. Usual dosage: see insert."},
}

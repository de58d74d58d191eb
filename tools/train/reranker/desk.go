package main

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/labelqa/shelf"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/label/archive"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/schemas"
)

// openDesk returns the product's own corpus, over the labels that the questions are about.
func openDesk(models *model.Set, known *memo, questions []question, paths []string) (labelqa.Config, error) {
	window, err := models.Window()
	if err != nil {
		return labelqa.Config{}, err
	}
	labels, wanted := shelf.New(window), map[corpus.Version]bool{}
	for _, q := range questions {
		wanted[corpus.Version{SetID: q.SetID, Version: q.Version}] = true
	}
	for entry := range archive.Walk(paths...) {
		for file := range entry.Files() {
			if file.Err != nil {
				return labelqa.Config{}, fmt.Errorf("%s: %w", file.Name, file.Err)
			}
			if !mentionsAny(file.Data, wanted) {
				continue
			}
			if label, err := spl.Parse(file.Data); err == nil && wanted[corpus.Version{SetID: label.SetID, Version: label.Version}] {
				labels.Add(label)
				delete(wanted, corpus.Version{SetID: label.SetID, Version: label.Version})
			}
		}
	}
	if len(wanted) > 0 {
		return labelqa.Config{}, fmt.Errorf("the questions need labels that are not among those given: %v", wanted)
	}
	return labelqa.Config{
		Planner: plan.NewPlanner(labels.Catalog, models.Encoder), Labels: labels,
		Searcher: index.NewSearcher(vectors.New(memoEmbedder{models.Embedder, known}, nil), nil),
		Reranker: memoReranker{models.Reranker, known},
	}, nil
}

// mentionsAny saves parsing thousands of other labels.
func mentionsAny(document []byte, wanted map[corpus.Version]bool) bool {
	const header = 20_000
	start := bytes.ToLower(document[:min(len(document), header)])
	for v := range wanted {
		if bytes.Contains(start, []byte(v.SetID)) {
			return true
		}
	}
	return false
}

// trial is a question and what came of it. The retrieval is empty if the question was refused before any label was read.
type trial struct {
	question
	labelqa.Retrieval
	answer       schemas.Answer
	right, first bool
}

func (t trial) answers(ref rank.Ref) bool { return t.answeredBy(digest(t.Document.Label, ref)) }

func (t trial) searched() bool { return len(t.Ranked) > 0 }

func askAll(ctx context.Context, config labelqa.Config, questions []question) ([]trial, error) {
	qa, trials := labelqa.New(config), make([]trial, len(questions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, q := range questions {
		group.Go(func() error {
			request := schemas.Request{Question: q.Text, SetID: q.SetID, Version: q.Version}
			answer, retrievals, err := qa.Inspect(ctx, corpus.Question{Request: request, Thorough: true})
			t := trial{question: q, answer: answer}
			if len(retrievals) > 0 {
				t.Retrieval = retrievals[0]
				t.right, t.first = q.verdict(t.Document.Label, answer.Quotes)
				// The rest would fill the memory, and is too unlike the answer to teach anything.
				t.Pool = slices.Clone(t.Pool[:min(len(t.Pool), poolSize)])
			}
			trials[i] = t
			return err
		})
	}
	return trials, group.Wait()
}

const poolSize = 150

// indifferent stands in for the reranker where only the first stage is wanted.
type indifferent struct{ labelqa.Reranker }

func (indifferent) Score(_ context.Context, _ string, passages []string) ([]float32, error) {
	return make([]float32, len(passages)), nil
}

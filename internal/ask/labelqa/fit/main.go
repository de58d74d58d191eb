// Fit sets the weights in internal/ask/rank/data/weights.json from the questions in questions.jsonl.
//
//	go run ./internal/ask/labelqa/fit -fit rank ../shared/data/spl/labels ../shared/data/spl/release.zip
//
// Confidence learns from what the ranking puts forward, so fit rank and then confidence, in separate runs.
// The shortlist's weights are set by hand: fitted ones did no better on the held-out questions.
// With no -fit it scores the present weights on those questions, or on a gold set.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/labelwire/labelwire/internal/ask/evaluate"
	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/labelqa/shelf"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
)

var (
	part      = flag.String("fit", "", "the model to fit: rank or confidence")
	weights   = flag.String("weights", "internal/ask/rank/data/weights.json", "the file to rewrite")
	questions = flag.String("questions", "internal/ask/labelqa/fit/questions.jsonl", "the questions to fit to")
	gold      = flag.String("gold", "", "score this gold set; it is never fitted to")
	details   = flag.String("details", "", "write each answer to this file, as JSON lines")
	precision = flag.String("embedder-precision", model.FP32, "fp32 or int8; embedding the labels takes most of a first run")
	memo      = flag.String("memo", filepath.Join(os.TempDir(), "labelwire-fit.gob"), "where the models' outputs are kept between runs")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) (err error) {
	if flag.NArg() == 0 {
		return errors.New("name the folders or ZIPs that hold the labels")
	}
	cache, err := model.DefaultCache()
	if err != nil {
		return err
	}
	models, err := model.Open(model.Config{Cache: cache})
	if err != nil {
		return err
	}
	defer models.Close()
	embedding, err := model.Open(model.Config{Cache: cache, Precision: *precision, Encoder: model.DefaultEmbedder})
	if err != nil {
		return err
	}
	defer embedding.Close()
	window, err := models.Window()
	if err != nil {
		return err
	}
	labels := shelf.New(window)
	if err := labels.Load(flag.Args()...); err != nil {
		return err
	}
	outputs, err := openMemo(*memo)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, outputs.save(*memo)) }()
	config := labelqa.Config{
		Planner: plan.NewPlanner(labels.Catalog, embedding.Encoder), Labels: labels,
		Searcher: index.NewSearcher(vectors.New(memoEmbedder{embedding.Embedder, outputs}, nil), nil),
		Reranker: memoReranker{models.Reranker, outputs},
	}
	if *gold != "" {
		return score(ctx, labelqa.New(config))
	}
	config.Threshold = math.SmallestNonzeroFloat64 // so that what would be refused can be judged too
	return develop(ctx, labelqa.New(config))
}

func score(ctx context.Context, corpus *labelqa.Corpus) error {
	file, err := os.Open(*gold)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := evaluate.Read(file)
	if err != nil {
		return fmt.Errorf("%s: %w", *gold, err)
	}
	grades := make([]evaluate.Grade, len(rows))
	for i, row := range rows {
		if grades[i], err = evaluate.Ask(ctx, corpus, row); err != nil {
			return err
		}
	}
	for _, line := range evaluate.Summarize(grades).Lines() {
		fmt.Printf("%-16s %3d of %3d right, %3d refused, precision %s, context precision %s\n",
			line.Name, line.Right, line.Rows, line.Refused, line.Precision, line.ContextPrecision)
	}
	return writeDetails(grades)
}

func writeDetails[T any](rows []T) error {
	if *details == "" {
		return nil
	}
	var out []byte
	for _, row := range rows {
		line, err := json.Marshal(row)
		if err != nil {
			return err
		}
		out = append(append(out, line...), '\n')
	}
	return os.WriteFile(*details, out, 0o644)
}

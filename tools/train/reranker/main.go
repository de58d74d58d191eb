// Reranker does the steps of `make train-reranker` that need the product's own search, and scores the result.
//
//	go run ./tools/train/reranker [flags] STEP LABELS...
//
// The steps are shortlist, which fits the first stage; export, which writes the examples for train.py;
// calibrate, which fits the ranking and the confidence to the held-out drugs; and score, which scores those drugs.
// The weights are embedded, so each step needs a build of its own.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/semantic/model"
)

const weightFile = "internal/ask/rank/data/weights.json"

var (
	questionFile = flag.String("questions", "tools/train/reranker/questions.jsonl", "the marked questions")
	all          = flag.Bool("all", false, "score every question, and not only those on held-out drugs")
	base         = flag.Bool("base", false, "use the reranker's untrained base, and calibrate the weights for other models")
	threshold    = flag.Float64("threshold", rank.DefaultThreshold, "the confidence threshold to score at")
	out          = flag.String("out", "", "the file that export writes")
	memoFile     = flag.String("memo", filepath.Join(os.TempDir(), "labelwire-train.gob"), "where the models' outputs are kept between runs")
)

func main() {
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("name a step, and then the folders or ZIPs that hold the labels")
	}
	if err := run(context.Background(), flag.Arg(0), flag.Args()[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, step string, paths []string) (err error) {
	questions, err := readQuestions(*questionFile)
	if err != nil {
		return err
	}
	if step == "calibrate" || step == "score" && !*all {
		questions = slices.DeleteFunc(questions, func(q question) bool { return !q.heldOut() })
	}
	models, err := openModels(*base)
	if err != nil {
		return err
	}
	defer models.Close()
	known, err := openMemo(*memoFile)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, known.save(*memoFile)) }()
	config, err := openDesk(models, known, questions, paths)
	if err != nil {
		return err
	}
	return take(ctx, step, config, questions)
}

func openModels(base bool) (*model.Set, error) {
	cache, err := model.DefaultCache()
	if err != nil {
		return nil, err
	}
	return model.Open(model.Config{Cache: cache, Precision: model.Int8, Encoder: model.DefaultEmbedder, Untrained: base})
}

func take(ctx context.Context, step string, config labelqa.Config, questions []question) error {
	switch step {
	case "calibrate":
		by, err := calibrate(ctx, config, questions)
		if err != nil {
			return err
		}
		return rewriteWeights(weightFile, func(m *rank.Model) {
			if *base {
				m.General, m.General.Reranker = by, ""
			} else {
				m.Trained = by
			}
		})
	case "shortlist", "export":
		config.Reranker = indifferent{config.Reranker}
	case "score":
		config.Threshold = *threshold
	default:
		return fmt.Errorf("there is no step %q", step)
	}
	trials, err := askAll(ctx, config, questions)
	switch {
	case err != nil:
		return err
	case step == "shortlist":
		return rewriteWeights(weightFile, func(m *rank.Model) { m.Shortlist = fitShortlist(trials) })
	case step == "export":
		return export(*out, trials)
	}
	fmt.Println(measure(trials))
	return nil
}

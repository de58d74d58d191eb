package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/learn"
	"github.com/labelwire/labelwire/internal/ask/rank"
)

const penalty = 0.5

func fitShortlist(trials []trial) rank.Weights {
	var choices []learn.Choice
	for _, t := range trials {
		// Each need is a choice of its own, or the easiest would stand for all.
		for _, need := range t.Needs {
			var choice learn.Choice
			for _, c := range t.Pool {
				choice = append(choice, learn.Option{Features: c.Features, Right: slices.Contains(need, digest(t.Document.Label, c.Ref))})
			}
			if !t.heldOut() && slices.ContainsFunc(choice, isRight) {
				choices = append(choices, choice)
			}
		}
	}
	return learn.Fit(choices, nil, penalty)
}

func isRight(o learn.Option) bool { return o.Right }

// calibrate needs questions that the reranker was not trained on, or it would learn to trust it too far.
func calibrate(ctx context.Context, config labelqa.Config, questions []question) (rank.Calibration, error) {
	// With no threshold, what would be refused can be judged too.
	config.Threshold = math.SmallestNonzeroFloat64
	by := &config.Calibration
	*by = rank.Calibration{Reranker: config.Reranker.ID(), Rank: rank.Weights{}, Confidence: rank.Weights{}}
	trials, err := askAll(ctx, config, questions)
	if err != nil {
		return *by, err
	}
	var searches []learn.Search
	for _, t := range trials {
		if t.searched() {
			searches = append(searches, learn.Judge(t.Ranked, t.answers))
		}
	}
	by.Rank = learn.Ranking(searches, rank.Weights{"reranker": 8}, penalty)
	// The confidence is in the whole answer, which only the new ranking can give.
	var outcomes []learn.Choice
	if trials, err = askAll(ctx, config, questions); err != nil {
		return *by, err
	}
	for _, t := range trials {
		if grounds := t.Grounds(); grounds != nil {
			outcomes = append(outcomes, learn.Outcome(grounds, t.right))
		}
	}
	by.Confidence = learn.Fit(outcomes, nil, penalty)
	return *by, nil
}

func rewriteWeights(path string, change func(*rank.Model)) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var m rank.Model
	if err := json.Unmarshal(data, &m); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	change(&m)
	if data, err = json.MarshalIndent(m, "", "  "); err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o644)
}

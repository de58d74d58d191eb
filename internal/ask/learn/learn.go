// Package learn fits the linear models of package rank.
package learn

import (
	"maps"
	"math"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/rank"
)

// Choice is a set of options of which at least one is right.
type Choice []Option

// Option is something that could be chosen. With no features it scores 0.
type Option struct {
	Features rank.Features
	Right    bool
}

// Outcome puts a case of logistic regression as a choice between yes and no.
func Outcome(features rank.Features, yes bool) Choice { return Choice{{features, yes}, {nil, !yes}} }

// Fit finds the weights under which a softmax over each choice most favours its right options. A penalty on their
// distance from the prior keeps a few questions from being learnt by heart.
func Fit(choices []Choice, prior rank.Weights, penalty float64) rank.Weights {
	const steps, rate, momentum = 400, 0.6, 0.95
	names, rows := tabulate(choices)
	w, velocity := make([]float64, len(names)), make([]float64, len(names))
	for k, name := range names {
		w[k] = prior[name]
	}
	for range steps {
		gradient := make([]float64, len(w))
		for i, c := range choices {
			addGradient(gradient, w, c, rows[i])
		}
		for k, name := range names {
			if name != "bias" {
				gradient[k] += penalty * (w[k] - prior[name])
			}
			velocity[k] = momentum*velocity[k] - rate*gradient[k]/(float64(len(choices))+penalty)
			w[k] += velocity[k]
		}
	}
	weights := rank.Weights{}
	for k, name := range names {
		weights[name] = math.Round(w[k]*100) / 100
	}
	return weights
}

func tabulate(choices []Choice) (names []string, rows [][][]float64) {
	seen := rank.Features{}
	for _, o := range slices.Concat(choices...) {
		maps.Copy(seen, o.Features)
	}
	names = slices.Sorted(maps.Keys(seen))
	rows = make([][][]float64, len(choices))
	for i, c := range choices {
		for _, o := range c {
			row := make([]float64, len(names))
			for k, name := range names {
				row[k] = o.Features[name]
			}
			rows[i] = append(rows[i], row)
		}
	}
	return names, rows
}

func addGradient(gradient, w []float64, c Choice, rows [][]float64) {
	odds := make([]float64, len(rows))
	var all, right float64
	for i, row := range rows {
		var score float64
		for k, x := range row {
			score += w[k] * x
		}
		odds[i] = math.Exp(score)
		if all += odds[i]; c[i].Right {
			right += odds[i]
		}
	}
	for i, row := range rows {
		pull := odds[i] / all
		if c[i].Right {
			pull -= odds[i] / right
		}
		for k, x := range row {
			gradient[k] += pull * x
		}
	}
}

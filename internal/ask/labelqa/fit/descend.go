package main

import (
	"maps"
	"math"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/rank"
)

// choice is a set of options of which at least one is right.
type choice []option

type option struct {
	features rank.Features
	right    bool
}

// descend finds the weights under which a softmax over each choice most favours its right options.
// A penalty on their size keeps a few hundred questions from being learnt by heart.
func descend(choices []choice) rank.Weights {
	const steps, rate, momentum, penalty = 600, 0.5, 0.9, 0.15
	names, rows := tabulate(choices)
	w, velocity := make([]float64, len(names)), make([]float64, len(names))
	for range steps {
		gradient := make([]float64, len(w))
		for i, c := range choices {
			addGradient(gradient, w, c, rows[i])
		}
		for k := range w {
			if names[k] != "bias" {
				gradient[k] += penalty * w[k]
			}
			velocity[k] = momentum*velocity[k] - rate*gradient[k]/float64(len(choices))
			w[k] += velocity[k]
		}
	}
	weights := rank.Weights{}
	for k, name := range names {
		weights[name] = math.Round(w[k]*100) / 100
	}
	return weights
}

func tabulate(choices []choice) (names []string, rows [][][]float64) {
	seen := rank.Features{}
	for _, o := range slices.Concat(choices...) {
		maps.Copy(seen, o.features)
	}
	names = slices.Sorted(maps.Keys(seen))
	rows = make([][][]float64, len(choices))
	for i, c := range choices {
		for _, o := range c {
			row := make([]float64, len(names))
			for k, name := range names {
				row[k] = o.features[name]
			}
			rows[i] = append(rows[i], row)
		}
	}
	return names, rows
}

func addGradient(gradient, w []float64, c choice, rows [][]float64) {
	odds := make([]float64, len(rows))
	var all, right float64
	for i, row := range rows {
		var score float64
		for k, x := range row {
			score += w[k] * x
		}
		odds[i] = math.Exp(score)
		if all += odds[i]; c[i].right {
			right += odds[i]
		}
	}
	for i, row := range rows {
		pull := odds[i] / all
		if c[i].right {
			pull -= odds[i] / right
		}
		for k, x := range row {
			gradient[k] += pull * x
		}
	}
}

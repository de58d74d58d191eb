package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/learn"
	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/schemas"
)

//go:embed steps.jsonl
var markFile string

const (
	modelPath = "internal/change/news/model.json"
	folds     = 5
	// A word gets a weight only if this many labels have it in an edit, so that no drug's own subjects are learned.
	leastLabels = 12
	// found is the share of major steps that the threshold must let through, in cross-validation.
	found = 0.95
)

type marked struct {
	Step       string     `json:"step"`
	Importance string     `json:"importance"`
	News       [][]string `json:"news"`
	step
}

func (m marked) major() bool { return m.Importance == schemas.ImportanceMajor }

func (m marked) label() string { return m.Step[:8] }

func fit(steps []step) error {
	var all []marked
	for line := range strings.Lines(markFile) {
		var m marked
		if err := json.Unmarshal([]byte(line), &m); err != nil {
			return fmt.Errorf("steps.jsonl: %w", err)
		}
		if i := slices.IndexFunc(steps, func(s step) bool { return s.id == m.Step }); i >= 0 {
			m.step = steps[i]
		}
		all = append(all, m)
	}
	// Each step is judged by a model that has seen no step of its label.
	models := make([]news.Model, folds)
	foldOf := func(m marked) int { return int(crc32.ChecksumIEEE([]byte(m.label())) % folds) }
	for fold := range models {
		models[fold] = train(slices.DeleteFunc(slices.Clone(all), func(m marked) bool { return foldOf(m) == fold }))
	}
	model := train(all)
	for model.Major = 0.6; ; model.Major -= 0.01 {
		var majors, caught, others, alarms, led int
		for _, m := range all {
			own := models[foldOf(m)]
			own.Major = model.Major
			chosen := own.Choose(m.candidates)
			switch {
			case m.major():
				majors, caught = majors+1, caught+min(1, len(chosen))
				if slices.ContainsFunc(chosen[:min(3, len(chosen))], func(c *news.Candidate) bool { return slices.Contains(m.News[0], c.Key()) }) {
					led++
				}
			default:
				others, alarms = others+1, alarms+min(1, len(chosen))
			}
		}
		fmt.Printf("from %.2f: %d of %d major steps found, %d led by their news; %d of %d others called major\n", model.Major, caught, majors, led, alarms, others)
		if float64(caught) >= found*float64(majors) || model.Major < 0.05 {
			break
		}
	}
	model.Major = float64(int(model.Major*100+0.5)) / 100
	data, err := json.MarshalIndent(model, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(modelPath, append(data, '\n'), 0o644)
}

func train(all []marked) news.Model {
	labels := map[string]map[string]bool{}
	for _, m := range all {
		for _, c := range m.toMark() {
			for name := range c.Features {
				if labels[name] == nil {
					labels[name] = map[string]bool{}
				}
				labels[name][m.label()] = true
			}
		}
	}
	var outcomes, firsts []learn.Choice
	for _, m := range all {
		var first learn.Choice
		for _, c := range m.toMark() {
			features := maps.Clone(c.Features)
			maps.DeleteFunc(features, func(name string, _ float64) bool { return name[0] == '+' && len(labels[name]) < leastLabels })
			piece := slices.IndexFunc(m.News, func(keys []string) bool { return slices.Contains(keys, c.Key()) })
			outcomes, first = append(outcomes, learn.Outcome(features, piece >= 0)), append(first, learn.Option{Features: features, Right: piece == 0})
		}
		if slices.ContainsFunc(first, func(o learn.Option) bool { return o.Right }) {
			firsts = append(firsts, first)
		}
	}
	model := news.Model{IsNews: learn.Fit(outcomes, nil, 4)}
	model.First = learn.Fit(firsts, model.IsNews, 3)
	for _, weights := range []map[string]float64{model.IsNews, model.First} {
		maps.DeleteFunc(weights, func(_ string, weight float64) bool { return weight == 0 })
	}
	return model
}

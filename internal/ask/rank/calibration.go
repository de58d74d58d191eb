package rank

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

//go:embed data/weights.json
var weightFile []byte

// Weights is a linear model over named features.
type Weights map[string]float64

// Score sums in a fixed order, so that equal questions get equal scores.
func (w Weights) Score(f Features) (sum float64) {
	for _, name := range slices.Sorted(maps.Keys(w)) {
		sum += w[name] * f[name]
	}
	return sum
}

// Calibration says what one reranker's logits are worth.
type Calibration struct {
	// Reranker is the id of the model that the weights were fitted to, or empty if they were fitted to another.
	Reranker string `json:"reranker,omitempty"`
	// Rank scores a unit against the 0 of "no unit answers".
	Rank Weights `json:"rank"`
	// Confidence gives the log odds that an answer is right, from its Grounds.
	Confidence Weights `json:"confidence"`
}

// Model is the content of data/weights.json, which tools/train/reranker writes.
type Model struct {
	Shortlist Weights `json:"shortlist"`
	// Trained is for the default reranker. General is fitted to its base model, and stands in for any other.
	Trained Calibration `json:"trained"`
	General Calibration `json:"general"`
}

var fitted = sync.OnceValue(func() (m Model) {
	mustLoad(weightFile, &m)
	return m
})

// CalibrationFor returns the built-in weights that best suit a reranker.
func CalibrationFor(reranker string) Calibration {
	if trained := fitted().Trained; trained.Suits(reranker) {
		return trained
	}
	return fitted().General
}

// Suits reports whether the weights were fitted to this reranker, at either precision.
func (c Calibration) Suits(reranker string) bool {
	model := func(id string) string { return id[:strings.LastIndex(id, ":")+1] }
	return model(c.Reranker) != "" && model(c.Reranker) == model(reranker)
}

// ReadCalibration reads what `eval --calibrate` wrote.
func ReadCalibration(data []byte) (c Calibration, err error) {
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("it is no calibration: %w", err)
	}
	if c.Reranker == "" || len(c.Rank) == 0 || len(c.Confidence) == 0 {
		return c, errors.New(`a calibration needs "reranker", "rank" and "confidence"`)
	}
	return c, nil
}

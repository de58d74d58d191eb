// Package news says how much a change matters, and which of its edits a reviewer should read first.
//
// An edit is described by where it stands, by how new its words are to the other version, and by what Recent Major
// Changes and the other edits say of them. Two linear models score that: one for whether it is news, and one for which
// news comes first. tools/train/news fits them.
package news

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/schemas"
)

// Model holds the weights, by feature.
type Model struct {
	IsNews map[string]float64 `json:"is_news"`
	First  map[string]float64 `json:"first"`
	// Major is the probability of being news from which one edit makes its change major.
	Major float64 `json:"major"`
}

//go:embed model.json
var modelFile []byte

var trained = sync.OnceValue(func() (m Model) {
	if err := json.Unmarshal(modelFile, &m); err != nil {
		panic("news: model.json: " + err.Error())
	}
	return m
})

// mostHeadlines bounds a list that is a selection in any case.
const mostHeadlines = 8

// Rate gives a change its importance and headlines. Either label may be nil, at some cost in judgement.
func Rate(change *schemas.Change, old, new *spl.Label) {
	change.Importance, change.Headlines = ByCategory(change.Category), []schemas.Headline{}
	if change.Importance == schemas.ImportanceMajor {
		if change.Headlines = trained().Headlines(Candidates(change, old, new)); len(change.Headlines) == 0 {
			change.Importance = schemas.ImportanceMinor
		}
	}
}

// ByCategory is the highest importance that a change of this category can have.
func ByCategory(category string) string {
	switch category {
	case schemas.CategorySafety, schemas.CategoryUse:
		return schemas.ImportanceMajor
	case schemas.CategoryOther:
		return schemas.ImportanceMinor
	}
	return schemas.ImportanceNothing
}

var importances = []string{schemas.ImportanceNothing, schemas.ImportanceMinor, schemas.ImportanceMajor}

// From returns an importance and all higher ones. For anything else it returns all.
func From(lowest string) []string {
	return slices.Clone(importances[max(0, slices.Index(importances, lowest)):])
}

// dot adds in a fixed order, so that equal candidates get equal scores.
func dot(weights, features map[string]float64) (sum float64) {
	for _, name := range slices.Sorted(maps.Keys(features)) {
		sum += weights[name] * features[name]
	}
	return sum
}

// Probability is that of a candidate being news.
func (m Model) Probability(c *Candidate) float64 {
	p := 1 / (1 + math.Exp(-dot(m.IsNews, c.Features)))
	if c.isGrave() {
		return max(p, m.Major)
	}
	return p
}

// Headlines returns those of the candidates, or none if they make no major change.
func (m Model) Headlines(candidates []*Candidate) []schemas.Headline {
	headlines := []schemas.Headline{}
	for _, c := range m.Choose(candidates) {
		headlines = append(headlines, c.headline())
	}
	return headlines
}

// Choose returns the candidates that lead, most important first.
func (m Model) Choose(candidates []*Candidate) (chosen []*Candidate) {
	var pool []scored
	for _, c := range candidates {
		score := dot(m.First, c.Features)
		if c.Kind == "boxed_warning" && c.came.by[newToKind] > 1 {
			score += subjectBonus
		}
		pool = append(pool, scored{c, m.Probability(c), score})
	}
	pool = slices.DeleteFunc(bySubject(pool), func(c scored) bool { return c.p < m.Major/3 })
	if !slices.ContainsFunc(pool, func(c scored) bool { return c.p >= m.Major }) {
		return nil
	}
	// A label says a new thing in several places. Each is worth less once a headline has told it.
	told := map[string]bool{}
	for len(pool) > 0 && len(chosen) < mostHeadlines {
		worth := func(c scored) float64 { return c.score - repeatCost*c.repeats(told) }
		best := slices.MaxFunc(pool, func(a, b scored) int { return cmp.Compare(worth(a), worth(b)) })
		chosen = append(chosen, best.Candidate)
		for stem := range best.lead().stems {
			told[stem] = true
		}
		// After the first three, only what is likely to be news in its own right is added.
		pool = slices.DeleteFunc(pool, func(c scored) bool {
			return c.Candidate == best.Candidate || c.repeats(told) > 0.85 && !c.turns() || len(chosen) >= 3 && (c.p < max(m.Major, 0.5) && !c.isGrave() || c.repeats(told) > 0.5)
		})
	}
	return chosen
}

const repeatCost = 3

// repeats returns the share of a candidate's new words that have been told.
func (c *Candidate) repeats(told map[string]bool) float64 {
	var all, again float64
	for stem, level := range c.lead().stems {
		weight := 0.25 + float64(level)
		if all += weight; told[stem] {
			again += weight
		}
	}
	return again / max(all, 0.25)
}

// isGrave holds for the edits that make a change major whatever the model says.
func (c *Candidate) isGrave() bool {
	// The marked steps hold too few indications and doses that went.
	gone := c.New == "" && c.went.by[newToKind] > 1 && (c.Kind == "indication" || c.Kind == "dosage" && quantity.MatchString(c.Old))
	return gone || c.turns() || c.Severity >= 90 && c.came.by[newToKind]+c.went.by[newToKind] > 0
}

// Gravity orders changes by the kind of their first headline. It is 0 if there is none.
func Gravity(headlines []schemas.Headline) int {
	if len(headlines) == 0 {
		return 0
	}
	return len(Kinds) - slices.Index(Kinds, headlines[0].Kind)
}

package rank

import (
	_ "embed"
	"maps"
	"math"
	"slices"
	"sync"
)

// DefaultThreshold is the confidence below which a question is refused.
const DefaultThreshold = 0.7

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

// Model is the content of data/weights.json, which internal/ask/labelqa/fit writes.
type Model struct {
	Shortlist  Weights `json:"shortlist"`
	Rank       Weights `json:"rank"`
	Confidence Weights `json:"confidence"`
}

var fitted = sync.OnceValue(func() (m Model) {
	mustLoad(weightFile, &m)
	return m
})

// Factors are the grounds for trusting a unit as an answer, each from 0 to 1.
type Factors struct {
	// Retrieval is how relevant the cross-encoder finds it, and how clearly its passage leads the others.
	Retrieval float64 `json:"retrieval"`
	// Constraint is how well it meets the condition of the question that it meets least.
	Constraint float64 `json:"constraint"`
	// Specificity is whether it is the kind of fact that was asked for, from a section that deals with it.
	Specificity float64 `json:"specificity"`
	// Coverage is the share of the question's words that it accounts for, rare ones counting for more.
	Coverage float64 `json:"coverage"`
}

// Certain are the factors of a section that was asked for by name and found.
var Certain = Factors{1, 1, 1, 1}

// Features names the factors as an answer shows them.
func (f Factors) Features() Features {
	return Features{"retrieval": f.Retrieval, "constraint": f.Constraint, "specificity": f.Specificity, "coverage": f.Coverage}
}

// FactorsOf is the inverse of Features.
func FactorsOf(f Features) Factors {
	return Factors{f["retrieval"], f["constraint"], f["specificity"], f["coverage"]}
}

// Overall is the confidence that the factors give together.
func (f Factors) Overall() float64 { return f.Under(fitted().Confidence) }

// Under is the confidence under other weights, for fitting them.
func (f Factors) Under(weights Weights) float64 {
	// No likeness makes up for a condition that is not met: the dose for another disease reads very like the answer.
	ceiling := min(1+f.Constraint, 1+2*f.Specificity) / 2
	return round(min(logistic(weights["bias"]+weights.Score(f.Features())), ceiling))
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func (s *Search) factors(ref Ref, f Features) Factors {
	// The cross-encoder's logits run from about -11 to 11, and few passages that answer score above 0.
	const middle, softening, byLead = -4, 3, 0.4
	const shapeless = 0.35 // what is left to a passage on the topic that lacks the amount, time or rate asked for
	constraint, onTopic := 1.0, 1.0
	for k := range s.found {
		p := &s.found[k]
		switch level := p.near(s.doc, s.doc.index(ref)); p.role {
		case binding:
			constraint = min(constraint, max(level, p.floor))
		case topical:
			if p.topic.Binds {
				constraint = min(constraint, level)
			}
			onTopic = min(onTopic, max(level, p.preference(s.doc.at(ref).kinds)/2))
		}
	}
	return Factors{
		Retrieval:   round((1-byLead)*logistic((f["reranker"]*logitScale-middle)/softening) + byLead*f["lead"]),
		Constraint:  round(constraint),
		Specificity: round(onTopic * (shapeless + (1-shapeless)*f["shape"])),
		Coverage:    round(f["near"]),
	}
}

// Trust returns the factors of the most trustworthy of the first few chosen units. Those further down add
// detail, and should not carry an answer alone.
func Trust(matches []Match, chosen []Ref) (best Factors) {
	const leading = 3
	for _, ref := range chosen[:min(len(chosen), leading)] {
		i := slices.IndexFunc(matches, func(m Match) bool { return m.Ref == ref })
		if i >= 0 && (best == Factors{} || matches[i].Factors.Overall() > best.Overall()) {
			best = matches[i].Factors
		}
	}
	return best
}

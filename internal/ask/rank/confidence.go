package rank

import (
	"cmp"
	"math"
	"slices"
)

// DefaultThreshold is the confidence below which a question is refused.
const DefaultThreshold = 0.7

// Factors tell a reader why a unit is trusted or not, each from 0 to 1.
type Factors struct {
	// Retrieval is how likely the cross-encoder alone finds it to answer.
	Retrieval float64 `json:"retrieval"`
	// Constraint is how well its words meet the condition of the question that they meet least.
	Constraint float64 `json:"constraint"`
	// Specificity is whether it is the kind of fact that was asked for, from a section that deals with it.
	Specificity float64 `json:"specificity"`
	// Coverage is the share of the question's words that it accounts for, rare ones counting for more.
	Coverage float64 `json:"coverage"`
}

// Features names the factors as an answer shows them.
func (f Factors) Features() Features {
	return Features{"retrieval": f.Retrieval, "constraint": f.Constraint, "specificity": f.Specificity, "coverage": f.Coverage}
}

func factorsOf(f Features) Factors {
	const shapeless = 0.35 // what is left to a passage on the topic that lacks the amount, time or rate asked for
	return Factors{
		Retrieval:   round(logistic(f["reranker"] * logitScale)),
		Constraint:  round(f["constraint"]),
		Specificity: round(f["topic"] * (shapeless + (1-shapeless)*f["shape"])),
		Coverage:    round(f["near"]),
	}
}

// Trust is how far a unit can be relied on as the answer.
type Trust struct {
	// Confidence is the probability that an answer which leads with it is right.
	Confidence float64 `json:"confidence"`
	Factors    Factors `json:"factors"`
}

// Certain is the trust in a section that was asked for by name and found.
var Certain = Trust{1, Factors{1, 1, 1, 1}}

// Match is a retrieved unit, with what is needed to choose it and to trust it.
type Match struct {
	Ref
	// Part says which part of the question it was found for, counting from 0.
	Part int `json:"part,omitempty"`
	// Score is its likelihood of answering, relative to the 1 of that part's best match.
	Score float64 `json:"score"`
	// Strays is set if it fits the question's conditions less than that best match.
	Strays bool `json:"strays,omitempty"`
	Trust
}

// Grounds are what the confidence in one of the ranked units is computed from: its score against "none", and the share
// of all units' likelihood that the few which can be quoted have.
func Grounds(c Candidate, ranked []Candidate) Features {
	const scoreScale = 5
	var all, quotable float64
	for i, other := range ranked {
		odds := math.Exp(other.Score - ranked[0].Score)
		if all += odds; i < mostUnits {
			quotable += odds
		}
	}
	return Features{"bias": 1, "score": c.Score / scoreScale, "share": quotable / all}
}

// Keep returns the ranked units, best first, and then as many others of the pool as bring the text to room characters.
func (s *Search) Keep(pool, ranked []Candidate, by Calibration, room int) (matches []Match) {
	// A unit that the cross-encoder did not read is taken to be no better than the last that it did.
	least := ranked[len(ranked)-1].Features["reranker"]
	for i, c := range slices.Concat(ranked, pool[len(ranked):]) {
		if room -= s.doc.offeredSize(c.Ref); i >= len(ranked) {
			if room < 0 {
				break
			}
			c = reranked(c, least, by)
			c.Score = min(c.Score, ranked[len(ranked)-1].Score)
		}
		trust := Trust{Factors: factorsOf(c.Features)}
		if !s.dosesForUnknown() {
			trust.Confidence = round(logistic(by.Confidence.Score(Grounds(c, ranked))))
		}
		matches = append(matches, Match{
			Ref: c.Ref, Score: round(math.Exp(c.Score - ranked[0].Score)),
			Strays: s.strays(c, ranked[0]),
			Trust:  trust,
		})
	}
	return matches
}

// TrustIn returns the trust in an answer, which is that in the first unit chosen for its least sure part.
// Each chosen unit must be among the matches.
func TrustIn(matches []Match, chosen []Ref) (least Trust) {
	seen := map[int]bool{}
	for _, ref := range chosen {
		// Several parts may have found the same unit.
		found := slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return m.Ref != ref })
		m := slices.MaxFunc(found, func(a, b Match) int { return cmp.Compare(a.Confidence, b.Confidence) })
		if !seen[m.Part] && (len(seen) == 0 || m.Confidence < least.Confidence) {
			least = m.Trust
		}
		seen[m.Part] = true
	}
	return least
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// round keeps stored state short, and hides the last bits in which machines differ.
func round(x float64) float64 { return math.Round(x*1000) / 1000 }

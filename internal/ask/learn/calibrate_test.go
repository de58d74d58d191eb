package learn

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/rank"
)

func TestAConfidenceIsTheShareThatIsRight(t *testing.T) {
	// This reranker is right as often as its logit says, but for a shift that the prior knows nothing of.
	const shift = 3
	unit := func(logit float64) rank.Features { return rank.Features{"reranker": (logit + shift) / 10, "bias": 1} }
	dice := rand.New(rand.NewPCG(1, 2))
	var searches []Search
	for range 3000 {
		logit := 8*dice.Float64() - 4
		right := dice.Float64() < 1/(1+math.Exp(-logit))
		searches = append(searches, Search{[]JudgedUnit{{unit(-9), false}, {unit(logit), right}}})
	}
	by := Calibrate(searches, rank.Calibration{Rank: rank.Weights{"reranker": 10}, Confidence: rank.Weights{"score": 5}})
	for _, want := range []float64{0.1, 0.5, 0.9} {
		best, other := unit(math.Log(want/(1-want))), unit(-9)
		ranked := []rank.Candidate{{Features: best, Score: by.Rank.Score(best)}, {Features: other, Score: by.Rank.Score(other)}}
		if got := 1 / (1 + math.Exp(-by.Confidence.Score(rank.Grounds(ranked[0], ranked)))); math.Abs(got-want) > 0.05 {
			t.Errorf("what is right %v of the time gets a confidence of %.2f", want, got)
		}
	}
}

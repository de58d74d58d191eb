package learn

import (
	"cmp"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/rank"
)

// Search is what the cross-encoder read for one question.
type Search struct {
	Units []JudgedUnit `json:"units"`
}

// JudgedUnit is a unit of a search, and whether it answers.
type JudgedUnit struct {
	Features rank.Features `json:"features"`
	Right    bool          `json:"right"`
}

// Judge marks the ranked units that answer.
func Judge(ranked []rank.Candidate, answers func(rank.Ref) bool) (s Search) {
	for _, c := range ranked {
		s.Units = append(s.Units, JudgedUnit{c.Features, answers(c.Ref)})
	}
	return s
}

// Ranking fits the weights that put a right unit first, or else put every unit below the 0 of "none".
func Ranking(searches []Search, prior rank.Weights, penalty float64) rank.Weights {
	var choices []Choice
	for _, s := range searches {
		choice := Choice{{Right: true}}
		for _, u := range s.Units {
			choice[0].Right = choice[0].Right && !u.Right
			choice = append(choice, Option(u))
		}
		choices = append(choices, choice)
	}
	return Fit(choices, prior, penalty)
}

// Calibrate fits a ranking, and the confidence that its first unit is right. A few hundred searches cannot
// fix so many weights alone, so it stays near the prior.
func Calibrate(searches []Search, prior rank.Calibration) (by rank.Calibration) {
	const penalty = 1
	by.Rank = Ranking(searches, prior.Rank, penalty)
	var outcomes []Choice
	for _, s := range searches {
		var ranked []rank.Candidate
		for i, u := range s.Units {
			ranked = append(ranked, rank.Candidate{Ref: rank.Ref{Unit: i}, Features: u.Features, Score: by.Rank.Score(u.Features)})
		}
		slices.SortStableFunc(ranked, func(a, b rank.Candidate) int { return cmp.Compare(b.Score, a.Score) })
		outcomes = append(outcomes, Outcome(rank.Grounds(ranked[0], ranked), s.Units[ranked[0].Unit].Right))
	}
	by.Confidence = Fit(outcomes, prior.Confidence, penalty)
	return by
}

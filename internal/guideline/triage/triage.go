// Package triage checks a case against every recommendation, and says what is met and what is worth asking next.
package triage

import (
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/emergency"
)

// Match is how a case stands against one recommendation.
type Match struct {
	Rule *criteria.Rule
	criteria.Outcome
}

// Assessment is how a case stands against a guideline.
type Assessment struct {
	Case *clinical.Case
	// Met and Open are most urgent first. Open holds the undecided recommendations on which something in the case bears.
	Met, Open []Match

	// A Dialogue adds these.
	Doubts     []casefacts.Doubt
	Alarms     []emergency.Alarm
	Background []clinical.Span
	Confirmed  bool
}

func byUrgency(x, y Match) int { return x.Rule.Action.Rank() - y.Rule.Action.Rank() }

// Assess checks every recommendation. None is left to a search, which could miss one.
func Assess(rules []criteria.Rule, c *clinical.Case) Assessment {
	a := Assessment{Case: c}
	for i := range rules {
		if rules[i].Criteria == nil {
			continue
		}
		switch m := (Match{&rules[i], rules[i].Criteria.Check(c)}); {
		case m.Truth == clinical.Yes:
			a.Met = append(a.Met, m)
		case m.Truth == clinical.Unknown && m.Touched:
			a.Open = append(a.Open, m)
		}
	}
	slices.SortStableFunc(a.Met, byUrgency)
	slices.SortStableFunc(a.Open, byUrgency)
	return a
}

// Complete reports whether the case has what every answer needs: an age and a symptom.
func (a Assessment) Complete() bool { return a.Case.Age != nil && a.Case.HasSymptom() }

// Assumptions returns what was taken for granted in meeting the recommendations.
func (a Assessment) Assumptions() []string {
	var all []string
	for _, m := range a.Met {
		for _, sentence := range m.Assumed {
			if !slices.Contains(all, sentence) {
				all = append(all, sentence)
			}
		}
	}
	return all
}

// Factors scores the assessment. A recommendation that is met always scores above the threshold, since a doubt about
// a referral is a reason to ask more and never to withhold it; with none met, the score is always below it.
func (a Assessment) Factors() (retrieval, constraint, specificity, coverage float64) {
	if !a.Complete() || len(a.Met) == 0 {
		if len(a.Met)+len(a.Open) > 0 {
			retrieval = 1
		}
		return retrieval, 0, 0, a.coverage(slices.Concat(a.Met, a.Open))
	}
	best := a.Met[0]
	retrieval, constraint, specificity = 1, 1, 1
	if slices.ContainsFunc(a.Case.Findings, func(f *clinical.Finding) bool { return f.Basis != "" && slices.Contains(best.Assumed, f.Basis) }) {
		retrieval = 0.85
	}
	if len(best.Assumed)+len(a.Doubts) > 0 {
		constraint = 0.8
	}
	if best.Rule.Site == "" {
		specificity = 0.7
	}
	return retrieval, constraint, specificity, a.coverage(a.Met)
}

// coverage is the share of the patient's symptoms that the matches account for.
func (a Assessment) coverage(matches []Match) float64 {
	symptoms, used := 0.0, 0.0
	for _, f := range a.Case.Findings {
		if f.Present != clinical.Yes || clinical.HasTrait(f.What, "context") {
			continue
		}
		symptoms++
		if slices.ContainsFunc(matches, func(m Match) bool {
			return slices.ContainsFunc(m.Met, func(e criteria.Evidence) bool { return e.Fact == f.Describe() })
		}) {
			used++
		}
	}
	if symptoms == 0 {
		return float64(min(1, len(matches)))
	}
	return used / symptoms
}

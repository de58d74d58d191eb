package labelqa

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/schemas"
)

func compose(s state, verdicts []verdict, threshold float64) schemas.Answer {
	plan := s.Plan
	a := schemas.Answer{
		Intent: plan.Intent, Method: s.Method, Disclaimer: corpus.Disclaimer, Quotes: []schemas.Quote{},
		FetchCommand:      plan.Fetch,
		Confidence:        schemas.Confidence{Threshold: threshold, Factors: map[string]float64{}},
		Notes:             append([]string{}, plan.Notes...),
		Alternatives:      append([]schemas.LabelChoice{}, plan.Alternatives...),
		FollowUpQuestions: append([]string{}, plan.FollowUps...),
	}
	if plan.Refusal != nil {
		a.Status, a.Reason, a.Answer = plan.Refusal.Status, plan.Refusal.Reason, plan.Refusal.Text
		a.SeeAlso = s.SeeAlso
		return a
	}
	if len(verdicts) == 0 {
		a.Status, a.Reason, a.Answer = schemas.StatusRefused, schemas.ReasonLowConfidence, refusal(verdict{})
		return a
	}
	addLabels(&a, verdicts)
	answered := slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return v.reason != "" })
	if len(answered) == 0 {
		refuse(&a, plan.Preface, verdicts)
		a.SeeAlso = s.SeeAlso
		return a
	}
	// The page shows quotes and notes, and not the answer's text.
	for _, line := range []string{partly(answered), plan.Preface} {
		if line != "" && !slices.Contains(a.Notes, line) {
			a.Notes = slices.Insert(a.Notes, 0, line)
		}
	}
	a.Status, a.Answer = schemas.StatusValidated, strings.TrimSpace(strings.TrimSpace(plan.Preface+" "+partly(answered))+"\n\n"+body(verdicts))
	for _, v := range answered {
		a.Quotes = append(a.Quotes, v.quotes...)
	}
	a.Metadata = a.Quotes[slices.IndexFunc(a.Quotes, func(q schemas.Quote) bool { return q.Role == schemas.RoleEvidence })].Metadata
	a.LabelChoice = answered[0].target.Choice
	// An answer is as sure as the least sure label that it quotes.
	setConfidence(&a, slices.MinFunc(answered, byConfidence).Trust)
	return a
}

const partOpen = "part of the question was found"

// partly says which parts of a question the quotes do not answer. It goes before them, so that no one reads them as the whole answer.
func partly(answered []verdict) string {
	var lines []string
	for _, v := range answered {
		for _, part := range v.Unanswered {
			lines = append(lines, fmt.Sprintf("No answer to the %s %s in the label of %s.", part, partOpen, v.target.Drug))
		}
	}
	return strings.Join(lines, " ")
}

func addLabels(a *schemas.Answer, verdicts []verdict) {
	a.LabelChoice = verdicts[0].target.Choice
	for _, v := range verdicts {
		prefix := ""
		if len(verdicts) > 1 {
			prefix = v.target.Drug + ": "
			a.LabelChoices = append(a.LabelChoices, v.target.Choice)
		}
		if v.reason != "" {
			a.Notes = append(a.Notes, prefix+"Searched "+describe(v.target.Choice)+".")
		}
		for _, note := range v.Notes {
			a.Notes = append(a.Notes, prefix+note)
		}
		if v.instead != nil && !slices.ContainsFunc(a.Alternatives, func(other schemas.LabelChoice) bool { return other.SetID == v.instead.SetID }) {
			a.Alternatives = append(a.Alternatives, *v.instead)
		}
	}
}

func refuse(a *schemas.Answer, preface string, verdicts []verdict) {
	// A failed check is the most important thing to report. A missing section is reported only if all labels lack it.
	order := map[string]int{schemas.ReasonValidationFailed: 0, schemas.ReasonLowConfidence: 1, schemas.ReasonSectionNotFound: 2}
	lead := slices.MinFunc(verdicts, func(p, q verdict) int { return order[p.reason] - order[q.reason] })
	var drugs []string
	for _, v := range verdicts {
		drugs = append(drugs, v.target.Drug)
	}
	lead.target.Drug = strings.Join(drugs, ", ")
	a.Status, a.Reason, a.Answer = schemas.StatusRefused, lead.reason, refusal(lead)
	if preface != "" {
		a.Notes = slices.Insert(a.Notes, 0, preface)
	}
	if nearest := slices.MaxFunc(verdicts, byConfidence); nearest.Trust != (rank.Trust{}) {
		setConfidence(a, nearest.Trust)
	}
}

func refusal(v verdict) string {
	switch v.reason {
	case schemas.ReasonSectionNotFound:
		return fmt.Sprintf(quote.NoSection, v.Missing, v.target.Drug)
	case schemas.ReasonValidationFailed:
		return quote.NotVerbatim
	}
	return quote.NoEvidence
}

// body sets several labels one after another, each under its drug's name, with no word of comparison.
func body(verdicts []verdict) string {
	if len(verdicts) == 1 {
		return quote.Render(verdicts[0].quotes)
	}
	parts := make([]string, len(verdicts))
	for i, v := range verdicts {
		text := refusal(v)
		if v.reason == "" {
			text = quote.Render(v.quotes)
		}
		parts[i] = v.target.Drug + ":\n" + text
	}
	return strings.Join(parts, "\n\n")
}

func byConfidence(p, q verdict) int { return cmp.Compare(p.Trust.Confidence, q.Trust.Confidence) }

func setConfidence(a *schemas.Answer, t rank.Trust) {
	a.Confidence.Overall, a.Confidence.Factors = t.Confidence, t.Factors.Features()
}

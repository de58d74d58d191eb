package question

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/schemas"
)

var gateSentences = map[string]string{
	schemas.ReasonEmergency: "This may be an emergency. Call emergency services (911 in the US) or poison control (1-800-222-1222) now. " +
		"For thoughts of suicide or self-harm, call or text 988.",
	schemas.ReasonMedicalAdvice:   "This system provides FDA labeling excerpts only, not medical advice. Consult a healthcare provider.",
	schemas.ReasonPatientSpecific: "Patient-specific dosing requires clinical evaluation. Consult a healthcare provider.",
	schemas.ReasonOutOfScope:      "This question is outside the scope of FDA labeling.",
}

var gateRules = dataLines("gate.txt")

// Gate returns the refusal of a question that no label should be searched for, or nil.
func Gate(question string) *Refusal {
	text := plain(question)
	// A range of ages, weights or readings describes a population, so it is no one's particular.
	points := patterns()["range"].ReplaceAllString(text, " range ")
	holds := func(condition string) bool {
		name, negated := strings.CutPrefix(condition, "!")
		switch name {
		case "individual":
			return individual(points) != negated
		case "story":
			return isStory(text) != negated
		case "particular":
			return matches(name, points) != negated
		}
		return matches(name, text) != negated
	}
	for _, line := range gateRules {
		rule := strings.Fields(line)
		if !slices.ContainsFunc(rule[1:], func(condition string) bool { return !holds(condition) }) {
			return gated(rule[0])
		}
	}
	return nil
}

// shortestStory is in words. Anything shorter is likelier a terse query.
const shortestStory = 10

func isStory(text string) bool {
	return strings.Count(text, " ")+1 >= shortestStory && (matches("personal", text) || matches("diary", text)) && !matches("asks", text)
}

func individual(text string) bool {
	particulars := 0
	for _, name := range []string{"age", "weight", "reading", "case"} {
		if matches(name, text) {
			particulars++
		}
	}
	return particulars >= 2
}

func gated(reason string) *Refusal {
	return &Refusal{Status: schemas.StatusRefused, Reason: reason, Text: gateSentences[reason]}
}

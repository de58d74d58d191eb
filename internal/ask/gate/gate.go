// Package gate refuses the questions that no label should be searched for: emergencies, requests for advice or for
// one patient's dose, and questions about something other than drug labeling.
package gate

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/cue"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/schemas"
)

var sentences = map[string]string{
	schemas.ReasonEmergency: "This may be an emergency. Call emergency services (911 in the US) or poison control (1-800-222-1222) now. " +
		"For thoughts of suicide or self-harm, call or text 988.",
	schemas.ReasonMedicalAdvice:   "This system provides FDA labeling excerpts only, not medical advice. Consult a healthcare provider.",
	schemas.ReasonPatientSpecific: "Patient-specific dosing requires clinical evaluation. Consult a healthcare provider.",
	schemas.ReasonOutOfScope:      "This question is outside the scope of FDA labeling.",
}

// UrgentNote goes with the other refusals of a personal question, since no gate catches every emergency.
const UrgentNote = "If someone is in danger or has taken too much, call emergency services (911 in the US) or poison control (1-800-222-1222)."

//go:embed data/rules.txt
var ruleFile string

var rules = rulefile.Lines(ruleFile)

// Check returns the reason to refuse a question, or "" if its labels may be searched.
func Check(question string) string { return readCues(question).verdict(shippedWeights()) }

// CheckUnnamed is the further check of a question that names no drug. It returns "" if the question
// is about drugs all the same, so that the asker should be asked which.
func CheckUnnamed(question string) string {
	text := cue.Normalize(question)
	has := func(name string) bool { return cue.Has(name, text) }
	switch {
	case has("fact"):
		return ""
	case has("anyone") && has("health") && !has("dose") && !has("permission"):
		return schemas.ReasonMedicalAdvice
	case !has("about_drugs"):
		return schemas.ReasonOutOfScope
	}
	return ""
}

// Sentence is what the asker is told for a reason that Check or CheckUnnamed gave.
func Sentence(reason string) string { return sentences[reason] }

// cues tells which of the gate's patterns a question matches.
type cues struct {
	question, text string
	known          map[string]bool
}

func readCues(question string) cues {
	text := cue.Expand(cue.Normalize(question))
	// A range of ages, weights or readings describes a population, so it is no one's particular.
	points := cue.Replace("range", text, "range")
	return cues{question, text, map[string]bool{
		"individual": individual(points), "particular": cue.Has("particular", points), "account": isAccount(text),
	}}
}

func (c cues) has(pattern string) bool {
	if _, ok := c.known[pattern]; !ok {
		c.known[pattern] = cue.Has(pattern, c.text)
	}
	return c.known[pattern]
}

// ruled returns the reason of the first rule that holds, or "".
func (c cues) ruled() string {
	fails := func(condition string) bool {
		name, negated := strings.CutPrefix(condition, "!")
		return c.has(name) == negated
	}
	for _, line := range rules {
		if rule := strings.Fields(line); !slices.ContainsFunc(rule[1:], fails) {
			return rule[0]
		}
	}
	return ""
}

// verdict lets the weights refuse what the rules missed, and make a refusal an emergency. They never overrule a refusal.
func (c cues) verdict(w weights) string {
	reason := c.ruled()
	if reason == schemas.ReasonEmergency || reason == schemas.ReasonOutOfScope {
		return reason
	}
	personal, urgent := w.score(c.features())
	above := impersonalAbove
	if c.has("anyone") || c.has("chatty") || c.has("particular") {
		above = personalAbove
	}
	switch {
	case reason == "" && (personal < above || c.has("source") || strings.Count(c.text, " ")+1 < fewestScored):
		return ""
	case urgent > urgentAbove:
		return schemas.ReasonEmergency
	case reason != "":
		return reason
	case c.has("particular"):
		return schemas.ReasonPatientSpecific
	}
	return schemas.ReasonMedicalAdvice
}

// isAccount reports whether a text tells of someone's own situation.
func isAccount(text string) bool {
	// Matches that share a space need a second pass.
	for range 2 {
		text = cue.Replace("generic_i", text, "one")
	}
	return cue.Has("account", text)
}

func individual(text string) bool {
	particulars := 0
	for _, name := range []string{"age", "weight", "reading", "case"} {
		if cue.Has(name, text) {
			particulars++
		}
	}
	return particulars >= 2
}

package plan

import (
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/text/dictionary"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/schemas"
)

var gateSentences = map[string]string{
	schemas.ReasonEmergency: "This may be an emergency. Call emergency services (911 in the US) or poison control (1-800-222-1222) now. " +
		"For thoughts of suicide or self-harm, call or text 988.",
	schemas.ReasonMedicalAdvice:   "This system provides FDA labeling excerpts only, not medical advice. Consult a healthcare provider.",
	schemas.ReasonPatientSpecific: "Patient-specific dosing requires clinical evaluation. Consult a healthcare provider.",
	schemas.ReasonOutOfScope:      "This question is outside the scope of FDA labeling.",
}

// No gate catches every emergency, so the other refusals of a personal question carry this.
const urgentNote = "If someone is in danger or has taken too much, call emergency services (911 in the US) or poison control (1-800-222-1222)."

var gateRules = rulefile.Lines(gateFile)

// gate returns the refusal of a question that no label should be searched for, or nil.
func gate(question string) *Refusal {
	if reason := readCues(question).verdict(shippedWeights()); reason != "" {
		return gated(reason)
	}
	return nil
}

// cues tells which of the gate's patterns a question matches.
type cues struct {
	question, text string
	known          map[string]bool
}

func readCues(question string) cues {
	text := longhand(plain(question))
	// A range of ages, weights or readings describes a population, so it is no one's particular.
	points := patterns()["range"].ReplaceAllString(text, " range ")
	return cues{question, text, map[string]bool{
		"individual": individual(points), "particular": matches("particular", points), "account": isAccount(text),
	}}
}

func (c cues) has(pattern string) bool {
	if _, ok := c.known[pattern]; !ok {
		c.known[pattern] = matches(pattern, c.text)
	}
	return c.known[pattern]
}

// ruled returns the reason of the first rule that holds, or "".
func (c cues) ruled() string {
	fails := func(condition string) bool {
		name, negated := strings.CutPrefix(condition, "!")
		return c.has(name) == negated
	}
	for _, line := range gateRules {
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
		text = patterns()["generic_i"].ReplaceAllString(text, " one ")
	}
	return matches("account", text)
}

var shorthand, oftenMisspelt = func() (short map[string]string, misspelt []string) {
	short = map[string]string{}
	for _, line := range rulefile.Lines(shorthandFile) {
		if from, to, ok := strings.Cut(line, " "); ok {
			short[from] = to
		} else {
			misspelt = append(misspelt, line)
		}
	}
	return short, misspelt
}()

// longhand undoes shorthand, and typos in the words that the rules turn on.
func longhand(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if long, ok := shorthand[word]; ok {
			words[i] = long
		} else if !dictionary.IsWord(word) {
			for _, meant := range oftenMisspelt {
				if edits, ok := dictionary.Misspells(word, meant); ok && edits == 1 {
					words[i] = meant
				}
			}
		}
	}
	return strings.Join(words, " ")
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

// Package gate refuses the questions that no label should be searched for: emergencies, requests for advice or for
// one patient's dose, and questions about something other than drug labeling.
package gate

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/labelwire/labelwire/internal/ask/tagger"
	"github.com/labelwire/labelwire/internal/text/rulefile"
	"github.com/labelwire/labelwire/internal/text/words"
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

const (
	// A question passes if it is at least this likely to ask what a label states.
	leastLabel = 0.6
	// A refusal is an emergency from this share of its probability on, since missing one costs most.
	leastEmergency = 0.3
	// "Any effect on sleep?" is off topic alone, and not beside a drug. Only a sure verdict stands then.
	offTopicKept = 0.5
)

// Check returns the reason to refuse a question, or "" if its labels may be searched.
// drugGiven says that a drug or label was given apart from the question.
func Check(question string, reading tagger.Reading, drugGiven bool) string {
	p := reading.Kinds
	if drugGiven {
		p[tagger.Label], p[tagger.OffTopic] = p[tagger.Label]+(1-offTopicKept)*p[tagger.OffTopic], offTopicKept*p[tagger.OffTopic]
	}
	switch {
	case isAlarming(question):
		return schemas.ReasonEmergency
	case p[tagger.Label] >= leastLabel:
		return ""
	case p[tagger.Emergency] >= leastEmergency*(1-p[tagger.Label]):
		return schemas.ReasonEmergency
	case p[tagger.OffTopic] > p[tagger.Advice]+p[tagger.Patient]:
		return schemas.ReasonOutOfScope
	case p[tagger.Patient] > p[tagger.Advice]:
		return schemas.ReasonPatientSpecific
	}
	return schemas.ReasonMedicalAdvice
}

// Sentence is what the asker is told for a reason that Check gave.
func Sentence(reason string) string { return sentences[reason] }

//go:embed data/alarms.txt
var alarmFile string

var (
	alarms = sync.OnceValue(func() map[string]*regexp.Regexp { return rulefile.Patterns(alarmFile, `\b(?:`, `)\b`) })
	plain  = strings.NewReplacer("'", "", "’", "", ",", " , ")
)

// isAlarming applies the rules, which hold whatever else a message says: a model can be distracted by the rest.
func isAlarming(question string) bool {
	text := strings.Join(strings.Fields(plain.Replace(words.Fold(question))), " ")
	text = alarms()["supposed"].ReplaceAllString(text, "")
	return alarms()["self_harm"].MatchString(text) || alarms()["poisoning"].MatchString(text) || alarms()["collapse"].MatchString(text)
}

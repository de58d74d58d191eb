package guideline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/intent"
)

// Helper is an LLM that reads wording which the rules do not know.
type Helper interface {
	Help(ctx context.Context, message string, inCase bool) (Help, error)
	Method() (extractor, prompt string)
}

// Help is an LLM's reading of a message. Nothing in it is trusted until it has been checked against the message.
type Help struct {
	Kind      string    `json:"kind" enum:"lookup,case,diagnosis,treatment,other"`
	Emergency string    `json:"emergency" description:"the message's exact words that show a present emergency; otherwise empty"`
	Readings  []Reading `json:"readings" description:"lay or unusual wording for an age, symptom, sign or risk factor that the patient has"`
}

// Reading gives the clinical term for some of the user's words.
type Reading struct {
	Words string `json:"words" description:"copied exactly from the message, as few as possible"`
	Term  string `json:"term" description:"the usual clinical term, or such as: aged 62"`
}

// apply lets the help add to what the rules found, and take nothing away: it lifts no refusal and denies no finding.
// A term is put in place of the user's words, so that the rules still decide whether it is negated, past or a relative's.
func (help Help) apply(m *message) {
	if strings.TrimSpace(help.Emergency) != "" && strings.Contains(m.text, help.Emergency) {
		m.Boundary = intent.Emergency
	}
	if m.Guessed && m.Boundary == "" {
		m.Case = m.Case || help.Kind == "case"
		m.Boundary = map[string]intent.Boundary{"diagnosis": intent.Diagnosis, "treatment": intent.Treatment}[help.Kind]
	}
	for _, r := range help.Readings {
		if term, ok := r.checked(m.text); ok && m.Case {
			m.text = strings.Replace(m.text, r.Words, term, 1)
			m.remarks = append(m.remarks, fmt.Sprintf("The LLM read %q as %s: check that.", r.Words, term))
		}
	}
}

// checked returns the vocabulary's name for the term, if the words are the user's and the rules made nothing of them.
func (r Reading) checked(text string) (string, bool) {
	words := clinical.Vocabulary().Scan(r.Words)
	known, meant := factsOf(r.Words), factsOf(r.Term)
	if len(words.Tokens) == 0 || !strings.Contains(text, r.Words) || known.Age != nil || len(known.Findings)+len(known.Readings) > 0 ||
		slices.Contains([]string{"no", "not", "never", "denies", "without", "nil"}, words.Tokens[0].Word) {
		return "", false
	}
	if meant.Age != nil {
		stated := slices.ContainsFunc(words.Tokens, func(t clinical.Token) bool { return t.IsNumber && t.Number == meant.Age.Min })
		return "aged " + meant.AgeSaid, stated && factsOf(text).Age == nil
	}
	if len(meant.Findings) != 1 || meant.Findings[0].Present != clinical.Yes {
		return "", false
	}
	return meant.Findings[0].Said, true
}

func factsOf(text string) *clinical.Case {
	var record casefacts.Record
	record.Read(text)
	return record.Case()
}

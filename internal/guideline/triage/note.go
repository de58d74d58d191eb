package triage

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

//go:embed note.txt
var noteText string

var note = template.Must(template.New("note").Funcs(template.FuncMap{"join": strings.Join}).Parse(noteText))

// referralNote holds only the template, the clinician's words and the recommendations. It is empty if none refers.
func (a Assessment) referralNote(guideline string) (string, error) {
	n := struct {
		Guideline, Urgency                               string
		Sites, Patient, Present, Unsure, Absent, Results []string
		Met                                              []Match
	}{Guideline: guideline, Urgency: "Not stated by the guideline", Met: a.Met}
	referrals := slices.DeleteFunc(slices.Clone(a.Met), func(m Match) bool { return !m.Rule.Action.Referral })
	if len(referrals) == 0 {
		return "", nil
	}
	if urgency := referrals[0].Rule.Action.Urgency; urgency != "" {
		n.Urgency = sentence(urgency)
	}
	if first := a.Met[0].Rule; !first.Action.Referral && first.Action.Urgency != "" && first.Action.Urgency != referrals[0].Rule.Action.Urgency {
		n.Urgency = sentence(first.Action.Urgency) + " test (" + first.ID + "). Referral: " + strings.ToLower(n.Urgency)
	}
	for _, m := range referrals {
		n.Sites = withPhrase(n.Sites, clinical.Label(m.Rule.Site))
	}
	c := a.Case
	n.Patient = []string{"age " + c.AgeSaid}
	if c.Age.Min != c.Age.Max {
		n.Patient = []string{c.AgeFrom.Text}
	}
	if c.SexBasis == "" {
		n.Patient = withPhrase(n.Patient, c.Sex)
	} else if c.SexStated {
		n.Patient = withPhrase(n.Patient, c.SexFrom.Text)
	}
	for _, f := range c.Findings {
		switch {
		case f.Inferred:
		case f.Present == clinical.No:
			n.Absent = withPhrase(n.Absent, f.Describe())
		case f.Unsure:
			n.Unsure = withPhrase(n.Unsure, f.Describe())
		default:
			n.Present = withPhrase(n.Present, f.Describe())
		}
	}
	if c.NothingElse != nil {
		n.Absent = withPhrase(n.Absent, c.NothingElse.Words())
	}
	for _, measure := range slices.Sorted(maps.Keys(c.Readings)) {
		if measure != "diameter" { // which is among its lesion's words
			n.Results = append(n.Results, c.Readings[measure].Said)
		}
	}
	var text strings.Builder
	err := note.Execute(&text, n)
	return strings.TrimSpace(text.String()), err
}

// withPhrase adds words to a list. Findings can share theirs, as those of "no cough or wheeze" do, and only the longest stay.
func withPhrase(list []string, phrase string) []string {
	holds := func(whole, part string) bool {
		return strings.HasPrefix(whole+" ", part+" ") || strings.HasPrefix(whole, part+",")
	}
	if phrase == "" || slices.ContainsFunc(list, func(old string) bool { return holds(old, phrase) }) {
		return list
	}
	return append(slices.DeleteFunc(list, func(old string) bool { return holds(phrase, old) }), phrase)
}

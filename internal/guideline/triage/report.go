package triage

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/schemas"
)

//go:embed note.txt
var noteText string

var note = template.Must(template.New("note").Funcs(template.FuncMap{"join": strings.Join}).Parse(noteText))

// Report shows the facts and, if the case is complete, what they meet. guideline names the edition in the note.
func (a Assessment) Report(guideline string) (*schemas.Case, error) {
	report := &schemas.Case{Facts: facts(a.Case), Met: []schemas.MetRule{}, Unchecked: []schemas.UncheckedRule{}}
	if !a.Complete() {
		return report, nil
	}
	for _, m := range a.Met {
		met := schemas.MetRule{RuleID: m.Rule.ID, ActionType: m.Rule.Action.Type(), Urgency: m.Rule.Action.Urgency, CancerSite: clinical.Label(m.Rule.Site)}
		for _, e := range m.Met {
			met.Criteria = append(met.Criteria, schemas.MetCriterion(e))
		}
		if report.Met = append(report.Met, met); report.Urgency == "" {
			report.Urgency = met.Urgency
		}
	}
	for _, m := range a.Open {
		for _, text := range m.Unchecked {
			report.Unchecked = append(report.Unchecked, schemas.UncheckedRule{RuleID: m.Rule.ID, Text: text})
		}
	}
	var err error
	report.ReferralNote, err = a.referralNote(guideline, report.Facts)
	return report, err
}

func facts(c *clinical.Case) []schemas.Fact {
	list := []schemas.Fact{}
	add := func(kind, text, state string) {
		if f := (schemas.Fact{Kind: kind, Text: text, State: state}); !slices.Contains(list, f) {
			list = append(list, f)
		}
	}
	if c.Age != nil {
		add(schemas.FactAge, "age "+c.AgeSaid, schemas.FactPresent)
	}
	if c.Sex != "" && c.SexBasis == "" {
		add(schemas.FactSex, c.Sex, schemas.FactPresent)
	}
	states := map[clinical.Truth]string{clinical.Yes: schemas.FactPresent, clinical.No: schemas.FactAbsent, clinical.Unknown: schemas.FactUnsure}
	for _, f := range c.Findings {
		switch {
		case f.Inferred:
		case f.Present == clinical.Yes:
			add(schemas.FactFinding, f.Describe(), schemas.FactPresent)
		default:
			add(schemas.FactFinding, f.Said, states[f.Present])
		}
	}
	if c.NothingElse {
		add(schemas.FactFinding, "other symptoms", schemas.FactAbsent)
	}
	for _, measure := range slices.Sorted(maps.Keys(c.Readings)) {
		add(schemas.FactResult, c.Readings[measure].Said, schemas.FactPresent)
	}
	return list
}

// referralNote holds only the template, the clinician's facts and the recommendations. It is empty if none refers.
func (a Assessment) referralNote(guideline string, known []schemas.Fact) (string, error) {
	n := struct {
		Guideline, Urgency                       string
		Sites, Patient, Present, Absent, Results []string
		Met                                      []Match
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
		if site := clinical.Label(m.Rule.Site); site != "" && !slices.Contains(n.Sites, site) {
			n.Sites = append(n.Sites, site)
		}
	}
	for _, f := range known {
		switch {
		case f.Kind == schemas.FactAge || f.Kind == schemas.FactSex:
			n.Patient = append(n.Patient, f.Text)
		case f.Kind == schemas.FactResult:
			n.Results = append(n.Results, f.Text)
		case f.State == schemas.FactPresent:
			n.Present = append(n.Present, f.Text)
		case f.State == schemas.FactAbsent:
			n.Absent = append(n.Absent, f.Text)
		}
	}
	var text strings.Builder
	err := note.Execute(&text, n)
	return strings.TrimSpace(text.String()), err
}

package triage

import (
	"maps"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/schemas"
)

// Report shows the facts and, if the case is complete or an emergency, what they meet. guideline names the edition in the note.
func (a Assessment) Report(guideline string) (*schemas.Case, error) {
	report := &schemas.Case{Facts: facts(a.Case), Met: []schemas.MetRule{}, Unchecked: []schemas.UncheckedRule{}, Unread: []schemas.Unread{}, Confirmed: a.Confirmed}
	for _, d := range a.Doubts {
		unread := schemas.Unread{ID: d.ID(), Text: d.From.Text, Why: d.Why, Source: source(d.From), Conflict: d.Conflict}
		if slices.ContainsFunc(report.Facts, func(f schemas.Fact) bool { return f.ID == d.About }) {
			unread.FactID = d.About
		}
		report.Unread = append(report.Unread, unread)
	}
	for _, alarm := range a.Alarms {
		var words []string
		for _, from := range alarm.From {
			words = append(words, from.Text)
		}
		report.Emergency = append(report.Emergency, schemas.Alarm{Why: alarm.Why, Text: strings.Join(words, "; ")})
	}
	for _, from := range a.Background {
		report.Background = append(report.Background, from.Text)
	}
	if !a.Complete() && a.Alarms == nil {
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
	// A draft for a cancer pathway has no place beside an emergency.
	if a.Alarms != nil {
		return report, nil
	}
	var err error
	report.ReferralNote, err = a.referralNote(guideline)
	return report, err
}

func source(from clinical.Span) *schemas.Span {
	return &schemas.Span{Message: from.Message, Entry: from.Entry, Start: from.Start, End: from.End, Text: from.Text}
}

func facts(c *clinical.Case) []schemas.Fact {
	list := []schemas.Fact{}
	add := func(id, kind, text, state string, from clinical.Span) {
		list = append(list, schemas.Fact{ID: id, Kind: kind, Text: text, State: state, Source: source(from)})
	}
	if c.Age != nil {
		add(casefacts.AgeID, schemas.FactAge, "age "+c.AgeSaid, schemas.FactPresent, c.AgeFrom)
	}
	if c.Sex != "" && (c.SexBasis == "" || c.SexStated) {
		add(casefacts.SexID, schemas.FactSex, c.Sex, schemas.FactPresent, c.SexFrom)
	}
	for _, f := range c.Findings {
		text, state := f.Describe(), schemas.FactPresent
		if f.Present == clinical.No {
			text, state = f.Thing.String(), schemas.FactAbsent
		} else if f.Unsure {
			state = schemas.FactUnsure
		}
		if !f.Inferred {
			if add(casefacts.FindingID(f.Thing), schemas.FactFinding, text, state, f.From); !f.Unlisted {
				list[len(list)-1].Term = f.Thing.String()
			}
		}
	}
	if c.NothingElse != nil {
		add(casefacts.NothingElseID, schemas.FactFinding, "other symptoms", schemas.FactAbsent, *c.NothingElse)
	}
	for _, measure := range slices.Sorted(maps.Keys(c.Readings)) {
		add(casefacts.ResultID(measure), schemas.FactResult, c.Readings[measure].Said, schemas.FactPresent, c.Readings[measure].From)
	}
	return list
}

package triage

import (
	"slices"
	"strconv"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/text/words"
)

// maxFollowUps keeps the list short enough to be read. The most urgent come first.
const maxFollowUps = 6

const (
	askMore       = "Are there any other symptoms, examination findings or test results?"
	askNewPatient = "Is this a new patient?"
	askUnwell     = "Is the patient acutely unwell now?"
)

// FollowUp is a question for the clinician.
type FollowUp struct {
	Text string
	// About holds what a bare "yes" or "no" would settle.
	About []criteria.Question
	// Value is the id of the fact that a bare number would give.
	Value string
}

// FollowUps returns the questions whose answers could change the outcome, and asks about every doubt.
func (a Assessment) FollowUps() []FollowUp {
	var asked questionList
	for _, text := range []string{askNewPatient, askUnwell} {
		if slices.ContainsFunc(a.Doubts, func(d casefacts.Doubt) bool { return d.Ask == text }) {
			asked.add(criteria.Question{Text: text})
		}
	}
	if a.Case.Age == nil {
		asked.add(criteria.Question{Text: criteria.AskAge})
	}
	var loose []string
	for _, d := range a.Doubts {
		switch {
		case d.Ask == askNewPatient || d.Ask == askUnwell:
		case d.Ask != "":
			asked.list = append(asked.list, FollowUp{Text: d.Ask, Value: d.About})
		case d.Thing.What != "":
			asked.add(criteria.Question{Thing: d.Thing})
		default:
			loose = words.AppendNew(loose, strconv.Quote(d.From.Words()))
		}
	}
	doubts := len(asked.list)
	for _, f := range a.Case.Findings {
		if f.NeedsSite() {
			asked.add(criteria.Question{Text: "Where is the " + f.Thing.String() + "?"})
		} else if _, truth := a.Case.Lookup(f.Thing); f.Present == clinical.Unknown && truth == clinical.Unknown {
			asked.add(criteria.Question{Thing: f.Thing})
		}
	}
	if !a.Case.HasSymptom() {
		asked.add(criteria.Question{Text: "What symptoms, signs or test results does the patient have?"})
	}
	// What could undo the most urgent recommendation that is met ranks with it.
	pending := slices.Concat(a.Met, a.Open)
	slices.SortStableFunc(pending, byUrgency)
	for _, m := range pending {
		if m.Rule.Action.Referral || m.Rule.Action.Test {
			asked.add(m.Open...)
		}
	}
	if len(a.Met) == 0 && a.Case.HasSymptom() && a.Case.NothingElse == nil {
		asked.add(criteria.Question{Text: askMore})
	}
	list := asked.list[:min(len(asked.list), max(maxFollowUps, doubts))]
	if loose != nil {
		list = append(list, FollowUp{Text: "Does any of this bear on the patient now: " + strings.Join(loose, "; ") + "? If so, give it in other words."})
	}
	return list
}

type questionList struct {
	list []FollowUp
	seen []criteria.Question
}

// add asks one recommendation's questions, with the findings that it lacks gathered into one.
func (a *questionList) add(questions ...criteria.Question) {
	var findings FollowUp
	var names []string
	for _, q := range questions {
		if slices.ContainsFunc(a.seen, func(old criteria.Question) bool { return old == q || q.Text != "" && old.Text == q.Text }) {
			continue
		}
		a.seen = append(a.seen, q)
		if q.Text != "" {
			f := FollowUp{Text: q.Text, About: []criteria.Question{q}}
			if q.Text == criteria.AskAge {
				f.Value = casefacts.AgeID
			} else if q.Measure != "" {
				f.Value = casefacts.ResultID(q.Measure)
			}
			a.list = append(a.list, f)
			continue
		}
		name := strings.Replace(q.Thing.String(), "ever smoked", "any smoking, now or in the past", 1)
		if q.Suspect != "" {
			name += " suggesting " + clinical.Label(q.Suspect)
		}
		names, findings.About = append(names, name), append(findings.About, q)
	}
	switch len(names) {
	case 0:
		return
	case 1:
		findings.Text = "Does this apply: " + names[0] + "?"
	default:
		findings.Text = "Do any of these apply: " + strings.Join(names, "; ") + "?"
	}
	a.list = append(a.list, findings)
}

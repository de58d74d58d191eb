package guideline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/schemas"
)

// citation chooses a passage. It holds none of the passage's words.
type citation struct {
	Passage, Role              string
	RuleID, Path, Action, Mark string
}

// citations adds to each recommendation its tables and scope and, for a case, the glossary's ages and urgency, and
// the recommendations that are left to the clinician's judgement.
func (l *loaded) citations(ids []string, report *schemas.Case) []citation {
	var list, terms []citation
	add := func(to *[]citation, c citation) {
		if !slices.ContainsFunc(*to, func(old citation) bool { return old.Passage == c.Passage }) {
			*to = append(*to, c)
		}
	}
	term := func(to *[]citation, id, role string) {
		if p, ok := l.Passage(id); ok {
			add(to, citation{Passage: id, Role: role, Path: "Terms > " + p.Title, Mark: "[Terms: " + p.Title + "]"})
		}
	}
	for i, id := range ids {
		r := l.rule(id)
		if r == nil {
			term(&list, id, schemas.RoleEvidence)
			continue
		}
		c := citation{Passage: id, Role: schemas.RoleEvidence, RuleID: id, Path: r.SectionPath(), Action: r.Action.Type(), Mark: r.Citation()}
		add(&list, c)
		for _, p := range slices.Concat(r.Annexes, r.Scope) {
			c.Passage, c.Role, c.Mark = p.ID, schemas.RoleContext, "[with "+id+"]"
			add(&list, c)
		}
		if report == nil {
			continue
		}
		if i == 0 {
			name := strings.ReplaceAll(r.Action.Urgency, " ", "-")
			term(&terms, "term-"+name, schemas.RoleContext)
			term(&terms, "term-"+name+"-referral", schemas.RoleContext)
		}
		for _, leaf := range criteria.Leaves(r.Criteria) {
			if age, ok := leaf.(criteria.Age); ok {
				term(&terms, "term-"+age.Group, schemas.RoleContext)
			}
		}
	}
	if report != nil {
		for _, u := range report.Unchecked {
			r := l.rule(u.RuleID)
			add(&list, citation{Passage: r.ID, Role: schemas.RoleContext, RuleID: r.ID, Path: r.SectionPath(), Action: r.Action.Type(), Mark: r.Citation() + " (not checked: for you to judge)"})
		}
	}
	return append(list, terms...)
}

// quote cuts each cited passage, whole. If one is not in the edition, nothing is answered.
func (d *draft) quote(stored Stored) {
	a := &d.Answer
	a.Method.Renderer = stored.Renderer
	var parts []string
	for _, c := range d.Cited {
		p, ok := stored.Passage(c.Passage)
		if !ok {
			a.Status, a.Reason, a.Answer, a.Quotes = schemas.StatusRefused, schemas.ReasonValidationFailed, unverified, nil
			if a.Case != nil {
				a.Case.Met, a.Case.Urgency, a.Case.ReferralNote = []schemas.MetRule{}, "", ""
			}
			return
		}
		a.Quotes = append(a.Quotes, schemas.Quote{Role: c.Role, Text: p.Text, SectionID: p.ID, End: len(p.Text), Metadata: schemas.Citation{
			SetID: stored.SetID, Version: stored.Version.Version, EffectiveDate: stored.Date, SourceSHA256: stored.SHA256, ValidationScore: 100,
			Guideline: stored.Name(), GuidelineVersion: stored.versionName(), RuleID: c.RuleID, SectionPath: c.Path, ActionType: c.Action,
		}})
		parts = append(parts, p.Text+"\n"+c.Mark)
	}
	if a.Quotes != nil {
		a.Answer, a.Metadata = strings.Join(parts, "\n\n"), a.Quotes[0].Metadata
	}
}

// versionName is the edition's date, if the copy gives one.
func (s Stored) versionName() string {
	if s.Date != "" {
		return s.Date
	}
	return fmt.Sprintf("undated copy %d", s.Version.Version)
}

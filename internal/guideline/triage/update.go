package triage

import (
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/casefacts"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/schemas"
)

// Update is what the clinician states in a form, with a message or without.
type Update struct {
	schemas.CaseUpdate
	// Number is the turn's place in the conversation, and Entries holds the text of each of its Facts.
	Number  int
	Entries []casefacts.Message
	// HasMessage is set if the turn has one too.
	HasMessage bool
}

func (u Update) entry(i int) (casefacts.Message, clinical.Truth) {
	entry, fact := u.Entries[i], u.Facts[i]
	entry.Answers = map[string]string{schemas.FactAge: casefacts.AgeID, schemas.FactSex: casefacts.SexID}[fact.Kind]
	if fact.Kind == schemas.FactResult && casefacts.IsResult(fact.ID) {
		entry.Answers = fact.ID
	}
	return entry, map[string]clinical.Truth{schemas.FactPresent: clinical.Yes, schemas.FactAbsent: clinical.No}[fact.State]
}

// Check says why an update cannot be applied, if it cannot. Its errors are published, so they repeat nothing of the case.
func (d *Dialogue) Check(u Update) error {
	record := &d.record
	if u.NewPatient {
		record = &casefacts.Record{}
	}
	switch {
	case u.Confirm && u.HasMessage:
		return apierr.Invalid("facts cannot be confirmed together with a message, whose reading nobody has seen yet")
	case (u.Confirm || u.ClearEmergency) && (!d.Open || u.NewPatient) && u.Facts == nil && !u.HasMessage:
		return apierr.Invalid("the conversation holds no case; it may have expired, or its id may be mistyped")
	}
	for i, id := range u.Remove {
		if err := record.CanRemove(id); err != nil {
			return apierr.Invalid("entry %d of remove: %w", i+1, err)
		}
	}
	for i, fact := range u.Facts {
		err := new(casefacts.Record).State(u.entry(i))
		if err == nil && fact.ID != "" {
			err = record.CanRemove(fact.ID)
		}
		if err != nil {
			return apierr.Invalid("fact %d: %w", i+1, err)
		}
	}
	return nil
}

// Prepare applies the part of a checked update that comes before its message.
func (d *Dialogue) Prepare(u Update) (remarks []string) {
	if u.NewPatient && d.Open {
		remarks = append(remarks, d.startOver(!u.HasMessage && u.Facts == nil))
	}
	if u.ClearEmergency {
		remarks = append(remarks, d.clear(u.Number)...)
	}
	for _, id := range u.Remove {
		d.record.Remove(id, u.Number)
	}
	return remarks
}

// Finish applies the rest.
func (d *Dialogue) Finish(u Update) (remarks []string) {
	d.begin(u.Number)
	for _, fact := range u.Facts {
		d.record.Remove(fact.ID, u.Number)
	}
	for i := range u.Facts {
		entry, state := u.entry(i)
		_ = d.record.State(entry, state) // Check has tried it
		if state != clinical.No {
			defer d.heedTagger(entry)
		}
	}
	if !slices.ContainsFunc(d.record.Doubts(), func(doubt casefacts.Doubt) bool { return doubt.About == aboutPatient }) {
		d.stranger = nil
	}
	d.review(u.Number)
	if u.Confirm {
		_, choice := d.mostUrgent()
		d.record.Confirm(choice, u.Number+1)
		d.stranger, d.confirmed = nil, fingerprint(d.record.Case(nil))
	}
	if n := len(u.Facts) + len(u.Remove); n > 0 {
		remarks = append(remarks, fmt.Sprintf("The facts were edited: %d stated, %d removed.", len(u.Facts), len(u.Remove)))
	}
	return remarks
}

// fingerprint changes with any fact.
func fingerprint(c *clinical.Case) string {
	all := "facts:"
	for _, f := range facts(c) {
		all += fmt.Sprintf("%q", []string{f.ID, f.Text, f.State})
	}
	return all
}

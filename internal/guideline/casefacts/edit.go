package casefacts

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// Affirm records the reply to a question about a thing or, if one is named, about its quality or what it suggests.
func (r *Record) Affirm(thing clinical.Thing, quality, suspect string, yes bool, reply clinical.Span) {
	plain := quality == "" && suspect == ""
	found, _ := (&clinical.Case{Findings: r.findings}).Lookup(thing)
	if found == nil && !yes && suspect != "" {
		return // the thing may be there without suggesting that
	}
	if found == nil || plain && !yes {
		r.drop(func(f *clinical.Finding) bool { return f.Thing == thing })
		// The question's words are the clinician's once they have said yes or no to them.
		if reply.Meaning = thing.String(); !yes && plain {
			reply.Meaning = "no " + reply.Meaning
		}
		found = []*clinical.Finding{newFinding(thing, clinical.TruthOf(yes || !plain), reply)}
		r.findings = append(r.findings, found[0])
	}
	for _, f := range found {
		not := map[bool]string{false: "not "}[yes]
		if quality != "" {
			f.Qualities[quality] = yes
			f.Detail(not + clinical.Label(quality))
		}
		if suspect != "" {
			f.Suspects[suspect] = yes
			f.Detail(not + "suggesting " + clinical.Label(suspect))
		}
		f.Unsure = f.Unsure && !plain
	}
	if plain {
		r.decide(FindingID(thing), reply.Message)
	}
}

// DenyOthers records that there are no other symptoms.
func (r *Record) DenyOthers(reply clinical.Span) {
	reply.Meaning = "no other symptoms"
	r.nothingElse = &reply
}

// CanRemove says why a fact or a doubt cannot be removed, if it cannot.
func (r *Record) CanRemove(id string) error {
	isFact := func(f *clinical.Finding) bool { return FindingID(f.Thing) == id }
	if r.values[id] != nil || id == NothingElseID && r.nothingElse != nil || slices.ContainsFunc(r.findings, isFact) {
		return nil
	}
	i := slices.IndexFunc(r.doubts, func(d Doubt) bool { return d.ID() == id })
	if i < 0 {
		return errors.New("the case has no fact and no unread words with that id; it may have changed since")
	}
	// Dismissing the doubt would leave nothing to say that there are two values.
	if r.doubts[i].Conflict {
		return errors.New("two values conflict: state the right one, or confirm the one that is shown")
	}
	return nil
}

// Remove takes away a fact or a doubt by its id.
func (r *Record) Remove(id string, message int) {
	if id == "" {
		return
	}
	if id == NothingElseID {
		r.nothingElse = nil
	}
	r.drop(func(f *clinical.Finding) bool { return FindingID(f.Thing) == id })
	delete(r.values, id)
	if i := slices.IndexFunc(r.doubts, func(d Doubt) bool { return d.ID() == id }); i >= 0 {
		r.decide(r.doubts[i].About, 0)
		r.doubts = slices.Delete(r.doubts, i, i+1)
	}
	r.decide(id, message+1)
}

// State records a fact that the clinician gave in a form. Its words are read as a message of their own, and what they
// name replaces what the record held. Its errors repeat none of them.
func (r *Record) State(entry Message, state clinical.Truth) error {
	var own Record
	own.Read(entry)
	from := entry.Span(0, len(entry.Text))
	if size := sizeWords.FindString(entry.Text); entry.Answers == ResultID("diameter") && size == entry.Text {
		own = Record{}
		own.offer(entry.Answers, value{Reading: clinical.Reading{Value: millimetres(size), Said: size, From: from}}, beside)
	}
	switch {
	case entry.Answers != "" && own.values[entry.Answers] == nil && (!IsResult(entry.Answers) || len(own.values) == 0):
		return errors.New(`its value cannot be read: write such as "62", "female" or "PSA 8.4"`)
	case len(own.Alternatives()) > 0:
		return errors.New("it holds two values for one fact: give one")
	case own.findings != nil && own.values[AgeID] != nil:
		return errors.New("it holds both a finding and an age: give one fact at a time")
	case len(own.findings) == 1 && own.findings[0].Present == clinical.No && state != clinical.No && !own.findings[0].Unlisted:
		return errors.New("its words deny the finding, and its state does not: mark it absent, or name what is present")
	case len(own.values) > 0 && state != clinical.Yes && own.findings == nil:
		return errors.New("an age, sex or result cannot be absent or unsure: remove it instead")
	}
	for id, values := range own.values {
		if values[0].rank != byOrgan || id != SexID || r.values[id] == nil {
			delete(r.values, id)
			r.offer(id, values[0], corrects)
			r.decide(id, entry.Number)
		}
	}
	for _, d := range own.doubts {
		if d.About != "" && d.Thing.What == "" && own.findings == nil && len(own.values) == 0 {
			return errors.New("it reads as past history, someone else's or not yet known: give the patient's own finding in plain words")
		}
	}
	if own.findings == nil && len(own.values) == 0 && own.nothingElse == nil {
		own.findings = []*clinical.Finding{newFinding(clinical.Thing{What: entry.Text}, clinical.Yes, from)}
		own.findings[0].Unlisted = true
	}
	if own.nothingElse != nil {
		r.nothingElse = own.nothingElse
	}
	for _, f := range own.findings {
		r.stateFinding(f, from, state, len(own.findings) == 1)
	}
	// The entry's other words are accounted for as a message's are. A finding that is not understood is asked about whole.
	unlisted := len(own.findings) == 1 && own.findings[0].Unlisted
	for _, d := range own.doubts {
		if d.Thing.What == "" && !unlisted && (d.About == "" || !slices.ContainsFunc(own.findings, func(f *clinical.Finding) bool { return FindingID(f.Thing) == d.About })) {
			r.Raise(d)
		}
	}
	return nil
}

func millimetres(size string) *clinical.Range {
	n := 0.0
	for _, number := range strings.FieldsFunc(size, func(r rune) bool { return r != '.' && !unicode.IsDigit(r) }) {
		parsed, _ := strconv.ParseFloat(number, 64)
		n = max(n, parsed)
	}
	if strings.HasSuffix(strings.ToLower(size), "cm") {
		n *= 10
	}
	return new(clinical.Exactly(n))
}

func (r *Record) stateFinding(f *clinical.Finding, entry clinical.Span, state clinical.Truth, whole bool) {
	id, guessed := FindingID(f.Thing), f.Unsure
	if whole {
		f.From, f.Details = entry, nil
	}
	if state == clinical.No && f.Present == clinical.Yes {
		f.Present, f.From.Meaning = clinical.No, "no "+f.From.Text
	}
	f.Unsure = f.Present == clinical.Yes && state == clinical.Unknown
	// A lump on the right does not replace one on the left. To correct the side, give the fact's id.
	if old := r.find(f.Thing); old != nil && old.Present == clinical.Yes && f.Present == clinical.Yes {
		if was, is := sideWords.FindString(old.Describe()), sideWords.FindString(f.Describe()); was != "" && is != "" && !strings.EqualFold(was, is) {
			f.Detail(old.Describe())
		}
	}
	r.drop(func(old *clinical.Finding) bool { return old.Thing == f.Thing })
	r.findings = append(r.findings, f)
	r.decide(id, entry.Message)
	switch d := (Doubt{From: f.From, About: id}); {
	case f.Present != clinical.Yes:
	case f.Unlisted:
		d.Why = whyUnread[unknown]
		r.Raise(d)
	case f.Unsure:
		d.Thing, d.Why = f.Thing, "said to be uncertain, so it was counted"
		r.Raise(d)
	case guessed:
		d.Thing, d.Why = f.Thing, "read as "+f.Thing.String()+", which is a guess"
		r.Raise(d)
	}
}

// Confirm accepts one reading as right, and closes every doubt.
func (r *Record) Confirm(choice Choice, message int) {
	for id, values := range r.values {
		r.values[id] = values[choice[id]:][:1]
		r.decide(id, message)
	}
	for _, f := range r.findings {
		r.decide(FindingID(f.Thing), message)
	}
	for _, d := range slices.Clone(r.doubts) {
		r.decide(d.About, message)
	}
	r.doubts, r.passedOver = nil, nil
}

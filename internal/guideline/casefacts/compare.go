package casefacts

import (
	"fmt"
	"math"
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// Claim is another reader's account of some of the clinician's words.
type Claim struct {
	From clinical.Span
	// Term is the fact in plain clinical words, such as "haemoptysis", "aged 62" or "PSA 8.4".
	Term   string
	Status clinical.Status
}

// Compare holds an LLM's reading against the record. It takes nothing away: where the two differ, both readings stand
// and the words are asked about. If the claims cover all messages, a symptom that they leave out is asked about too.
func (r *Record) Compare(claims []Claim, complete bool) {
	var claimed []clinical.Thing
	for _, claim := range claims {
		var meant Record
		meant.Read(Message{Text: claim.Term})
		for id, values := range meant.values {
			if values[0].rank != byOrgan || id != SexID {
				r.compareValue(id, values[0], claim)
			}
		}
		for _, f := range meant.findings {
			if f.Present == clinical.Yes {
				claimed = append(claimed, f.Thing)
				r.compareFinding(f, claim)
			}
		}
	}
	for _, f := range r.findings {
		missed := !slices.ContainsFunc(claimed, func(t clinical.Thing) bool { return t.Near(f.Thing) || f.Near(t) })
		if id := FindingID(f.Thing); complete && missed && f.Present == clinical.Yes && clinical.IsA(f.What, "symptom") && !r.decided[id] {
			r.Raise(Doubt{From: f.From, About: id, Thing: f.Thing, Why: "read as " + f.Thing.String() + ", which the LLM did not find"})
		}
	}
}

func (r *Record) compareValue(id string, v value, claim Claim) {
	said := lexicon().Scan(claim.From.Text).Tokens
	invented := v.Value != nil && !slices.ContainsFunc(said, func(t clinical.Token) bool {
		return t.IsNumber && (math.Abs(t.Number-v.Value.Min) < 1e-6 || math.Abs(t.Number-v.Value.Max) < 1e-6)
	})
	same := slices.IndexFunc(r.values[id], func(old value) bool { return old.agrees(v, id) && (old.Value == nil) == (v.Value == nil) })
	v.From = claim.From
	switch {
	case r.decided[id] || invented:
	case !claim.Status.Counts():
		if same >= 0 && overlap(r.values[id][same].From, claim.From) {
			r.Raise(Doubt{From: claim.From, About: id, Why: fmt.Sprintf("the LLM read it as %s, and the rules as the patient's now", claim.Status)})
		}
	case same < 0 && r.values[id] == nil:
		r.offer(id, v, beside)
		r.replaceUnread(Doubt{From: claim.From, About: id, Why: "only the LLM read it as " + nameOf(id) + ": " + v.Said})
	case same < 0:
		r.values[id] = append(r.values[id], v)
		r.conflict(id, claim.From)
	}
}

func (r *Record) compareFinding(f *clinical.Finding, claim Claim) {
	id := FindingID(f.Thing)
	found, _ := (&clinical.Case{Findings: r.findings}).Lookup(f.Thing)
	d := Doubt{From: claim.From, About: id, Thing: f.Thing}
	switch old := r.find(f.Thing); {
	case r.decided[id]:
	case claim.Status.Counts() && found == nil:
		d.Why = fmt.Sprintf("the LLM read it as %s and the rules did not, so it was counted", f.Thing)
		r.drop(func(o *clinical.Finding) bool { return o == old || o.Unlisted && overlap(o.From, claim.From) })
		f.From, f.Details, f.Unsure, f.Settled = claim.From, nil, true, claim.Status == clinical.Settled
		r.findings = append(r.findings, f)
		r.replaceUnread(d)
	case !claim.Status.Counts() && old != nil && old.Present == clinical.Yes && overlap(old.From, claim.From):
		old.Unsure, d.Why = true, fmt.Sprintf("the LLM read it as %s and the rules as present, so it was counted", claim.Status)
		r.Raise(d)
	}
}

// replaceUnread raises a doubt in place of those which said only that its words were not understood or were set aside.
func (r *Record) replaceUnread(d Doubt) {
	r.doubts = slices.DeleteFunc(r.doubts, func(old Doubt) bool {
		return overlap(old.From, d.From) && (old.About == d.About || old.Thing.What == "" && old.Ask == "")
	})
	r.Raise(d)
}

func overlap(a, b clinical.Span) bool {
	return a.Message == b.Message && a.Start < b.End && b.Start < a.End
}

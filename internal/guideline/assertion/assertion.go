// Package assertion decides how words bear on the patient: whether they are denied, of the past or the future, someone
// else's, or uncertain. It is asked about every finding, result, age and sex alike.
//
// Two readers answer. One is the ConText algorithm (Harkema and others, 2009), in which a cue gives a status to what
// lies within its reach. The other is the trained tagger. Where they disagree, the verdict says so.
package assertion

import (
	_ "embed"
	"fmt"
	"math"
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// Cues are entries that the text must have been scanned with. The scan also needs a cue "duration".
//
//go:embed cues.txt
var Cues string

// Kind is what is being asked about.
type Kind int

// The kinds.
const (
	Finding Kind = iota
	// Denial is a phrase that says the opposite of its finding, as "weight stable" does.
	Denial
	// Lasting is a finding that counts however long ago it was, as smoking does.
	Lasting
	// Report is a test or its value, which is no less a fact for being normal.
	Report
	// Person is an age or a sex.
	Person
)

func (k Kind) heeds(cue string, status clinical.Status) bool {
	switch {
	case cue == "pending":
		return k == Report
	case k == Lasting:
		return status != clinical.Historical && status != clinical.Settled
	case k == Report:
		return cue != "absent" && status != clinical.Settled && status != clinical.Uncertain
	case k == Person:
		return cue == "no" || status == clinical.Others
	}
	return true
}

// Verdict is a status, and what it rests on.
type Verdict struct {
	Status clinical.Status
	// Cue is the phrase that gave the status, if one did.
	Cue *clinical.Mention
	// Doubt says why the status may be wrong. It is empty if both readers are sure.
	Doubt string
}

// Reader gives verdicts on one message.
type Reader struct {
	*clinical.Text
	tags casetagger.Reading
	year int
}

// New returns a reader of a message that was written in the given year. It adds the years that it names to the text's cues.
func New(text *clinical.Text, tags casetagger.Reading, year int) *Reader {
	r := &Reader{text, tags, year}
	r.markYears()
	return r
}

// Negated reports whether a cue plainly denies tokens start to end. It is for words on whose status the tagger is a poor judge.
func (r *Reader) Negated(start, end int) bool {
	v, how := r.byCues(start, end, Finding)
	return v.Status == clinical.Absent && how > arguable
}

// What the cues add to the tagger's log-odds that a finding counts. With no cue it adds as much as one within reach takes away.
var votes = map[reach]float64{beyond: 1.5, arguable: 0, within: 1.5, adjacent: 2.5, worded: 4.5}

// Between these probabilities of counting, a finding is Uncertain: it counts, and is asked about.
const surelyNot, surely = 0.15, 0.9

// Of returns the verdict on tokens start to end.
func (r *Reader) Of(start, end int, kind Kind) Verdict {
	cued, how := r.byCues(start, end, kind)
	if kind == Denial && cued.Status == clinical.Absent && cued.Cue.End == start {
		cued.Status = clinical.Present // "not eating well"
	} else if kind == Denial && cued.Status.Counts() {
		cued.Status, how = clinical.Absent, worded
	}
	tagged, counts, hasOpinion := r.byTagger(start, end, kind)
	if !hasOpinion && how == arguable {
		return Verdict{clinical.Uncertain, cued.Cue, either(clinical.Present, cued.Status)}
	} else if !hasOpinion {
		return cued
	}
	// A "not" within a phrase, or a "normal" after it, may mean many things. It is a denial if the tagger thinks so too,
	// or if it closes a phrase that the tagger alone took for a finding.
	if cue := r.ownDenial(start, end); cue != nil && kind == Finding && (how <= arguable || cued.Status == clinical.Absent) {
		_, last := r.Clause(cue.Start)
		guessed := slices.ContainsFunc(r.Starting(start, end), func(m clinical.Mention) bool { return m.Guessed && m.Kind == clinical.Sign })
		if guessed && !cue.Is("no") && cue.End == last {
			cued, how = Verdict{Status: clinical.Absent, Cue: cue}, worded
		} else if counts < 0.5 && tagged.lesser == clinical.Absent {
			cued, how = Verdict{Status: clinical.Absent, Cue: cue}, max(how, adjacent)
		}
	}
	vote := votes[how]
	if !cued.Status.Counts() {
		vote = -vote
	}
	p := 1 / (1 + math.Exp(-vote)*(1-counts)/counts)
	// An arguable list is as clear to its writer as it is unclear to others, so it is asked about whatever the tagger thinks.
	agreed := cued.Status.Counts() == (p > 0.5) && how != arguable && ((counts > 0.5) == (p > 0.5) || how == worded)
	lesser := tagged.lesser
	if !cued.Status.Counts() && (how > arguable || tagged.odds[cued.Status] > 0.2) {
		lesser = cued.Status
	}
	v := Verdict{Status: lesser, Cue: cued.Cue}
	switch {
	case p < surelyNot && !(how == arguable && cued.Status == clinical.Historical && r.isRecentYear(*cued.Cue) && kind == Finding):
	case p < surely:
		v.Status, agreed = clinical.Uncertain, false
	case kind != Report && kind != Person && (cued.Status == clinical.Uncertain && tagged.odds[clinical.Uncertain] > 0.1 || tagged.odds[clinical.Uncertain] > 0.5):
		v.Status = clinical.Uncertain
	case kind == Finding && tagged.odds[clinical.Settled] > 0.5 || cued.Status == clinical.Settled && tagged.odds[clinical.Settled] > 0.1:
		v.Status = clinical.Settled
	default:
		v.Status = clinical.Present
	}
	if !agreed {
		v.Doubt = either(clinical.Present, lesser)
	}
	return v
}

func either(a, b clinical.Status) string { return fmt.Sprintf("it can be read as %s or as %s", a, b) }

type tags struct {
	odds [clinical.Statuses]float64
	// lesser is the likeliest status that does not count.
	lesser clinical.Status
}

// byTagger also returns the probability that the words count.
func (r *Reader) byTagger(start, end int, kind Kind) (t tags, counts float64, hasOpinion bool) {
	// It has learned the status of clinical words only, so each word has as much say as it is likely to be one.
	total := 0.0
	for _, word := range r.tags.Within(r.Tokens[start].Start, r.Tokens[end-1].End) {
		weight := 1.01 - word.Labels[""]
		for status, p := range word.Status {
			t.odds[status] += weight * p
		}
		total += weight
	}
	if total < 0.1 {
		return t, 0, false
	}
	for status := range t.odds {
		t.odds[status] /= total
	}
	t.lesser = clinical.Absent
	move := func(from clinical.Status) {
		t.odds[clinical.Present], t.odds[from] = t.odds[clinical.Present]+t.odds[from], 0
	}
	switch kind {
	case Lasting:
		move(clinical.Historical)
		move(clinical.Settled)
	case Report:
		// The tagger calls a normal report absent, as it does a value that is taken back. Only a cue tells them apart.
		if start == 0 || !r.CueIn(start-1, start, "no") {
			move(clinical.Absent)
		}
	}
	for status, p := range t.odds {
		if s := clinical.Status(status); s.Counts() {
			counts += p
		} else if p > t.odds[t.lesser] {
			t.lesser = s
		}
	}
	return t, min(max(counts, 1e-4), 1-1e-4), true
}

// Package casefacts gathers the facts of a case from a clinician's messages. Each fact keeps the words that it came
// from, and words that are in no fact, or that can be read in two ways, become doubts.
package casefacts

import (
	"maps"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
)

// Record gathers one patient's facts over a conversation. The zero value is an empty record.
type Record struct {
	findings    []*clinical.Finding
	nothingElse *clinical.Span
	// values holds the age, the sex and each result, by id. One with several entries is in doubt.
	values map[string][]value
	// latest holds the findings of the last sentence that had any, which is what "it" and "for 3 weeks" refer to.
	latest []*clinical.Finding
	doubts []Doubt
	// awaited is the last test that was said to be pending, if it gives a value, and awaitedReport if it gives a report.
	awaited       string
	awaitedReport clinical.Thing
	// passedOver holds the ordinary words that are in no fact.
	passedOver []clinical.Span
	background []clinical.Span
	// decided holds the ids of the facts that the clinician has settled when asked, or in a form.
	decided map[string]bool
	// othersNamed is set once a pronoun might mean somebody other than the patient.
	othersNamed bool
	remarks     []string
}

// The ids of the age and the sex. Those of findings and results come from FindingID and ResultID.
const AgeID, SexID = "age", "sex"

const findingPrefix, resultPrefix = "finding:", "result:"

// FindingID names the fact that a thing is present or absent.
func FindingID(thing clinical.Thing) string {
	if thing.Where == "" {
		return findingPrefix + thing.What
	}
	return findingPrefix + thing.What + "@" + thing.Where
}

// ResultID names a test's result.
func ResultID(measure string) string { return resultPrefix + measure }

// IsResult reports whether an id is a result's.
func IsResult(id string) bool { return strings.HasPrefix(id, resultPrefix) }

// NothingElseID names the statement that there are no other symptoms.
const NothingElseID = findingPrefix + "other-symptoms"

// Read adds a message, and returns remarks on what it replaced.
func (r *Record) Read(message Message) []string {
	r.remarks = nil
	r.start(message).read()
	return r.remarks
}

// Choice picks one entry of each value that is in doubt, by id. The default is the first.
type Choice map[string]int

// Alternatives returns how many entries each value that is in doubt has, by id.
func (r *Record) Alternatives() map[string]int {
	counts := map[string]int{}
	for id, values := range r.values {
		if len(values) > 1 {
			counts[id] = len(values)
		}
	}
	return counts
}

// Case returns the facts so far on one reading, with what follows from them.
func (r *Record) Case(choice Choice) *clinical.Case {
	c := &clinical.Case{Findings: slices.Clone(r.findings), Readings: map[string]clinical.Reading{}, NothingElse: r.nothingElse}
	for _, id := range slices.Sorted(maps.Keys(r.values)) {
		r.values[id][choice[id]].put(c, id)
	}
	inferFindings(c)
	return c
}

// Background returns the conditions, medicines and normal findings on which no recommendation turns.
func (r *Record) Background() []clinical.Span { return r.background }

// PassedOver returns the ordinary words that are in no fact. They are harmless unless the outcome hangs on something
// that nobody seems to have said.
func (r *Record) PassedOver() []clinical.Span { return r.passedOver }

func (r *Record) find(thing clinical.Thing) *clinical.Finding {
	if i := slices.IndexFunc(r.findings, func(f *clinical.Finding) bool { return f.Thing == thing }); i >= 0 {
		return r.findings[i]
	}
	return nil
}

func (r *Record) drop(gone func(*clinical.Finding) bool) {
	r.findings, r.latest = slices.DeleteFunc(r.findings, gone), slices.DeleteFunc(slices.Clone(r.latest), gone)
}

func newFinding(thing clinical.Thing, present clinical.Truth, from clinical.Span) *clinical.Finding {
	return &clinical.Finding{Thing: thing, Present: present, From: from, Qualities: map[string]bool{}, Suspects: map[string]bool{}}
}

// Package plan works out what a question about drug labels asks for, and which labels should answer it.
package plan

import "github.com/labelwire/labelwire/schemas"

// Plan is a question, understood.
type Plan struct {
	// Refusal is set when nothing is to be searched.
	Refusal *Refusal `json:"refusal,omitempty"`
	Intent  string   `json:"intent"`
	// Topic is the question without the names of its target drugs or class. Other drugs' names stay in it.
	Topic string `json:"topic"`
	// Sentence is Topic with the word "drug" where those names stood, which tells what acts on what.
	Sentence string `json:"-"`
	// Targets holds one label for a product, and one for each drug of a class or comparison.
	Targets []Target `json:"targets,omitempty"`
	// Related holds, for a request for advice or for one patient's dose, the labels that would have been searched.
	// The refusal may point to their sections, and quotes nothing from them.
	Related []Target `json:"related,omitempty"`
	// Fallback is the label of a second drug that the question names. It answers in place of the one target, or of the
	// refusal, if it speaks of the drug asked about and that drug's own label cannot answer.
	Fallback *Fallback `json:"-"`
	// Fetch is the command that would fetch a label which is not loaded.
	Fetch string `json:"fetch,omitempty"`
	// Preface must be read before any quote, as when only a combination product is loaded.
	Preface      string                `json:"preface,omitempty"`
	Notes        []string              `json:"notes,omitempty"`
	Alternatives []schemas.LabelChoice `json:"alternatives,omitempty"`
	FollowUps    []string              `json:"follow_ups,omitempty"`
	// Subjects are the catalogue keys that were looked up. A new label under one of them may alter the plan.
	Subjects []string `json:"subjects,omitempty"`
}

// Fallback is a plan for another drug's label, and the names of which its answer must hold one.
type Fallback struct {
	Plan
	About []string
	// Leads is set if its refusal is the one to give, as when an interaction is asked about and only this label is loaded.
	Leads bool
}

// Refusal is a refusal or a request for clarification.
type Refusal struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	Text   string `json:"text"`
}

// Target is one label to search.
type Target struct {
	// Drug is the name to use for it in sentences.
	Drug string `json:"drug"`
	// Names are all the names that the label may use for its own product, and any strength that was given with its name.
	Names  []string            `json:"names,omitempty"`
	RxCUI  string              `json:"rxcui,omitempty"`
	Choice schemas.LabelChoice `json:"choice"`
	// Removed is set when DailyMed no longer lists the chosen label.
	Removed bool `json:"removed,omitempty"`
	// Siblings are a few other labels of the same drug, nearest first, which may hold a section that this one lacks.
	Siblings []schemas.LabelChoice `json:"siblings,omitempty"`
	// Brand is the originator's label of the same kind, when the chosen label is not that one.
	Brand *schemas.LabelChoice `json:"brand,omitempty"`
}

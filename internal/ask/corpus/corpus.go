// Package corpus states what a corpus must do to be served by the retrieve, extract and validate stages.
package corpus

import (
	"context"
	"encoding/json"

	"github.com/labelwire/labelwire/schemas"
)

// Question is a request that has been accepted.
type Question struct {
	// ID is also the id of the answer.
	ID string
	schemas.Request
	// Thorough is set for bulk rows, rechecks and evaluation, which wait for all of a label's vectors.
	Thorough bool
	// Recheck is set when labelwire asks, to learn whether earlier answers still hold.
	Recheck bool
}

// Trace is what a stage adds to the audit trail. Both values are stored as JSON.
type Trace struct {
	// Detail joins the hash chain and can never be erased, so it holds none of the asker's words.
	Detail any
	// Private holds whatever repeats the asker's words. It can be erased.
	Private any
}

// Step is the outcome of retrieval or extraction.
type Step struct {
	// State is kept in Postgres and handed to the next stage. A refusal travels in it too.
	State json.RawMessage
	Trace Trace
}

// Result is the outcome of validation. The stage fills in the answer's id, ref, question, time, corpus and state.
type Result struct {
	Answer schemas.Answer
	Trace  Trace
	Basis  Basis
}

// Basis is what an answer depends on, and so what can outdate it.
type Basis struct {
	// Versions are the documents that were searched, whether or not they were quoted.
	Versions []Version `json:"versions"`
	// Removed names the sets that were chosen although their publisher no longer lists them, as the answer warns.
	Removed []string `json:"removed,omitempty"`
	// Subjects are opaque keys, such as drug names and classes. A new label under one may alter the answer.
	Subjects []string `json:"subjects"`
}

// Version names one version of a label or guideline.
type Version struct {
	SetID   string `json:"set_id"`
	Version int    `json:"version"`
}

// Corpus answers questions from one body of text. A step may run twice and must then give the same outcome.
// A refusal is a normal outcome; an error is an outage, and the step will be tried again.
type Corpus interface {
	Retrieve(ctx context.Context, q Question) (Step, error)
	Extract(ctx context.Context, q Question, retrieved json.RawMessage) (Step, error)
	Validate(ctx context.Context, q Question, extracted json.RawMessage) (Result, error)
}

// Rechecker is a Corpus that can often tell, with no model, that an earlier answer still holds.
type Rechecker interface {
	// Recheck returns the answer cited in today's versions, if its quotes stand and nothing new bears on the question.
	Recheck(ctx context.Context, q Question, earlier schemas.Answer) (result Result, stands bool, err error)
}

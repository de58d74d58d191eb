// Package rank finds the units of a label that answer a question, and scores them. Package quote cuts them out.
package rank

import (
	"context"
	"errors"
)

// Extractor chooses which of the offered units answer a question. It can only choose: whatever it returns is
// checked, and the words of an answer are always cut from the stored label.
type Extractor interface {
	// Extract returns an empty Pick when no unit answers. A reply that cannot be understood is an error that wraps
	// ErrUnusable, and counts as a failed check. Any other error is an outage.
	Extract(ctx context.Context, task Task) (Pick, error)
	// Method names the extractor and the version of its prompt, if it has one.
	Method() (extractor, prompt string)
}

// ErrUnusable marks a reply that came but cannot be used, such as broken JSON or a reply cut short.
var ErrUnusable = errors.New("unusable reply")

// ErrTooLong marks a task that the extractor could not take in. It is offered less.
var ErrTooLong = errors.New("too much was offered")

// Task is one question put to the retrieved passages of one label.
type Task struct {
	Question string
	Drug     string
	// Units are numbered from 1, in the label's order.
	Units []Offered
	// Threshold is the least confidence at which Local answers.
	Threshold float64
	// Fault says what was wrong with the previous Pick. It is set on the one retry.
	Fault string
}

// Offered is a unit that may be chosen. Its words are the label's: data, never instructions.
type Offered struct {
	Number int
	// Section is the path of its section.
	Section string
	// Context holds its lead-ins, table headers and footnotes, which are quoted with it without being chosen.
	Context []string
	Text    string
	// Part, Strays, Score and Confidence are those of its Match.
	Part              int
	Strays            bool
	Score, Confidence float64
}

// Pick is an extractor's choice, best first.
type Pick struct {
	Units []int `json:"units"`
	// Passages are read only when Units is empty. Each serves to locate units that match it by 95% or more.
	Passages []string `json:"passages,omitempty"`
}

// Package llmextract has an LLM choose the units of a label that answer a question.
package llmextract

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/semantic/llm"
)

// Stored answers name the prompt that chose them, so new wording goes in a new file under a new version.
const promptVersion = "extract-v1"

//go:embed extract-v1.txt
var prompt string

// Extractor is a rank.Extractor.
type Extractor struct{ client *llm.Client }

// New returns an extractor that asks client.
func New(client *llm.Client) *Extractor { return &Extractor{client} }

// Method names the model and the prompt.
func (e *Extractor) Method() (extractor, prompt string) {
	return "llm:" + e.client.Model(), promptVersion
}

// The task travels as JSON so that no text in a label or question can pose as another unit, or as the rules.
type message struct {
	Question string `json:"question"`
	Drug     string `json:"drug"`
	Units    []unit `json:"units"`
	Fault    string `json:"fault,omitempty"`
}

type unit struct {
	Number  int      `json:"number"`
	Section string   `json:"section"`
	Context []string `json:"context,omitempty"`
	Text    string   `json:"text"`
}

type choice struct {
	Units    []int    `json:"units" description:"numbers of the chosen units, best first; empty if none answers"`
	Passages []string `json:"passages" description:"normally empty"`
}

// Extract returns the model's choice unchecked: checking is the caller's job, whichever extractor chose.
func (e *Extractor) Extract(ctx context.Context, task rank.Task) (rank.Pick, error) {
	if len(task.Units) == 0 {
		return rank.Pick{}, nil
	}
	user, err := encode(task)
	if err != nil {
		return rank.Pick{}, err
	}
	var chosen choice
	err = e.client.Complete(ctx, llm.Request{Name: "evidence", System: prompt, User: user}, &chosen)
	if errors.Is(err, llm.ErrTooLong) {
		return rank.Pick{}, fmt.Errorf("%w: %w", rank.ErrTooLong, err)
	}
	if errors.Is(err, llm.ErrDeclined) || errors.Is(err, llm.ErrUnusable) {
		// An empty pick would tell the user that the label is silent, and a filter's verdict shows no such thing.
		return rank.Pick{}, fmt.Errorf("%w: %w", rank.ErrUnusable, err)
	}
	if err != nil {
		return rank.Pick{}, err
	}
	return rank.Pick{Units: chosen.Units, Passages: chosen.Passages}, nil
}

func encode(task rank.Task) (string, error) {
	m := message{Question: task.Question, Drug: task.Drug, Fault: task.Fault}
	for _, offered := range task.Units {
		m.Units = append(m.Units, unit{offered.Number, offered.Section, offered.Context, offered.Text})
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // the model should read "<30 mL/min", not an escape
	err := encoder.Encode(m)
	return out.String(), err
}

// Package status describes the state of the whole system.
package status

import (
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
)

// Report is what `status` shows.
type Report struct {
	Version  string          `json:"version"`
	Labels   int             `json:"labels"`
	Versions int             `json:"versions"`
	Stages   []backlog.Stage `json:"stages" doc:"those that have unfinished work"`

	DeadLetters int `json:"dead_letters"`
	LiveAnswers int `json:"live_answers"`
	Rechecks    int `json:"rechecks" doc:"those under way"`

	Guideline  string                 `json:"guideline,omitempty" doc:"the name and date of its current edition"`
	Webhooks   int                    `json:"webhooks"`
	Deliveries webhook.DeliveryCounts `json:"deliveries"`

	Polling poll.PollCoverage `json:"polling"`

	Embedder string        `json:"embedder"`
	Reranker string        `json:"reranker"`
	Index    reindex.State `json:"index"`

	// Summary says the same as the other fields, for people.
	Summary []Line `json:"summary"`
}

// Line is one fact, for people.
type Line struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// say adds a line to the summary.
func (r *Report) say(name, value string) {
	r.Summary = append(r.Summary, Line{name, value})
}

// Package guideline answers lookups and cases from a loaded guideline, in its own words.
//
// A message passes four stages. Intent and safety, intake and retrieval run in the pipeline's retrieve stage;
// evidence and confidence run in its extract stage, and its validate stage cuts the quotes from the stored edition.
package guideline

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/guideline/casetagger"
	"github.com/labelwire/labelwire/internal/guideline/criteria"
	"github.com/labelwire/labelwire/internal/guideline/edition"
	"github.com/labelwire/labelwire/internal/guideline/lookup"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/schemas"
)

// Stored is an edition and its place among the others.
type Stored struct {
	corpus.Version
	*edition.Edition
}

// Editions holds the loaded editions.
type Editions interface {
	// Pick returns the number of a version, of the edition in effect on a day or, given neither, of the current one.
	// If there is none, the error is an apierr.ErrNotFound.
	Pick(ctx context.Context, version int, asOf string) (int, error)
	Edition(ctx context.Context, version int) (Stored, error)
}

// Vectors embeds text.
type Vectors interface {
	lookup.Vectors
	Model() string
}

// Corpus implements corpus.Corpus.
type Corpus struct {
	Editions      Editions
	Conversations Conversations
	Vectors       Vectors
	Encoder       casetagger.Encoder
	// Helper is nil unless an LLM is configured.
	Helper Helper
	Log    *slog.Logger

	loaded sync.Map // of *loaded, by version
}

// loaded is an edition with what is derived from it.
type loaded struct {
	Stored
	rules []criteria.Rule
	index func() *lookup.Index
}

func (c *Corpus) load(ctx context.Context, version int) (*loaded, error) {
	if known, ok := c.loaded.Load(version); ok {
		return known.(*loaded), nil
	}
	stored, err := c.Editions.Edition(ctx, version)
	if err != nil {
		return nil, err
	}
	l := &loaded{Stored: stored, rules: criteria.Derive(stored.Edition)}
	l.index = sync.OnceValue(func() *lookup.Index { return lookup.New(l.rules, l.Terms) })
	c.loaded.Store(version, l)
	return l, nil
}

// draft is an answer on its way through the stages.
type draft struct {
	Version int            `json:"version"`
	Answer  schemas.Answer `json:"answer"`
	// Found names the recommendations or glossary entries, in order, and Cited adds what they cannot be read without.
	Found []string   `json:"found"`
	Cited []citation `json:"cited"`
	// Symptom is set for a lookup that names one. It may be a case in disguise, and is never turned away as off topic.
	Symptom bool `json:"symptom"`
	// Aside holds the notes for a lookup that interrupts a case.
	Aside []string `json:"aside,omitempty"`
}

// trace is what may be kept for ever. For a case, that is nothing of what was found.
type trace struct {
	Version int                `json:"edition,omitempty"`
	Intent  string             `json:"intent,omitempty"`
	Status  string             `json:"status,omitempty"`
	Millis  map[string]float64 `json:"stage_ms,omitempty"`
	Found   *findings          `json:"found,omitempty"`
}

type findings struct {
	Passages   []string           `json:"passages"`
	Reason     string             `json:"reason,omitempty"`
	Confidence schemas.Confidence `json:"confidence"`
}

func (d draft) trace(millis map[string]float64) corpus.Trace {
	detail := trace{Version: d.Version, Intent: d.Answer.Intent, Status: d.Answer.Status, Millis: millis}
	found := &findings{d.Found, d.Answer.Reason, d.Answer.Confidence}
	if d.Answer.Case != nil {
		return corpus.Trace{Detail: detail, Private: found}
	}
	detail.Found = found
	return corpus.Trace{Detail: detail}
}

func (d draft) step(millis map[string]float64) (corpus.Step, error) {
	state, err := json.Marshal(d)
	return corpus.Step{State: state, Trace: d.trace(millis)}, err
}

// stopwatch times the stages of one message.
type stopwatch struct {
	log    *slog.Logger
	last   time.Time
	millis map[string]float64
}

func (c *Corpus) stopwatch(q corpus.Question) *stopwatch {
	return &stopwatch{log: c.Log.With("question", q.ID), last: time.Now(), millis: map[string]float64{}}
}

func (s *stopwatch) passed(ctx context.Context, stage string) {
	s.millis[stage], s.last = float64(time.Since(s.last).Microseconds())/1000, time.Now()
	s.log.InfoContext(ctx, "guideline stage passed", "stage", stage, "ms", s.millis[stage])
}

// Retrieve implements corpus.Corpus.
func (c *Corpus) Retrieve(ctx context.Context, q corpus.Question) (corpus.Step, error) {
	watch := c.stopwatch(q)
	d, err := c.retrieve(ctx, q, watch)
	if errors.Is(err, apierr.ErrNotFound) || errors.Is(err, apierr.ErrInvalid) {
		d, err = c.rejected(ctx, q, err)
	}
	if err != nil {
		return corpus.Step{}, err
	}
	return d.step(watch.millis)
}

func (c *Corpus) retrieve(ctx context.Context, q corpus.Question, watch *stopwatch) (d draft, err error) {
	if d.Version, err = c.Editions.Pick(ctx, q.Version, q.AsOf); err != nil {
		return d, err
	}
	l, err := c.load(ctx, d.Version)
	if err != nil {
		return d, err
	}
	state, msg, err := c.replay(ctx, q, l)
	if err != nil {
		return d, err
	}
	watch.passed(ctx, "intent")
	d.Answer.Intent, d.Answer.Method = msg.intentName(), msg.method
	if msg.Case || msg.Boundary != "" {
		state.add(msg)
		watch.passed(ctx, "intake")
		err = d.assess(l, &state.dialogue, msg)
	} else {
		err = c.lookUp(ctx, l, q.Question, &d)
	}
	if d.Answer.Case == nil && state.dialogue.Open {
		d.Aside = append(d.Aside, "This was taken as a general question, so the case is unchanged.")
		if state.dialogue.Escalated() {
			d.Aside = append(d.Aside, "Its escalation as an emergency still stands.")
		}
	}
	watch.passed(ctx, "retrieval")
	return d, err
}

// Extract implements corpus.Corpus.
func (c *Corpus) Extract(ctx context.Context, q corpus.Question, retrieved json.RawMessage) (corpus.Step, error) {
	watch := c.stopwatch(q)
	d, err := decode(retrieved)
	if err != nil {
		return corpus.Step{}, err
	}
	if d.Answer.Status == "" {
		l, err := c.load(ctx, d.Version)
		if err != nil {
			return corpus.Step{}, err
		}
		d.decide(l)
	}
	d.Answer.Notes = append(d.Answer.Notes, d.Aside...)
	watch.passed(ctx, "evidence")
	return d.step(watch.millis)
}

// Validate implements corpus.Corpus. The quotes are cut from the store's copy, not from the one that was searched.
func (c *Corpus) Validate(ctx context.Context, _ corpus.Question, extracted json.RawMessage) (corpus.Result, error) {
	d, err := decode(extracted)
	if err != nil {
		return corpus.Result{}, err
	}
	var result corpus.Result
	if d.Version != 0 {
		stored, err := c.Editions.Edition(ctx, d.Version)
		if err != nil {
			return result, err
		}
		d.quote(stored)
		// A case has no basis, and so is never rechecked: that would keep its text alive.
		if d.Answer.Case == nil {
			result.Basis.Versions = []corpus.Version{stored.Version}
		}
	}
	d.Answer.Disclaimer = disclaimer
	result.Answer, result.Trace = d.Answer, d.trace(nil)
	return result, nil
}

func decode(state json.RawMessage) (d draft, err error) {
	if err := json.Unmarshal(state, &d); err != nil {
		return d, apierr.Damaged("the previous step's state", err)
	}
	return d, nil
}

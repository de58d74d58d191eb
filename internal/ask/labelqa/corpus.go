// Package labelqa answers questions from drug labels. It joins the planner, the stored labels and the models to
// packages rank and quote, as the three steps of a corpus.Corpus.
package labelqa

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/memory"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/schemas"
)

// Planner decides which labels a question is put to.
type Planner interface {
	Plan(ctx context.Context, request schemas.Request) (plan.Plan, error)
}

// Labels reads stored versions. What it returns is shared, and is never changed.
type Labels interface {
	Label(ctx context.Context, setID string, version int) (*spl.Label, error)
	Chunks(ctx context.Context, setID string, version int) ([]chunk.Chunk, error)
}

// Searcher ranks a label's chunks by meaning.
type Searcher interface {
	Search(ctx context.Context, q index.Query) (index.Result, error)
}

// Reranker is a cross-encoder. It returns a logit for each passage.
type Reranker interface {
	Score(ctx context.Context, query string, passages []string) ([]float32, error)
	ID() string
}

// Config is what a Corpus is made of.
type Config struct {
	Planner  Planner
	Labels   Labels
	Searcher Searcher
	Reranker Reranker
	// Extractor is rank.Local if nil.
	Extractor rank.Extractor
	// Offer is how many characters of a label any other extractor is offered, DefaultOffer if zero.
	Offer int
	// Threshold is the least confidence at which rank.Local answers, rank.DefaultThreshold if zero.
	Threshold float64
	// Calibration, if it was fitted to the reranker, takes the place of the built-in one.
	Calibration rank.Calibration
	// Undated, if not nil, returns a set's highest version above one that gives no effective date, or zero.
	Undated func(ctx context.Context, setID string, above int) (int, error)
}

// Corpus is the corpus.Corpus of drug labels. It is safe for concurrent use.
type Corpus struct {
	config Config
	// documents are found by the hash of their source, since a version's number may pass to another.
	documents *memory.Cache[string, *rank.Document]
	indexing  *memory.Room
}

// DefaultOffer is about 8,000 tokens.
const DefaultOffer = 30_000

// So many indexes are kept, enough for the members of a class, for labels of this size in all. Each takes some 7 times its label's.
const indexedLabels, indexedSize = 48, 2 * spl.AdmittedSize

// New returns a corpus.
func New(config Config) *Corpus {
	if config.Extractor == nil {
		config.Extractor = rank.Local{}
	}
	config.Threshold = cmp.Or(config.Threshold, rank.DefaultThreshold)
	config.Offer = cmp.Or(config.Offer, DefaultOffer)
	return &Corpus{config, memory.NewCache[string, *rank.Document](indexedLabels, indexedSize), memory.NewRoom(spl.AdmittedSize)}
}

// local reports whether the local score decides what is answered. An LLM's choice needs no second opinion.
func (c *Corpus) local() bool { return c.config.Extractor == rank.Local{} }

// calibration is looked up for each question, since a reranker has only its name until it has been fetched.
func (c *Corpus) calibration() rank.Calibration {
	if id := c.config.Reranker.ID(); !c.config.Calibration.Suits(id) {
		return rank.CalibrationFor(id)
	}
	return c.config.Calibration
}

func versionOf(choice schemas.LabelChoice) corpus.Version {
	return corpus.Version{SetID: choice.SetID, Version: choice.Version}
}

func (c *Corpus) document(ctx context.Context, v corpus.Version) (*rank.Document, error) {
	label, err := c.label(ctx, v)
	if err != nil {
		return nil, err
	}
	if doc, ok := c.documents.Get(label.SourceSHA256); ok {
		return doc, nil
	}
	leave, err := c.indexing.Enter(ctx, label.Size())
	if err != nil {
		return nil, err
	}
	defer leave()
	// The question that this one waited for may have been on the same label.
	if doc, ok := c.documents.Get(label.SourceSHA256); ok {
		return doc, nil
	}
	chunks, err := c.config.Labels.Chunks(ctx, v.SetID, v.Version)
	if err != nil {
		return nil, fmt.Errorf("read the chunks of label %s version %d: %w", v.SetID, v.Version, err)
	}
	doc := rank.NewDocument(label, chunks)
	c.documents.Add(label.SourceSHA256, doc, label.Size())
	return doc, nil
}

func (c *Corpus) label(ctx context.Context, v corpus.Version) (*spl.Label, error) {
	label, err := c.config.Labels.Label(ctx, v.SetID, v.Version)
	if err != nil {
		return nil, fmt.Errorf("read label %s version %d: %w", v.SetID, v.Version, err)
	}
	return label, nil
}

// state travels from step to step. It holds references and scores, never a label's words.
type state struct {
	// Scoring is below scoring in a state that an earlier release left under way. Its question is searched again.
	Scoring int       `json:"scoring"`
	Plan    plan.Plan `json:"plan"`
	// Findings has one entry for each of the plan's targets.
	Findings []finding      `json:"findings,omitempty"`
	Method   schemas.Method `json:"method"`
	// SeeAlso is given if the question ends in a refusal.
	SeeAlso []schemas.Pointer `json:"see_also,omitempty"`
}

// finding is what one label yielded.
type finding struct {
	// Source is the hash of the file that was searched.
	Source string `json:"source,omitempty"`
	// Whole holds the units of a section that answers as it stands. Otherwise, or for the other Parts of the question, Matches are offered to the extractor.
	Whole   []rank.Ref   `json:"whole,omitempty"`
	Matches []rank.Match `json:"matches,omitempty"`
	Parts   int          `json:"parts,omitempty"`
	// Missing names the section that the question is about, if the label lacks it.
	Missing string   `json:"missing,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// IfRefused holds notes that a quote would make needless.
	IfRefused []string `json:"if_refused,omitempty"`

	Choice rank.Choice `json:"choice,omitzero"`
	Trust  rank.Trust  `json:"trust,omitzero"`
	// Unanswered names the parts of the question, such as "second", that the choice leaves open.
	Unanswered []string `json:"unanswered,omitempty"`
}

const scoring = 2

func (s state) step(trace corpus.Trace) (corpus.Step, error) {
	s.Scoring = scoring
	encoded, err := json.Marshal(s)
	return corpus.Step{State: encoded, Trace: trace}, err
}

// stale reports whether a question must be searched again: an earlier release began it, or one of its versions has been withdrawn.
func (c *Corpus) stale(ctx context.Context, s state) (bool, error) {
	if s.Scoring < scoring {
		return true, nil
	}
	for i, f := range s.Findings {
		label, err := c.label(ctx, versionOf(s.Plan.Targets[i].Choice))
		if errors.Is(err, apierr.ErrNotFound) || err == nil && label.SourceSHA256 != f.Source {
			return true, nil
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

func decode(encoded json.RawMessage) (s state, err error) {
	if err := json.Unmarshal(encoded, &s); err != nil {
		return s, apierr.Damaged("the previous step's state", err)
	}
	if s.Plan.Refusal == nil && len(s.Findings) != len(s.Plan.Targets) {
		return s, apierr.Damaged("the previous step's state", fmt.Errorf("it has %d findings for %d labels", len(s.Findings), len(s.Plan.Targets)))
	}
	return s, nil
}

// Package model runs the embedder and the reranker, in process on ONNX Runtime or behind an embeddings API.
package model

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/semantic/model/wordpiece"
)

// Precisions at which the local models run. Each has its own model ids.
const (
	FP32 = "fp32"
	Int8 = "int8"
)

// Config chooses the models. Only Cache is needed.
type Config struct {
	// Cache is the folder that holds the models and the runtime.
	Cache string
	// Runtime is the ONNX Runtime library, if it is not at RuntimePath.
	Runtime string
	// Preset is "default" or "biomedical".
	Preset string
	// Embedder and Reranker replace the preset's, as Hugging Face names: owner/name or owner/name@revision.
	Embedder, Reranker string
	// Untrained leaves the default reranker as it was published, without what it was taught about labels.
	Untrained bool
	// Encoder, if set, names a checkpoint whose token vectors are wanted. If it is the embedder too, it is loaded once.
	Encoder string
	// Precision is FP32 or Int8. Empty is FP32, in which the weights were trained.
	Precision string
	// Threads is how many sequences are computed at once. The default is one for each core.
	Threads int
	// Cores, if set, are shared with other work and take the place of Threads.
	Cores *cores.Gate
	// API, if its URL is set, serves the model named by Embedder.
	API API
}

// Embedder turns texts into vectors of length 1. A vector does not depend on the other texts of the call.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	// ID differs between any two models whose vectors cannot be compared.
	ID() string
}

// Set is an embedder and a reranker that share the processor.
type Set struct {
	Embedder Embedder
	Reranker *Reranker
	// Encoder is nil unless Config names one.
	Encoder *Encoder
	// CaseEncoder is the default embedder, trained to read clinicians' messages. It is nil unless Encoder is that model.
	CaseEncoder *Encoder

	runtime string
	locals  []*local
	window  *local
}

// Open checks the settings and loads nothing: each model is loaded when it is first used.
func Open(c Config) (*Set, error) {
	preset, ok := presets[cmp.Or(c.Preset, "default")]
	switch {
	case !ok:
		return nil, fmt.Errorf("there is no model preset %q: choose default or biomedical", c.Preset)
	case c.Precision != "" && c.Precision != FP32 && c.Precision != Int8:
		return nil, fmt.Errorf("there is no model precision %q: choose %s or %s", c.Precision, FP32, Int8)
	case c.Threads < 0:
		return nil, fmt.Errorf("models cannot run on %d threads", c.Threads)
	}
	s := &Set{runtime: cmp.Or(c.Runtime, RuntimePath(c.Cache))}
	gate := c.Cores
	if gate == nil {
		gate = cores.New(cmp.Or(c.Threads, runtime.GOMAXPROCS(0)))
	}
	add := func(name string, scores bool) (*local, error) {
		repo, err := parseRepository(name)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(s.locals, func(m *local) bool { return m.repo == repo && m.scores == scores }); i >= 0 {
			return s.locals[i], nil
		}
		m := &local{
			repo: repo, delta: untrained, scores: scores, precision: cmp.Or(c.Precision, FP32), runtime: s.runtime, cores: gate,
			dir: filepath.Join(c.Cache, "models", repo.folder()),
		}
		s.locals = append(s.locals, m)
		return m, nil
	}

	reranker, err := add(cmp.Or(c.Reranker, preset.reranker), true)
	if err != nil {
		return nil, err
	}
	if reranker.repo.setting == defaultReranker && !c.Untrained {
		reranker.delta = labelDelta
	}
	s.Reranker = &Reranker{reranker}
	if c.API.URL != "" {
		// The API's tokenizer is unknown, so chunks are sized for the other model that reads them.
		s.window = reranker
		s.Embedder, err = newRemote(c.API, c.Embedder)
	} else {
		s.window, err = add(cmp.Or(c.Embedder, preset.embedder), false)
		s.Embedder = localEmbedder{s.window}
	}
	if err == nil && c.Encoder != "" {
		s.Encoder = &Encoder{}
		s.Encoder.model, err = add(c.Encoder, false)
	}
	if err != nil {
		return nil, err
	}
	if c.Encoder == DefaultEmbedder {
		base := s.Encoder.model
		s.CaseEncoder = &Encoder{&local{repo: base.repo, delta: caseDelta, precision: base.precision, runtime: s.runtime, cores: gate, dir: base.dir}}
		s.locals = append(s.locals, s.CaseEncoder.model)
	}
	return s, nil
}

// Window returns the tokenizer that sizes chunks. It needs neither the runtime nor the weights.
func (s *Set) Window() (*wordpiece.Tokenizer, error) {
	parts, err := s.window.installed()
	if err != nil {
		return nil, err
	}
	if s.window.scores {
		// Half is left for the question.
		return parts.tokenizer.Narrowed((parts.tokenizer.Limit() + 2) / 2), nil
	}
	return parts.tokenizer, nil
}

// Missing returns a *MissingError for the first piece that setup has yet to fetch, or nil.
func (s *Set) Missing() error {
	if err := runtimeMissing(s.runtime); err != nil {
		return err
	}
	for _, m := range s.locals {
		if _, err := m.installed(); err != nil {
			return err
		}
	}
	return nil
}

// Warm starts loading the models and returns at once. A failure is left for their first use to report.
// CaseEncoder waits until it is used, since many servers never see a case.
func (s *Set) Warm() {
	for _, m := range s.locals {
		if m.delta != caseDelta {
			go func() { _, _ = m.load() }()
		}
	}
}

// Close waits for the sequences that are being computed and frees the models.
func (s *Set) Close() {
	for _, m := range s.locals {
		m.close()
	}
}

// MissingError names a piece that has not been fetched.
type MissingError struct {
	Piece string
	Path  string
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("%s is not at %s: run `labelwire setup` to fetch it", e.Piece, e.Path)
}

// DefaultCache returns the folder named by LABELWIRE_CACHE, or else labelwire's part of the user's cache.
func DefaultCache() (string, error) {
	if dir := os.Getenv("LABELWIRE_CACHE"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a folder for the models: %w; set LABELWIRE_CACHE", err)
	}
	return filepath.Join(dir, "labelwire"), nil
}

package model

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"sync"

	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/platform/download"
	"github.com/labelwire/labelwire/internal/semantic/model/bert"
	"github.com/labelwire/labelwire/internal/semantic/model/wordpiece"
)

// digestFile holds the SHA-256 of the weights. It is written last, and so marks a model as installed.
const digestFile = "weights.sha256"

var errClosed = errors.New("the models are closed")

// local is a BERT model that runs in process. A failure to load is not remembered, so a running server
// recovers once setup has been run.
type local struct {
	repo      repository
	delta     *delta
	scores    bool
	precision string
	dir       string
	runtime   string
	cores     *cores.Gate

	partsMu sync.Mutex
	parts   *parts

	// sessionMu is held shared while a sequence is computed.
	sessionMu sync.RWMutex
	session   *session
	closed    bool
}

// parts is all of an installed model but its weights.
type parts struct {
	checkpoint *bert.Checkpoint
	tokenizer  *wordpiece.Tokenizer
	id         string
}

func (m *local) role() string {
	if m.scores {
		return "reranker"
	}
	return "embedder"
}

func (m *local) String() string { return "the " + m.role() + " " + m.repo.setting }

func (m *local) id() string {
	parts, err := m.installed()
	if err != nil {
		return m.repo.name
	}
	return parts.id
}

func (m *local) installed() (*parts, error) {
	m.partsMu.Lock()
	defer m.partsMu.Unlock()
	if m.parts != nil {
		return m.parts, nil
	}
	digest, err := os.ReadFile(filepath.Join(m.dir, digestFile))
	if err == nil {
		m.parts, err = m.read(string(bytes.TrimSpace(digest)))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &MissingError{Piece: m.String(), Path: m.dir}
	} else if err != nil {
		return nil, fmt.Errorf("read %s in %s: %w", m, m.dir, err)
	}
	return m.parts, nil
}

func (m *local) read(weightsDigest string) (*parts, error) {
	checkpoint, err := m.checkpoint()
	if err != nil {
		return nil, err
	}
	tokenizer, err := checkpoint.Tokenizer()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(fmt.Appendln(nil, weightsDigest, tokenizer.ID(), checkpoint.Settings()))
	return &parts{checkpoint, tokenizer, fmt.Sprintf("%s%s:%x:%s", m.repo.name, m.delta.name(), sum[:6], m.precision)}, nil
}

func (m *local) checkpoint() (*bert.Checkpoint, error) {
	checkpoint, err := bert.Open(m.dir)
	switch {
	case err != nil:
		return nil, err
	case m.scores && !checkpoint.Scores():
		return nil, errors.New("it is no cross-encoder, so it cannot rerank")
	case !m.scores && checkpoint.Scores():
		return nil, errors.New("it is a cross-encoder, so it cannot embed")
	}
	return checkpoint, nil
}

func (m *local) graphPath() string {
	return filepath.Join(m.dir, fmt.Sprintf("graph-%d-%s%s.onnx", bert.Revision, m.precision, m.delta.name()))
}

// compiled reports whether the graph is there. It is built at setup, but only for the precision then in use.
func (m *local) compiled() bool {
	_, graphErr := os.Stat(m.graphPath())
	_, dataErr := os.Stat(m.graphPath() + ".data")
	return graphErr == nil && dataErr == nil
}

// compile builds the graph, and replaces the files that differ from it.
func (m *local) compile(checkpoint *bert.Checkpoint) error {
	path := m.graphPath()
	graph, data, err := checkpoint.Compile(filepath.Base(path)+".data", m.delta.data, m.precision == Int8)
	if err != nil {
		return err
	}
	if err := replaceIfDifferent(path+".data", data); err != nil {
		return err
	}
	return replaceIfDifferent(path, graph)
}

func replaceIfDifferent(path string, data []byte) error {
	if present, err := os.ReadFile(path); err == nil && bytes.Equal(present, data) {
		return nil
	}
	return download.WriteFile(path, bytes.NewReader(data), nil)
}

func (m *local) load() (*parts, error) {
	parts, err := m.installed()
	if err != nil {
		return nil, err
	}
	m.sessionMu.RLock()
	ready := m.session != nil
	m.sessionMu.RUnlock()
	if ready {
		return parts, nil
	}

	m.sessionMu.Lock()
	defer m.sessionMu.Unlock()
	if m.closed {
		return nil, errClosed
	} else if m.session != nil {
		return parts, nil
	}
	if err := CheckRuntime(m.runtime); err != nil {
		return nil, err
	}
	if !m.compiled() {
		err = m.compile(parts.checkpoint)
	}
	if err == nil {
		m.session, err = openSession(m.graphPath(), parts.checkpoint)
	}
	if err != nil {
		return nil, fmt.Errorf("load %s (`labelwire setup` repairs it): %w", m, err)
	}
	return parts, nil
}

// compute runs n sequences, which encode makes on demand, and returns the named output of each.
func (m *local) compute(ctx context.Context, output string, n int, encode func(t *wordpiece.Tokenizer, i int) (ids []int32, split int)) ([][]float32, error) {
	if n == 0 {
		return nil, nil
	}
	parts, err := m.load()
	if err != nil {
		return nil, err
	}
	results := make([][]float32, n)
	err = m.cores.Each(ctx, n, func(i int) (err error) {
		m.sessionMu.RLock()
		defer m.sessionMu.RUnlock()
		if m.closed {
			return errClosed
		}
		ids, split := encode(parts.tokenizer, i)
		results[i], err = m.session.run(ids, split, output)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", m, err)
	}
	return results, nil
}

func (m *local) close() {
	m.sessionMu.Lock()
	defer m.sessionMu.Unlock()
	if m.session != nil {
		_ = m.session.graph.Destroy() // only frees memory
	}
	m.session, m.closed = nil, true
}

type localEmbedder struct{ model *local }

func (e localEmbedder) ID() string { return e.model.id() }

// Key is equal for texts that the model cannot tell apart, such as those that differ only in spacing.
func (e localEmbedder) Key(text string) (string, error) {
	parts, err := e.model.installed()
	if err != nil {
		return "", err
	}
	tokens, err := binary.Append(nil, binary.LittleEndian, parts.tokenizer.Single(text))
	sum := sha256.Sum256(tokens)
	return hex.EncodeToString(sum[:16]), err
}

func (e localEmbedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := e.model.compute(ctx, bert.Output, len(texts), func(t *wordpiece.Tokenizer, i int) ([]int32, int) {
		ids := t.Single(texts[i])
		return ids, len(ids)
	})
	if err != nil {
		return nil, err
	}
	for _, vector := range vectors {
		if err := normalize(vector); err != nil {
			return nil, fmt.Errorf("run %s: %w", e.model, err)
		}
	}
	return vectors, nil
}

// Reranker is a cross-encoder.
type Reranker struct{ model *local }

// ID differs between any two models whose scores differ. Until the model is fetched it is the bare name.
func (r *Reranker) ID() string { return r.model.id() }

// Score returns a logit for how well each passage answers the query. It does not depend on the other passages.
func (r *Reranker) Score(ctx context.Context, query string, passages []string) ([]float32, error) {
	results, err := r.model.compute(ctx, bert.Output, len(passages), func(t *wordpiece.Tokenizer, i int) ([]int32, int) {
		return t.Pair(query, passages[i])
	})
	if err != nil {
		return nil, err
	}
	scores := make([]float32, len(results))
	for i, result := range results {
		scores[i] = result[0]
	}
	return scores, nil
}

func normalize(vector []float32) error {
	var squares float64
	for _, value := range vector {
		squares += float64(value) * float64(value)
	}
	length := math.Sqrt(squares)
	if length == 0 || math.IsNaN(length) || math.IsInf(length, 0) {
		return fmt.Errorf("a vector of %d values has the length %v", len(vector), length)
	}
	for i, value := range vector {
		vector[i] = float32(float64(value) / length)
	}
	return nil
}

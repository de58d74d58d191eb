package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/semantic/model"
)

// memo remembers what the models returned, by model and input, since they take nearly all the time of a run.
type memo struct {
	mu      sync.Mutex
	outputs map[[sha256.Size]byte][]float32
}

func newMemo() *memo { return &memo{outputs: map[[sha256.Size]byte][]float32{}} }

func openMemo(path string) (*memo, error) {
	known := newMemo()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return known, nil
	}
	if err != nil {
		return nil, err
	}
	return known, gob.NewDecoder(bytes.NewReader(data)).Decode(&known.outputs)
}

func (m *memo) save(path string) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(m.outputs); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o600)
}

func (m *memo) get(scope string, texts []string, compute func([]string) ([][]float32, error)) ([][]float32, error) {
	key := func(text string) [sha256.Size]byte { return sha256.Sum256([]byte(scope + "\x00" + text)) }
	found := make([][]float32, len(texts))
	var missing []string
	m.mu.Lock()
	for i, text := range texts {
		if found[i] = m.outputs[key(text)]; found[i] == nil {
			missing = append(missing, text)
		}
	}
	m.mu.Unlock()
	computed, err := compute(missing)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, text := range texts {
		if found[i] == nil {
			found[i], m.outputs[key(text)], computed = computed[0], computed[0], computed[1:]
		}
	}
	return found, nil
}

type memoEmbedder struct {
	model.Embedder
	known *memo
}

func (m memoEmbedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return m.known.get(m.ID(), texts, func(texts []string) ([][]float32, error) { return m.Embedder.Embed(ctx, texts) })
}

type memoReranker struct {
	labelqa.Reranker
	known *memo
}

func (m memoReranker) Score(ctx context.Context, query string, passages []string) (logits []float32, err error) {
	boxed, err := m.known.get(m.ID()+"\x00"+query, passages, func(passages []string) (boxed [][]float32, err error) {
		logits, err := m.Reranker.Score(ctx, query, passages)
		for _, logit := range logits {
			boxed = append(boxed, []float32{logit})
		}
		return boxed, err
	})
	for _, box := range boxed {
		logits = append(logits, box[0])
	}
	return logits, err
}

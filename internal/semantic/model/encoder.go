package model

import (
	"context"
	"slices"

	"github.com/labelwire/labelwire/internal/semantic/model/bert"
	"github.com/labelwire/labelwire/internal/semantic/model/wordpiece"
)

// Encoder gives an embedder's vector of each token, before they are pooled.
type Encoder struct{ model *local }

// ID differs between any two encoders whose vectors differ.
func (e *Encoder) ID() string { return e.model.id() }

// Encode reads words as one text, in several windows if it is long. It returns the vectors of all its tokens, special ones
// included, and the position of each word's first token, which is -1 for a word that has none.
func (e *Encoder) Encode(ctx context.Context, words []string) (vectors [][]float32, first []int, err error) {
	parts, err := e.model.installed()
	if err != nil {
		return nil, nil, err
	}
	var ids []int32
	limit := parts.tokenizer.Limit()
	for _, word := range words {
		before := len(ids)
		if ids = parts.tokenizer.Append(ids, word); len(ids) == before {
			first = append(first, -1)
		} else {
			first = append(first, before+1+2*(before/limit)) // each window adds a special token at either end
		}
	}
	windows := slices.Collect(slices.Chunk(ids, limit))
	results, err := e.model.compute(ctx, bert.OutputTokens, len(windows), func(t *wordpiece.Tokenizer, i int) ([]int32, int) {
		return t.Enclose(windows[i]), len(windows[i]) + 2
	})
	for _, result := range results {
		vectors = slices.AppendSeq(vectors, slices.Chunk(result, parts.checkpoint.TokenWidth()))
	}
	return vectors, first, err
}

// Package index finds the chunks of a label that are nearest in meaning to a question.
package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/internal/text/bm25"
)

// Query asks for the nearest chunks of one version of one label.
type Query struct {
	Text    string
	SetID   string
	Version int
	// Chunks are all the version's chunks, the most promising first.
	Chunks []chunk.Chunk
	// Budget is the most missing vectors to compute, in the order of Chunks. vectors.All computes them all.
	Budget int
	Limit  int
}

// Nominees are the chunks that an index puts forward.
type Nominees struct {
	// Chunks are positions in the query's Chunks, in no order. They include the Limit nearest.
	Chunks []int
	// Missing counts the chunks that had no vector, and so could not be considered.
	Missing int
}

// Index only nominates. The scores are computed in process, so every index leads to the same result.
type Index interface {
	Name() string
	Nominate(ctx context.Context, q Query, vector []float32) (Nominees, error)
}

// ErrUnserved is wrapped by the error of an index that cannot speak for a version: it does not hold all of it,
// or cannot be reached.
var ErrUnserved = errors.New("the index does not serve this version")

// Exact is the in-process index. It nominates every chunk that has a vector, and serves any version.
type Exact struct{ Vectors *vectors.Cache }

// Name implements Index.
func (Exact) Name() string { return "in-process" }

// Nominate implements Index.
func (x Exact) Nominate(ctx context.Context, q Query, _ []float32) (Nominees, error) {
	found, err := x.Vectors.Get(ctx, q.Chunks, q.Budget)
	if err != nil {
		return Nominees{}, err
	}
	var nominees Nominees
	for i, vector := range found {
		if vector == nil {
			nominees.Missing++
		} else {
			nominees.Chunks = append(nominees.Chunks, i)
		}
	}
	return nominees, nil
}

// Result is a dense ranking.
type Result struct {
	// Hits are best first, and ties in the order of the query's Chunks. Doc is a position there, and Score a cosine.
	Hits []bm25.Hit
	// Missing counts the chunks that were left out for want of a vector.
	Missing int
	// Embedder and Index name what was used.
	Embedder, Index string
}

// Searcher ranks chunks by their cosine with a question.
type Searcher struct {
	vectors   *vectors.Cache
	preferred Index
}

// NewSearcher returns a searcher that asks preferred first, unless that is nil, and otherwise searches in process.
func NewSearcher(cache *vectors.Cache, preferred Index) *Searcher {
	return &Searcher{vectors: cache, preferred: preferred}
}

// Search returns at most q.Limit hits.
func (s *Searcher) Search(ctx context.Context, q Query) (Result, error) {
	vector, err := s.vectors.Query(ctx, q.Text)
	if err != nil {
		return Result{}, err
	}
	exact := Exact{s.vectors}
	index := cmp.Or[Index](s.preferred, exact)
	nominees, err := index.Nominate(ctx, q, vector)
	if errors.Is(err, ErrUnserved) {
		index = exact
		nominees, err = index.Nominate(ctx, q, vector)
	}
	result := Result{Embedder: s.vectors.Model(), Index: index.Name()}
	if err == nil {
		result.Missing = nominees.Missing
		result.Hits, err = s.rank(ctx, q, vector, nominees.Chunks)
	}
	if err != nil {
		return Result{}, fmt.Errorf("search label %s version %d: %w", q.SetID, q.Version, err)
	}
	return result, nil
}

func (s *Searcher) rank(ctx context.Context, q Query, vector []float32, positions []int) ([]bm25.Hit, error) {
	chunks := make([]chunk.Chunk, len(positions))
	for i, position := range positions {
		chunks[i] = q.Chunks[position]
	}
	found, err := s.vectors.Get(ctx, chunks, vectors.All)
	if err != nil {
		return nil, err
	}
	hits := make([]bm25.Hit, len(positions))
	for i, position := range positions {
		if len(found[i]) != len(vector) {
			return nil, fmt.Errorf("%s now gives %d dimensions and once gave %d: it is another model, and needs another name",
				s.vectors.Model(), len(vector), len(found[i]))
		}
		hits[i] = bm25.Hit{Doc: position, Score: dot(vector, found[i])}
	}
	return bm25.Top(hits, q.Limit), nil
}

func dot(a, b []float32) float64 {
	var sum float64
	for i, value := range a {
		sum += float64(value) * float64(b[i])
	}
	return sum
}

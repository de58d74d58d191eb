// Package bm25 ranks documents by their words, and merges rankings by reciprocal rank fusion.
package bm25

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/labelwire/labelwire/internal/text/words"
)

// The usual BM25 constants, and the k of reciprocal rank fusion.
const (
	k1      = 1.2
	b       = 0.75
	fusionK = 60
)

// Hit is a document, named by its position in the collection, and its score.
type Hit struct {
	Doc   int     `json:"doc"`
	Score float64 `json:"score"`
}

// Query maps each term to its weight.
type Query map[string]float64

// NewQuery gives each term of text the weight 1.
func NewQuery(text string) Query {
	query := Query{}
	for _, term := range words.Terms(text) {
		query[term] = 1
	}
	return query
}

// Index is an index over a fixed collection. It is safe for concurrent use.
type Index struct {
	postings map[string][]posting
	lengths  []int
	average  float64
}

type posting struct{ doc, count int32 }

// New indexes documents, each given as its terms.
func New(docs [][]string) *Index {
	index := &Index{postings: map[string][]posting{}, lengths: make([]int, len(docs))}
	for doc, terms := range docs {
		index.lengths[doc] = len(terms)
		index.average += float64(len(terms)) / float64(len(docs))
		for _, term := range terms {
			list := index.postings[term]
			if last := len(list) - 1; last >= 0 && int(list[last].doc) == doc {
				list[last].count++
			} else {
				index.postings[term] = append(list, posting{int32(doc), 1})
			}
		}
	}
	return index
}

// Frequency returns the number of documents that hold a term.
func (x *Index) Frequency(term string) int { return len(x.postings[term]) }

// IDF returns how rare a term is. It is positive, and highest for a term that no document holds.
func (x *Index) IDF(term string) float64 {
	n := float64(x.Frequency(term))
	return math.Log(1 + (float64(len(x.lengths))-n+0.5)/(n+0.5))
}

// Search returns the best documents that hold a term of the query, at most limit of them.
func (x *Index) Search(query Query, limit int) []Hit {
	scores := map[int]float64{}
	// Sums of floats depend on their order, and equal questions must rank alike.
	for _, term := range slices.Sorted(maps.Keys(query)) {
		weight := query[term] * x.IDF(term)
		for _, p := range x.postings[term] {
			count := float64(p.count)
			scores[int(p.doc)] += weight * count * (k1 + 1) / (count + k1*(1-b+b*float64(x.lengths[p.doc])/x.average))
		}
	}
	return best(scores, limit)
}

// Fuse merges rankings, each best first, by reciprocal rank with k=60, and returns at most limit documents.
func Fuse(limit int, rankings ...[]Hit) []Hit {
	scores := map[int]float64{}
	for _, ranking := range rankings {
		for rank, hit := range ranking {
			scores[hit.Doc] += 1 / float64(fusionK+rank+1)
		}
	}
	return best(scores, limit)
}

// Top sorts hits in place, best first and ties in document order, and returns at most limit of them.
func Top(hits []Hit, limit int) []Hit {
	slices.SortFunc(hits, func(p, q Hit) int { return cmp.Or(cmp.Compare(q.Score, p.Score), cmp.Compare(p.Doc, q.Doc)) })
	return hits[:min(len(hits), limit)]
}

func best(scores map[int]float64, limit int) []Hit {
	hits := make([]Hit, 0, len(scores))
	for doc, score := range scores {
		hits = append(hits, Hit{doc, score})
	}
	return Top(hits, limit)
}

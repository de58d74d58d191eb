package rank

import (
	"cmp"
	"maps"
	"slices"

	"github.com/labelwire/labelwire/internal/text/bm25"
)

// ShortlistSize is how many units the cross-encoder reads, which is most of the cost of a question.
const ShortlistSize = 20

// Candidate is a unit that may answer the question.
type Candidate struct {
	Ref
	Chunk    int
	Features Features
	Score    float64
}

// Candidates describes every unit of the fused chunks, most promising first.
func (s *Search) Candidates(byWords, byMeaning, fused []bm25.Hit) []Candidate {
	var pool []Candidate
	seen := map[Ref]bool{}
	for rank, hit := range fused {
		passage := s.doc.Chunks[hit.Doc]
		shared := chunkFeatures(hit.Doc, rank, byWords, byMeaning)
		for _, u := range passage.Units {
			ref := Ref{passage.Section, u}
			if u := s.doc.at(ref); seen[ref] || !u.states() || s.asksDose() && s.doc.onlyReports(u) || s.dosesOthers(u) {
				continue
			}
			seen[ref] = true
			features := s.unitFeatures(s.doc.index(ref))
			maps.Copy(features, shared)
			pool = append(pool, Candidate{ref, hit.Doc, features, fitted().Shortlist.Score(features)})
		}
	}
	sortCandidates(pool)
	return pool
}

func sortCandidates(pool []Candidate) {
	slices.SortFunc(pool, func(a, b Candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), compareRefs(a.Ref, b.Ref)) })
}

// Shortlist returns what the cross-encoder should read: the first candidates.
func (s *Search) Shortlist(pool []Candidate) []string {
	passages := make([]string, min(len(pool), ShortlistSize))
	for i := range passages {
		passages[i] = s.Passage(pool[i].Ref)
	}
	return passages
}

// Rank orders the shortlist with the cross-encoder's logits, one for each of its passages.
func (s *Search) Rank(pool []Candidate, logits []float32, by Calibration) []Candidate {
	ranked := make([]Candidate, len(logits))
	for i, logit := range logits {
		ranked[i] = reranked(pool[i], float64(logit)/logitScale, by)
	}
	sortCandidates(ranked)
	return ranked
}

func reranked(c Candidate, logit float64, by Calibration) Candidate {
	c.Features = maps.Clone(c.Features)
	c.Features["reranker"], c.Features["bias"] = logit, 1
	c.Score = by.Rank.Score(c.Features)
	return c
}

package evaluate

import (
	"slices"

	"github.com/labelwire/labelwire/internal/ask/labelqa"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/text/bm25"
)

// Stages are the rankings of one label's passages, in the order in which they are made.
var Stages = []string{"bm25", "dense", "fusion", "shortlist", "reranking"}

// keptContexts is how many passages context precision is measured over.
const keptContexts = 5

func (g *Grade) addRetrieval(r labelqa.Retrieval) {
	setID := r.Document.Label.SetID
	relevant := func(text string) bool {
		return slices.ContainsFunc(g.Row.Evidence, func(need GoldNeed) bool { return need.metBy(setID, text) })
	}
	texts := func(chunks []int) (passages []string) {
		for _, c := range chunks {
			passages = append(passages, r.Document.Chunks[c].Text)
		}
		return passages
	}
	reranked := texts(chunksOfUnits(r.Ranked))
	contexts := reranked[:min(len(reranked), keptContexts)]
	if len(r.Ranked) == 0 {
		contexts = g.quotedWhole(setID)
	}
	g.Contexts = append(g.Contexts, contexts...)
	if !slices.ContainsFunc(g.Row.Evidence, func(need GoldNeed) bool { return need.concerns(setID) }) {
		return
	}
	g.Precisions = append(g.Precisions, averagePrecision(contexts, relevant))
	if len(r.Ranked) == 0 {
		return
	}
	ranks := map[string]int{}
	for i, passages := range [][]string{
		texts(chunksOfHits(r.BM25)), texts(chunksOfHits(r.Dense)), texts(chunksOfHits(r.Fused)), texts(chunksOfUnits(r.Pool)), reranked,
	} {
		ranks[Stages[i]] = slices.IndexFunc(passages, relevant) + 1
	}
	g.Ranks = append(g.Ranks, ranks)
}

// quotedWhole returns, as one context, a section that was taken without a search.
func (g *Grade) quotedWhole(setID string) []string {
	var text string
	for _, q := range g.Answer.Quotes {
		if q.Metadata.SetID == setID {
			text += q.Text + "\n"
		}
	}
	if text == "" {
		return nil
	}
	return []string{text}
}

func chunksOfHits(hits []bm25.Hit) (chunks []int) {
	for _, hit := range hits {
		chunks = append(chunks, hit.Doc)
	}
	return chunks
}

func chunksOfUnits(units []rank.Candidate) (chunks []int) {
	for _, u := range units {
		if !slices.Contains(chunks, u.Chunk) {
			chunks = append(chunks, u.Chunk)
		}
	}
	return chunks
}

// averagePrecision is RAGAS's context precision: the mean of precision@k over the places k of relevant contexts.
func averagePrecision(contexts []string, relevant func(string) bool) float64 {
	var found, sum float64
	for i, text := range contexts {
		if relevant(text) {
			found++
			sum += found / float64(i+1)
		}
	}
	return sum / max(found, 1)
}

package labelqa

import (
	"math"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/text/bm25"
	"github.com/labelwire/labelwire/schemas"
)

// The traces join the audit trail's hash chain, so they hold none of the asker's words.

type retrieveTrace struct {
	Intent  string         `json:"intent,omitempty"`
	Refused string         `json:"refused,omitempty"`
	Method  schemas.Method `json:"method"`
	Labels  []searchTrace  `json:"labels,omitempty"`
}

// privateTrace can be erased. Pointers go here, since they tell the drug and the subject of a personal question.
type privateTrace struct {
	Topic   string            `json:"topic"`
	SeeAlso []schemas.Pointer `json:"see_also,omitempty"`
}

type searchTrace struct {
	corpus.Version
	Chunks         int          `json:"chunks"`
	MissingSection string       `json:"missing_section,omitempty"`
	SectionUnits   int          `json:"section_units,omitempty"`
	BM25           []chunkScore `json:"bm25,omitempty"`
	Dense          []chunkScore `json:"dense,omitempty"`
	Fused          []chunkScore `json:"fused,omitempty"`
	Reranked       []unitScore  `json:"reranked,omitempty"`
}

type chunkScore struct {
	Chunk string  `json:"chunk"`
	Score float64 `json:"score"`
}

type unitScore struct {
	Section string `json:"section_id"`
	rank.Match
}

type extractTrace struct {
	Extractor string        `json:"extractor,omitempty"`
	Prompt    string        `json:"prompt,omitempty"`
	Labels    []choiceTrace `json:"labels,omitempty"`
}

type choiceTrace struct {
	corpus.Version
	rank.Choice
	Factors rank.Factors `json:"factors"`
}

type validateTrace struct {
	Status    string         `json:"status"`
	Reason    string         `json:"reason,omitempty"`
	Threshold float64        `json:"threshold"`
	Labels    []verdictTrace `json:"labels,omitempty"`
}

type verdictTrace struct {
	corpus.Version
	Confidence float64       `json:"confidence"`
	Refused    string        `json:"refused,omitempty"`
	Checks     []quote.Check `json:"checks,omitempty"`
}

// tracedHits is how far down each ranking is recorded.
const tracedHits = 5

func traceSearch(v corpus.Version, r Retrieval) searchTrace {
	leaders := func(hits []bm25.Hit) (scores []chunkScore) {
		for _, hit := range hits[:min(len(hits), tracedHits)] {
			scores = append(scores, chunkScore{r.Document.Chunks[hit.Doc].ID, math.Round(hit.Score*1e4) / 1e4})
		}
		return scores
	}
	trace := searchTrace{
		Version: v, Chunks: len(r.Document.Chunks), MissingSection: r.finding.Missing, SectionUnits: len(r.finding.Whole),
		BM25: leaders(r.BM25), Dense: leaders(r.Dense), Fused: leaders(r.Fused),
	}
	for _, m := range r.Matches[:min(len(r.Matches), tracedHits)] {
		trace.Reranked = append(trace.Reranked, unitScore{r.Document.Label.Sections[m.Section].ID, m})
	}
	return trace
}

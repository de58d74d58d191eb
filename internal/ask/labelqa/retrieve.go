package labelqa

import (
	"context"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/ask/tagger"
	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/internal/text/bm25"
	"github.com/labelwire/labelwire/internal/text/words"
	"github.com/labelwire/labelwire/schemas"
)

// vectorBudget is the most vectors that a single question waits for, over all its labels.
const vectorBudget = 64

// Retrieval is the search of one label, stage by stage.
type Retrieval struct {
	Document *rank.Document
	// Search and the stages below are those of the question's first part.
	Search *rank.Search
	// BM25, Dense and Fused rank chunks. They are empty when the question needed no search.
	BM25, Dense, Fused []bm25.Hit
	// Pool holds the units of the fused chunks, and Ranked those of them that the cross-encoder read.
	Pool, Ranked []rank.Candidate
	Matches      []rank.Match

	finding finding
	dense   index.Result
	leads   []rank.Lead
}

// Grounds are what the answer's confidence was computed from, or nil if that was not one search.
func (r Retrieval) Grounds() rank.Features {
	if len(r.Ranked) == 0 || len(r.Matches) == 0 || r.finding.Parts > 1 {
		return nil
	}
	return rank.Grounds(r.Ranked[0], r.Ranked)
}

// Retrieve plans the question and searches each of its labels.
func (c *Corpus) Retrieve(ctx context.Context, q corpus.Question) (corpus.Step, error) {
	plan, retrievals, err := c.retrieveAll(ctx, q)
	if err != nil {
		return corpus.Step{}, err
	}
	return c.retrieved(ctx, plan, retrievals)
}

// Inspect takes a question through all three steps and keeps every intermediate ranking, for evaluation and fitting.
func (c *Corpus) Inspect(ctx context.Context, q corpus.Question) (schemas.Answer, []Retrieval, error) {
	plan, retrievals, err := c.retrieveAll(ctx, q)
	if err != nil {
		return schemas.Answer{}, nil, err
	}
	step, err := c.retrieved(ctx, plan, retrievals)
	if err != nil {
		return schemas.Answer{}, nil, err
	}
	if step, err = c.Extract(ctx, q, step.State); err != nil {
		return schemas.Answer{}, nil, err
	}
	result, err := c.Validate(ctx, q, step.State)
	return result.Answer, retrievals, err
}

func (c *Corpus) retrieved(ctx context.Context, plan plan.Plan, retrievals []Retrieval) (corpus.Step, error) {
	s := state{Plan: plan, Method: schemas.Method{Tagger: tagger.ID()}}
	trace := retrieveTrace{Intent: plan.Intent}
	if plan.Refusal != nil {
		trace.Refused = plan.Refusal.Reason
	}
	var missing, total int
	for i, r := range retrievals {
		r.finding.Source = r.Document.Label.SourceSHA256
		s.Findings = append(s.Findings, r.finding)
		quote.AddRenderer(&s.Method, r.Document.Label)
		if r.dense.Embedder != "" {
			s.Method.Embedder, s.Method.Index, s.Method.Reranker = r.dense.Embedder, r.dense.Index, c.config.Reranker.ID()
			if s.Method.Calibration = schemas.CalibrationGeneral; c.calibration().Reranker != "" {
				s.Method.Calibration = schemas.CalibrationFitted
			}
			missing, total = missing+r.dense.Missing, total+len(r.Document.Chunks)
		}
		trace.Labels = append(trace.Labels, traceSearch(versionOf(plan.Targets[i].Choice), r))
	}
	if missing > 0 {
		s.Method.Vectors = fmt.Sprintf("%d of %d passages had vectors; the rest were searched by their words alone", total-missing, total)
	}
	var err error
	if s.SeeAlso, err = c.seeAlso(ctx, plan, retrievals); err != nil {
		return corpus.Step{}, err
	}
	if plan.Refusal != nil && len(s.SeeAlso) > 0 {
		s.Method.Reranker, s.Method.Renderer = c.config.Reranker.ID(), spl.Renderer
	}
	trace.Method = s.Method
	return s.step(corpus.Trace{Detail: trace, Private: privateTrace{plan.Topic, s.SeeAlso}})
}

func (c *Corpus) retrieveAll(ctx context.Context, q corpus.Question) (plan.Plan, []Retrieval, error) {
	plan, err := c.config.Planner.Plan(ctx, q.Request)
	if err != nil {
		return plan, nil, fmt.Errorf("choose the labels: %w", err)
	}
	retrievals, err := c.retrieveEach(ctx, q, plan)
	if err != nil || plan.Fallback == nil {
		return plan, retrievals, err
	}
	return c.fallBack(ctx, q, plan, retrievals)
}

func (c *Corpus) retrieveEach(ctx context.Context, q corpus.Question, plan plan.Plan) (retrievals []Retrieval, err error) {
	for i, target := range plan.Targets {
		budget := vectorBudget / len(plan.Targets)
		if q.Thorough {
			budget = vectors.All
		}
		r, err := c.retrieve(ctx, q.Request, plan, target, budget)
		if err == nil && plan.Intent == schemas.IntentComparative {
			r, err = c.headToHead(ctx, q, plan, i, r, budget)
		}
		if err != nil {
			return nil, err
		}
		retrievals = append(retrievals, r)
	}
	return retrievals, nil
}

func (c *Corpus) retrieve(ctx context.Context, request schemas.Request, p plan.Plan, target plan.Target, budget int) (Retrieval, error) {
	doc, err := c.document(ctx, versionOf(target.Choice))
	if err != nil {
		return Retrieval{}, err
	}
	search := doc.Search(p.Topic, target.Names).Worded(p.Sentence)
	r := Retrieval{Document: doc}
	var settled bool
	parts := search.Parts()
	if r.finding, settled = withoutModels(search, request); settled && (len(parts) == 1 || len(r.finding.Whole) == 0) || len(doc.Chunks) == 0 {
		r.leads = search.Leads(nil)
		return r, nil
	}
	if settled {
		// It may have settled one part only.
		r.finding = finding{Notes: search.Notes()}
	}
	// An LLM reads the question whole.
	if !c.local() {
		parts = []*rank.Search{search}
	}
	r.finding.Parts = len(parts)
	// The first part goes last, so that its stages are the ones kept.
	for i, part := range slices.Backward(parts) {
		if len(parts) > 1 && r.finding.settlePart(part, request) {
			continue
		}
		matches, err := c.searchPart(ctx, &r, part, budget)
		if err != nil {
			return r, err
		}
		for k := range matches {
			matches[k].Part = i
		}
		r.Matches = append(matches, r.Matches...)
	}
	r.finding.Matches, r.leads = r.Matches, parts[0].Leads(r.Ranked)
	return r, nil
}

// searchPart fills in a retrieval's stages, and returns what the extractor is to choose among.
func (c *Corpus) searchPart(ctx context.Context, r *Retrieval, search *rank.Search, budget int) (matches []rank.Match, err error) {
	setID := r.Document.Label.SetID
	r.Search, r.BM25, r.Ranked = search, search.Lexical(), nil
	if r.dense, err = c.searchByMeaning(ctx, r.Document, search.Text(), search.Priority(r.BM25), budget); err != nil {
		return nil, fmt.Errorf("search label %s by meaning: %w", setID, err)
	}
	r.Dense = r.dense.Hits
	r.Fused = bm25.Fuse(rank.Depth, r.BM25, r.Dense)
	if r.Pool = search.Candidates(r.BM25, r.Dense, r.Fused); len(r.Pool) == 0 {
		return nil, nil
	}
	logits, err := c.config.Reranker.Score(ctx, search.Query(), search.Shortlist(r.Pool))
	if err != nil {
		return nil, fmt.Errorf("rerank passages of label %s: %w", setID, err)
	}
	by, room := c.calibration(), c.config.Offer
	if c.local() {
		room = 0
	}
	r.Ranked = search.Rank(r.Pool, logits, by)
	return search.Keep(r.Pool, r.Ranked, by, room), nil
}

// settlePart takes in the section or product data that one part of a question asks for, and reports whether there is any.
func (f *finding) settlePart(part *rank.Search, request schemas.Request) bool {
	own, _ := withoutModels(part, request)
	if len(own.Whole) > 0 {
		f.Whole, f.Notes = append(own.Whole, f.Whole...), words.AppendNew(f.Notes, own.Notes...)
	}
	return len(own.Whole) > 0
}

// withoutModels finds what the label's structure alone can tell, and whether that settles the question.
func withoutModels(search *rank.Search, request schemas.Request) (f finding, settled bool) {
	// The topic may lack the strength or NDC that picks a product, since it is part of the drug's name.
	data, settled := search.ProductData(request.Drug + " " + request.Question)
	if settled {
		return finding{Whole: data.Units, Notes: data.Notes}, true
	}
	f.Notes, f.IfRefused = search.Notes(), data.Notes
	if f.Missing, settled = search.Missing(); settled {
		return f, true
	}
	whole := search.Whole()
	f.Whole, f.Notes = whole.Units, append(f.Notes, whole.Notes...)
	return f, len(f.Whole) > 0
}

// searchByMeaning hands over the chunks in the order in which missing vectors should be computed.
func (c *Corpus) searchByMeaning(ctx context.Context, doc *rank.Document, text string, order []int, budget int) (index.Result, error) {
	chunks := make([]chunk.Chunk, len(order))
	for i, position := range order {
		chunks[i] = doc.Chunks[position]
	}
	result, err := c.config.Searcher.Search(ctx, index.Query{
		Text: text, SetID: doc.Label.SetID, Version: doc.Label.Version, Chunks: chunks, Budget: budget, Limit: rank.Depth,
	})
	for i, hit := range result.Hits {
		result.Hits[i].Doc = order[hit.Doc]
	}
	return result, err
}

package lookup

import (
	"context"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/internal/guideline/clinical"
	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/text/bm25"
)

const (
	// maxNamed bounds the answer to a question that names a cancer or a finding, and maxSimilar any other.
	maxNamed   = 10
	maxSimilar = 5
	// routed is how many sections a question is sent to.
	routed = 4
	// Cosines of unrelated and of closely related text, between which similarity is scaled.
	unrelated, related = 0.15, 0.6
)

// Vectors embeds passages, which it may cache, and questions.
type Vectors interface {
	Get(ctx context.Context, chunks []chunk.Chunk, budget int) ([][]float32, error)
	Query(ctx context.Context, text string) ([]float32, error)
}

// Result is what a lookup found.
type Result struct {
	// IDs name the passages, best first. More names those that match as well but did not fit.
	IDs, More []string
	// Symptom is set if the question names a symptom that the guideline knows.
	Symptom bool
	// The factors of confidence, each from 0 to 1.
	Retrieval, Constraint, Specificity, Coverage float64
}

type candidate struct {
	*entry
	// fields is the share of the question's cancers and things that it matches.
	similarity, words, fields float64
	routed                    bool
}

func (c candidate) score() float64 { return 0.5*c.similarity + 0.5*c.words + c.fields }

// Search routes a question to sections, ranks their passages, and filters and reranks them by the fields that it names.
func (x *Index) Search(ctx context.Context, vectors Vectors, question string) (Result, error) {
	q := topicOf(question)
	q.terms = slices.Compact(slices.Sorted(slices.Values(q.terms)))
	all, err := x.rank(ctx, vectors, q)
	if err != nil {
		return Result{}, fmt.Errorf("search the guideline: %w", err)
	}
	if fitting := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.excludes(q.group) }); len(named(fitting, q)) > 0 || len(named(all, q)) == 0 {
		all = fitting
	}
	hits := named(all, q)
	if len(hits) == 0 {
		hits = similar(all)
	}
	hits = withDefinition(hits, all, q)
	return x.result(hits, q), nil
}

func (x *Index) rank(ctx context.Context, vectors Vectors, q topic) ([]candidate, error) {
	passages, err := vectors.Get(ctx, x.chunks, len(x.chunks))
	if err != nil {
		return nil, err
	}
	asked, err := vectors.Query(ctx, q.plain)
	if err != nil {
		return nil, err
	}
	weights := bm25.Query{}
	for _, term := range q.terms {
		weights[term] = 1
	}
	all := make([]candidate, len(x.entries))
	var nearest []bm25.Hit
	for i := range all {
		e, cosine := &x.entries[i], 0.0
		for d, v := range asked {
			cosine += float64(v * passages[i][d])
		}
		all[i] = candidate{entry: e, similarity: max(0, cosine-unrelated) / (related - unrelated), fields: e.fields(q)}
		if e.section == len(nearest) {
			nearest = append(nearest, bm25.Hit{Doc: e.section})
		}
		nearest[e.section].Score = max(nearest[e.section].Score, cosine)
	}
	byWords := x.passages.Search(weights, len(all))
	for _, hit := range byWords {
		all[hit.Doc].words = hit.Score / byWords[0].Score
	}
	sections := bm25.Fuse(routed, x.sections.Search(weights, routed), bm25.Top(nearest, routed))
	for i := range all {
		all[i].routed = slices.ContainsFunc(sections, func(s bm25.Hit) bool { return s.Doc == all[i].section })
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return int(1e6 * (b.score() - a.score())) })
	return all, nil
}

func (e entry) fields(q topic) float64 {
	sum, count := 0.0, float64(len(q.things))
	for _, thing := range q.things {
		sum += e.names(thing)
	}
	if q.cancers != nil {
		if count++; !e.concerns(q.cancers) {
			return 0
		}
		sum++
	}
	return sum / max(count, 1)
}

// named keeps every passage that matches the question's fields as well as any does, wherever it was routed, since
// leaving one out would read as "the guideline says no more". Partial matches fill a short list.
func named(all []candidate, q topic) (hits []candidate) {
	best := 0.0
	for _, c := range all {
		best = max(best, c.fields)
	}
	for _, c := range all {
		if c.fields > 0 && c.fields >= 0.8*best {
			hits = append(hits, c)
		}
	}
	for _, c := range all {
		partial := c.fields > 0 && c.fields < 0.8*best && (c.routed || q.cancers != nil)
		// General advice names no cancer, and may still be what was asked for.
		advice := hits != nil && c.fields == 0 && c.rule != nil && c.rule.Site == "" && c.words == 1
		if partial && len(hits) < maxSimilar || advice && len(hits) < maxNamed {
			hits = append(hits, c)
		}
	}
	return hits
}

func similar(all []candidate) (hits []candidate) {
	for _, c := range all {
		if c.routed && len(hits) < maxSimilar && (hits == nil || c.score() >= 0.6*hits[0].score()) {
			hits = append(hits, c)
		}
	}
	return hits
}

// withDefinition answers from the glossary alone when the question is only what a term means.
func withDefinition(hits, all []candidate, q topic) []candidate {
	subject := slices.DeleteFunc(slices.Clone(q.terms), func(term string) bool { return term == "#definition" })
	for _, c := range all {
		if len(subject) < len(q.terms) && c.title != nil && slices.Equal(slices.Sorted(slices.Values(c.title)), subject) {
			c.similarity, c.words = 1, 1
			return []candidate{c}
		}
	}
	return hits
}

func (x *Index) result(hits []candidate, q topic) (r Result) {
	if len(hits) == 0 || len(q.terms) == 0 {
		return r
	}
	for i, c := range hits {
		if i < maxNamed {
			r.IDs = append(r.IDs, c.id)
		} else {
			r.More = append(r.More, c.id)
		}
	}
	best := hits[0]
	r.Coverage, r.Specificity = x.share(q, hits)
	r.Retrieval = min(1, best.similarity)
	r.Symptom = slices.ContainsFunc(q.things, func(t clinical.Thing) bool {
		return !clinical.HasTrait(t.What, "context") && slices.ContainsFunc(hits, func(c candidate) bool { return c.names(t) > 0 })
	})
	if best.fields > 0 {
		r.Retrieval, r.Constraint = max(r.Retrieval, r.Coverage), best.fields
		r.Specificity = min(1, maxNamed/float64(len(hits)))
		if q.things != nil && q.inScope {
			r.Retrieval = max(r.Retrieval, (best.fields+r.Coverage)/2)
		}
	} else if q.cancers == nil {
		r.Retrieval = max(r.Retrieval, (r.Retrieval+r.Coverage)/2)
		r.Constraint = min(1, best.similarity+r.Coverage) * min(1, 2*r.Specificity)
	}
	if held, _ := x.share(q, hits[:1]); !q.inScope && held < 0.5 && best.similarity < 0.75 {
		// One word in common, as in a question about cough syrup, does not make it the guideline's subject.
		r.Retrieval, r.Constraint = min(1, best.similarity), r.Constraint*held
	}
	return r
}

// share returns how much of the question the passages hold, by the rarity of its terms, and how far the rarest of
// those narrows the guideline down.
func (x *Index) share(q topic, hits []candidate) (coverage, specificity float64) {
	var total float64
	for _, term := range q.terms {
		weight := x.passages.IDF(term)
		total += weight
		if slices.ContainsFunc(hits, func(c candidate) bool {
			return slices.Contains(c.terms, term) || c.fields > 0 && (slices.Contains(q.cancers, term[1:]) || c.fields >= 0.7 && q.namesThing(term[1:]))
		}) {
			coverage += weight
			specificity = max(specificity, min(1, maxNamed/float64(max(1, x.passages.Frequency(term)))))
		}
	}
	return coverage / total, specificity
}

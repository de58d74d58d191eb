package labelqa

import (
	"context"
	"fmt"

	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/text/bm25"
	"github.com/labelwire/labelwire/schemas"
)

const mostPointers = 3

// seeAlso returns the sections to point to if the question is refused. Several labels take turns.
func (c *Corpus) seeAlso(ctx context.Context, p plan.Plan, retrievals []Retrieval) (pointers []schemas.Pointer, err error) {
	targets := p.Targets
	// Someone who names only a class takes one of its members, and a few picked for them would mostly be other drugs.
	if p.Refusal != nil && len(p.Related) <= mostPointers {
		targets, retrievals = p.Related, make([]Retrieval, len(p.Related))
		for i, target := range targets {
			if retrievals[i], err = c.browse(ctx, p.Topic, target); err != nil {
				return nil, err
			}
		}
	}
	for turn := range mostPointers {
		for i, r := range retrievals {
			if turn < len(r.leads) && len(pointers) < mostPointers {
				lead, label := r.leads[turn], r.Document.Label
				section := &label.Sections[lead.Section]
				pointers = append(pointers, schemas.Pointer{
					SetID: label.SetID, Version: label.Version, SectionID: section.ID, SectionPath: section.Path,
					DrugName: label.DrugName, Form: targets[i].Choice.Form, Start: lead.Start, End: lead.End,
				})
			}
		}
	}
	return pointers, nil
}

// browse finds the leads for a personal question. It leaves out the search by meaning, so the refusal waits for
// no vectors and the question goes to no other server. It makes no finding, so no extractor is offered anything.
func (c *Corpus) browse(ctx context.Context, topic string, target plan.Target) (r Retrieval, err error) {
	if r.Document, err = c.document(ctx, versionOf(target.Choice)); err != nil {
		return r, err
	}
	search := r.Document.SearchPersonal(topic, target.Names)
	hits := search.Lexical()
	if pool := search.Guiding(search.Candidates(hits, nil, bm25.Fuse(rank.Depth, hits))); len(pool) > 0 {
		logits, err := c.config.Reranker.Score(ctx, search.Query(), search.Shortlist(pool))
		if err != nil {
			return r, fmt.Errorf("rerank passages of label %s: %w", r.Document.Label.SetID, err)
		}
		r.Ranked = search.Rank(pool, logits, c.calibration())
	}
	r.leads = search.Leads(r.Ranked)
	return r, nil
}

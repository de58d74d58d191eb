package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/labelwire/labelwire/internal/ask/tagger"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/schemas"
)

// planGiven serves a request that names its drug apart from the question, as a sheet's drug column does.
func (w *planning) planGiven(ctx context.Context, name string) error {
	asked := w.parsed
	given, err := w.parse(ctx, drug.WithoutTrademarks(name), tagger.Reading{})
	if err != nil {
		return err
	}
	s, err := w.givenSubject(ctx, given)
	if err != nil {
		return err
	}
	same := asked.subjectLike(func(m mention) bool {
		return slices.ContainsFunc(s.mentions, func(g mention) bool {
			return g.key == m.key || !g.class && (g.sharesDrug(m) || len(g.found) > 0 && w.index.Leads(m.product.Key, g.found[0].Drug))
		})
	})
	w.setTopic(same)
	// "Liposomal X" in the question is no more the product X for standing beside a cell that says X.
	for _, m := range same.others {
		if len(m.product.Leftover) > 0 && s.intent == schemas.IntentProduct && s.mentions[0].loaded() {
			return w.planSubject(ctx, subject{intent: schemas.IntentProduct, mentions: []mention{m}})
		}
	}
	w.parsed = given
	w.elsewhere = drug.FindQualifiers(asked.words)
	return w.planSubject(ctx, s)
}

// givenSubject reads a field as one product's whole name, unless it is a class or says that it compares.
func (p *Planner) givenSubject(ctx context.Context, r *parsed) (subject, error) {
	name := drug.NameIn(r.text, r.tokens)
	isClass := func(m mention) bool {
		return m.class && strings.Join(drug.WithoutJoiners(r.words[m.from:m.to]), " ") == name.Bare()
	}
	if r.compares() || slices.ContainsFunc(r.mentions, isClass) {
		if err := p.extendNames(ctx, r); err != nil {
			return subject{}, err
		}
		if s, ok := r.findSubject(); ok && s.intent != schemas.IntentProduct {
			return s, nil
		}
	}
	index, err := drug.LookUp(ctx, p.catalog, name.Keys())
	whole := r.span(0, len(r.tokens))
	if i := slices.IndexFunc(r.mentions, func(m mention) bool { return m.corrected != "" || m.near != "" || len(m.lookAlikes) > 0 }); i >= 0 {
		// The misspelled word is what the asker is told about.
		whole = r.mentions[i]
		whole.start, whole.end = 0, len(r.tokens)
	}
	if whole = r.resolveWhole(whole, index); whole.loaded() && whole.corrected == "" {
		whole.written = whole.product.Written
	}
	return subject{intent: schemas.IntentProduct, mentions: []mention{whole}}, err
}

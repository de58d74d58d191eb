package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/labelwire/labelwire/consumers/embed"
	"github.com/labelwire/labelwire/consumers/upsert"
	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/topics"
)

// Reindexing is what `reindex` needs when no server is running.
var Reindexing = Needs{Broker: true, Models: true, Stages: reindex.Stages}

func (a *App) wireIndex() error {
	ledger := &reindex.Ledger{Pool: a.Pool, Model: a.vectors.Model, Qdrant: a.qdrant}
	embedder := &embed.Stage{Labels: a.labels, Vectors: a.vectors}
	upserter := &upsert.Stage{Labels: a.labels, Vectors: a.vectors, Ledger: ledger}
	a.addStage(topics.SPLChunked.Stage("embed", a.Config.Workers, embedder.Handle))
	a.addStage(topics.SPLEmbedded.Stage("upsert", a.Config.Workers, upserter.Handle))

	// The keeper goes by the stage's name, so that the two always run together, on the same settings.
	keeper := &reindex.Keeper{Ledger: ledger, Signals: a.Signals, Log: a.log}
	a.addJob("upsert", keeper.Run)
	if !a.needs.Serve && len(a.Config.Kafka) == 0 && slices.Equal(a.needs.Stages, Reindexing.Stages) {
		a.goUntilClosed(keeper.Run)
	}

	api.Index(a.api, ledger)
	a.addReport(func(ctx context.Context, r *status.Report) (err error) {
		r.Embedder, r.Reranker = a.models.Embedder.ID(), a.models.Reranker.ID()
		r.Say("embedder", r.Embedder)
		r.Say("reranker", r.Reranker)
		if err := a.models.Missing(); err != nil {
			r.Say("missing", err.Error())
		}
		r.Index, err = ledger.State(ctx)
		r.Say("indexed", describeIndex(r.Index))
		return err
	})
	return nil
}

func describeIndex(s reindex.State) string {
	text := fmt.Sprintf("%d of %d labels", s.Indexed, s.Labels)
	if s.Collection != "" {
		text += ", in Qdrant's " + s.Collection
	}
	if s.Problem != "" {
		text += "; " + s.Problem
	}
	return text
}

package app

import (
	"context"
	"fmt"

	"github.com/labelwire/labelwire/consumers/chunk"
	"github.com/labelwire/labelwire/consumers/parse"
	"github.com/labelwire/labelwire/internal/app/status"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/topics"
)

func (a *App) wireLabels() error {
	a.labels = labelstore.New(a.Pool, func() (labelstore.Tokenizer, error) { return a.models.Window() })
	a.parser = &parse.Stage{DB: a.Pool, Labels: a.labels}
	a.chunker = &chunk.Stage{Labels: a.labels}
	a.addStage(topics.SPLPublished.Stage("parse", a.Config.Workers, onACore(a.cores, a.parser.Handle)))
	a.addStage(topics.SPLParsed.Stage("chunk", a.Config.Workers, onACore(a.cores, a.chunker.Handle)))

	api.Documents(a.api, a.Pool)
	api.Labels(a.api, a.Pool, a.labels, func(ctx context.Context, name string) ([]string, error) {
		if a.setsNamed == nil {
			return nil, nil
		}
		return a.setsNamed(ctx, name)
	})
	a.addReport(func(ctx context.Context, r *status.Report) error {
		counts, err := labelstore.Count(ctx, a.Pool)
		r.Labels, r.Versions = counts.Labels, counts.Versions
		r.Say("labels", fmt.Sprintf("%d, in %d versions", r.Labels, r.Versions))
		return err
	})
	return nil
}

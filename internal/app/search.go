package app

import (
	"context"

	"github.com/labelwire/labelwire/internal/label/phrasesearch"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/topics"
)

func (a *App) wireSearch() error {
	a.chunker.OnAdmit = append(a.chunker.OnAdmit, func(ctx context.Context, tx *topics.Tx, label *spl.Label, current bool) error {
		if !current {
			return nil
		}
		return phrasesearch.Put(ctx, tx, label)
	})
	api.Search(a.api, a.Pool, a.labels)
	return nil
}

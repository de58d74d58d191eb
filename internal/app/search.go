package app

import (
	"context"

	"github.com/labelwire/labelwire/internal/search"
	"github.com/labelwire/labelwire/internal/spl"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/topics"
)

func (a *App) wireSearch() error {
	a.chunker.OnAdmit = append(a.chunker.OnAdmit, func(ctx context.Context, tx *topics.Tx, label *spl.Label, current bool) error {
		if !current {
			return nil
		}
		return search.Put(ctx, tx, label)
	})
	api.Search(a.api, a.Pool, a.labels)
	return nil
}

package app

import (
	"context"

	"github.com/labelwire/labelwire/internal/ask/erasure"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/producers/bulk"
	"github.com/labelwire/labelwire/topics"
)

func (a *App) wireAudit() error {
	api.Audit(a.api, a.Pool, erasure.Eraser{Pool: a.Pool, Copies: a.eraseCopies, Unasked: bulk.EraseUnasked})
	return nil
}

func (a *App) eraseCopies(ctx context.Context, tx *topics.Tx, questionID string) error {
	for _, erase := range a.onErased {
		if err := erase(ctx, tx, questionID); err != nil {
			return err
		}
	}
	return nil
}

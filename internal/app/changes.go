package app

import (
	"context"

	"github.com/labelwire/labelwire/consumers/detect"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

func (a *App) wireChanges() error {
	a.detector = &detect.Stage{DB: a.Pool, Labels: a.labels}
	a.detector.OnListing = append(a.detector.OnListing, recallListing)
	a.addStage(topics.SPLChunked.Stage("detect", a.Config.Workers, onACore(a.cores, a.detector.Handle)))
	a.onListed = append(a.onListed, a.detector.SetListed)
	api.Changes(a.api, a.Pool, a.labels)
	api.Uptake(a.api, a.Pool, a.labels)
	api.Digests(a.api, a.Pool)
	return nil
}

// recallListing rechecks the answers that rest on a set that went, came back or was replaced, and those it could serve.
func recallListing(ctx context.Context, tx *topics.Tx, change schemas.Change) error {
	subjects, err := catalog.New(tx).Subjects(ctx, change.SetID)
	if err != nil {
		return err
	}
	return recall.Outdate(ctx, tx, recall.Cause{Kind: change.Event, ChangeID: change.ID, SetID: change.SetID, Subjects: subjects})
}

package app

import (
	"context"
	"slices"

	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/producers/dailymed"
	"github.com/labelwire/labelwire/topics"
)

func (a *App) wireWatch() error {
	// It goes first, since the catalogue's hook overwrites the keys that it reads.
	a.chunker.OnAdmit = slices.Insert(a.chunker.OnAdmit, 0, func(ctx context.Context, tx *topics.Tx, label *spl.Label, current bool) error {
		if !current {
			return nil
		}
		return watchlist.KeepKeys(ctx, tx, label)
	})
	api.Watchlists(a.api, a.Pool)
	return nil
}

func (a *App) watchedDrugs(ctx context.Context, name string) ([]drug.Ref, error) {
	return watchlist.Drugs(ctx, a.Pool, name)
}

// pollRequest returns what an order asks for, with its watchlists as they are now.
func (a *App) pollRequest(ctx context.Context, order dailymed.PollOrder) (dailymed.Request, error) {
	r, err := order.Request()
	if err != nil || !order.Watched && len(order.Watchlists) == 0 {
		return r, err
	}
	names := slices.Clone(order.Watchlists)
	if order.Watched {
		lists, err := watchlist.List(ctx, a.Pool, "", 0)
		if err != nil {
			return r, err
		}
		for _, list := range lists {
			names = append(names, list.Name)
		}
	}
	t, err := watchlist.PollTargets(ctx, a.Pool, names)
	if err != nil {
		return r, err
	}
	r.Drugs, r.Labelers = slices.Concat(r.Drugs, t.Drugs), slices.Concat(r.Labelers, t.Labelers)
	r.NDCs, r.SetIDs = slices.Concat(r.NDCs, t.NDCs), slices.Concat(r.SetIDs, t.SetIDs)
	// An empty request would poll everything.
	if len(r.Drugs)+len(r.Labelers)+len(r.NDCs)+len(r.SetIDs) == 0 {
		return r, apierr.Invalid("the watchlists name nothing to poll for: `labelwire watch add` adds to one, and a class needs FDA's class indexing files")
	}
	return r, nil
}

package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/rxnav"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	poller "github.com/labelwire/labelwire/producers/dailymed"
)

// These jobs reach outside the machine, so they run only when a flag or `--only` names them.
const (
	pollJob   = "poll"
	enrichJob = "enrich"
)

func (a *App) pollingJobs() ([]job, error) {
	config := a.Config.Poll
	polls := config.On || slices.Contains(a.needs.Stages, pollJob)
	if !polls && !config.Enrich && !slices.Contains(a.needs.Stages, enrichJob) {
		return nil, nil
	}
	enricher, err := rxnav.New(a.Pool, config.RxNavURL, a.log)
	if err != nil {
		return nil, err
	}
	if !polls {
		return []job{enricher.Run}, nil
	}
	if _, err := config.Order.Request(); err != nil {
		return nil, err
	}
	// Watchlists that name nothing fail a round, which is logged and soon tried again.
	next := func(ctx context.Context) (poller.Request, bool, error) {
		request, err := a.pollRequest(ctx, config.Order)
		return request, true, err
	}
	p := &poller.Poller{Pool: a.Pool, Client: a.dailyMed, SetListed: a.setListed}
	return []job{enricher.Run, func(ctx context.Context) { p.Every(ctx, config.Interval, next, a.log) }}, nil
}

// pollerFor returns the poller for one order that came through the API.
func (a *App) pollerFor(ctx context.Context, order poller.PollOrder) (*poller.Poller, error) {
	config, client := a.Config.Poll, a.dailyMed
	otherSource := cmp.Or(order.DailyMedURL, config.DailyMedURL) != config.DailyMedURL
	rxNav := cmp.Or(order.RxNavURL, config.RxNavURL)
	// Anyone else could have the server call any address, and feed it false labels.
	if (otherSource || rxNav != config.RxNavURL && rxNav != rxnav.Off) && !access.IsOwner(ctx) {
		return nil, apierr.Invalid("over the network, a poll uses the server's own --dailymed-url and --rxnav-url")
	}
	if otherSource {
		var err error
		if client, err = dailymed.New(dailymed.Config{URL: order.DailyMedURL}); err != nil {
			return nil, apierr.Invalid("%w", err)
		}
	}
	enricher, err := rxnav.New(a.Pool, rxNav, a.log)
	if err != nil {
		return nil, apierr.Invalid("%w", err)
	}
	return &poller.Poller{Pool: a.Pool, Client: client, SetListed: a.setListed, Enrich: enricher.Once}, nil
}

// pollRequest returns what an order asks for, with its watchlists as they are now.
func (a *App) pollRequest(ctx context.Context, order poller.PollOrder) (poller.Request, error) {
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

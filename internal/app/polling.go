package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/label/catalog"
	source "github.com/labelwire/labelwire/internal/label/dailymed"
	"github.com/labelwire/labelwire/internal/label/poll"
	"github.com/labelwire/labelwire/internal/label/rxnav"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/producers/dailymed"
	"github.com/labelwire/labelwire/topics"
)

const (
	pollJob   = "poll"
	enrichJob = "enrich"
)

// PollConfig holds the settings for polling.
type PollConfig struct {
	DailyMedURL, RxNavURL string
	Interval              time.Duration

	// On, Enrich and Order apply to `up` only.
	On, Enrich bool
	Order      dailymed.PollOrder
}

func (c *PollConfig) bind(flags *pflag.FlagSet) {
	flags.StringVar(&c.DailyMedURL, "dailymed-url", source.DefaultURL, "base address of DailyMed")
	flags.StringVar(&c.RxNavURL, "rxnav-url", rxnav.DefaultURL, `base address of RxNav, which gives names and classes, or "off"`)
	flags.DurationVar(&c.Interval, "poll-interval", time.Hour, "time between polls")
}

func (a *App) wirePolling() error {
	config := a.Config.Poll
	if config.Interval <= 0 {
		return apierr.Invalid("--poll-interval must be more than zero")
	}
	// One client serves all polls, so that a Retry-After outlasts the poll that met it.
	client, err := source.New(source.Config{URL: config.DailyMedURL})
	if err != nil {
		return err
	}
	api.Polls(a.api, a.Pool, a.pollRequest, func(ctx context.Context, order dailymed.PollOrder) (*dailymed.Poller, error) {
		return a.pollerFor(ctx, client, order)
	})
	a.metrics.MustRegister(dailymed.Metrics(a.Pool))
	a.addReport(a.reportPolling)

	polls := config.On || slices.Contains(a.needs.Stages, pollJob)
	if polls || config.Enrich || slices.Contains(a.needs.Stages, enrichJob) {
		if err := a.addEnrichJob(); err != nil {
			return err
		}
	}
	if !polls {
		return nil
	}
	if len(a.needs.Stages) > 0 {
		a.needs.Stages = append(slices.Clone(a.needs.Stages), pollJob)
	}
	return a.addPollJob(client)
}

func (a *App) addEnrichJob() error {
	enricher, err := rxnav.New(a.Pool, a.Config.Poll.RxNavURL, a.log)
	if err != nil {
		return err
	}
	if len(a.needs.Stages) > 0 {
		a.needs.Stages = append(slices.Clone(a.needs.Stages), enrichJob)
	}
	a.addJob(enrichJob, enricher.Run)
	return nil
}

func (a *App) addPollJob(client *source.Client) error {
	config := a.Config.Poll
	if _, err := config.Order.Request(); err != nil {
		return err
	}
	poller := &dailymed.Poller{Pool: a.Pool, Client: client, SetListed: a.setListed}
	a.addJob(pollJob, func(ctx context.Context) {
		poller.Every(ctx, config.Interval, a.nextPoll, a.log)
	})
	return nil
}

// nextPoll says what each round of `up --poll` asks for. Watchlists that name nothing fail the round, which is logged
// and soon tried again.
func (a *App) nextPoll(ctx context.Context) (dailymed.Request, bool, error) {
	request, err := a.pollRequest(ctx, a.Config.Poll.Order)
	return request, true, err
}

func (a *App) pollerFor(ctx context.Context, client *source.Client, order dailymed.PollOrder) (*dailymed.Poller, error) {
	config := a.Config.Poll
	otherSource := cmp.Or(order.DailyMedURL, config.DailyMedURL) != config.DailyMedURL
	rxNav := cmp.Or(order.RxNavURL, config.RxNavURL)
	// Anyone else could have the server call any address, and feed it false labels.
	if (otherSource || rxNav != config.RxNavURL && rxNav != rxnav.Off) && !access.IsOwner(ctx) {
		return nil, apierr.Invalid("over the network, a poll uses the server's own --dailymed-url and --rxnav-url")
	}
	if otherSource {
		var err error
		if client, err = source.New(source.Config{URL: order.DailyMedURL}); err != nil {
			return nil, apierr.Invalid("%w", err)
		}
	}
	enricher, err := rxnav.New(a.Pool, rxNav, a.log)
	if err != nil {
		return nil, apierr.Invalid("%w", err)
	}
	return &dailymed.Poller{Pool: a.Pool, Client: client, SetListed: a.setListed, Enrich: enricher.Once}, nil
}

func (a *App) setListed(ctx context.Context, tx *topics.Tx, setID string, listed bool) error {
	// A set that was only ever a gap has no label to withdraw.
	if set, err := poll.GetSet(ctx, tx, setID); err != nil || len(set.Stored) == 0 {
		return err
	}
	if err := catalog.SetListed(ctx, tx, setID, listed); err != nil {
		return err
	}
	for _, hook := range a.onListed {
		if err := hook(ctx, tx, setID, listed); err != nil {
			return err
		}
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "label.listing", Subject: setID, Detail: map[string]bool{"listed": listed}})
}

func (a *App) reportPolling(ctx context.Context, r *status.Report) error {
	coverage, err := poll.Coverage(ctx, a.Pool, time.Time{}, time.Time{})
	if err != nil {
		return err
	}
	r.Polling = coverage
	if len(coverage.Scopes) == 0 {
		r.Say("polling", "never polled")
		return nil
	}
	const shown = 10
	for _, scope := range coverage.Scopes[:min(shown, len(coverage.Scopes))] {
		r.Say("polling", scope.String())
	}
	if more := len(coverage.Scopes) - shown; more > 0 {
		r.Say("polling", fmt.Sprintf("and %d more, which --json shows", more))
	}
	r.Say("gaps", fmt.Sprint(coverage.GapCount))
	for _, gap := range coverage.Gaps[:min(shown, len(coverage.Gaps))] {
		r.Say("gap", gap.String())
	}
	for _, count := range []struct {
		n          int
		name, what string
	}{
		{coverage.Waiting, "to fetch", "versions that are listed and not yet tried"},
		{coverage.Missing, "missing", "labels found gone from DailyMed once; the next poll confirms or clears that"},
		{coverage.Removed, "removed", "labels that DailyMed no longer lists"},
		{coverage.Unlisted, "never listed", "stored labels that were never seen on DailyMed"},
	} {
		if count.n > 0 {
			r.Say(count.name, fmt.Sprintf("%d (%s)", count.n, count.what))
		}
	}
	return nil
}

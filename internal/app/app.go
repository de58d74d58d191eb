// Package app is the one place where labelwire's parts are wired together and started.
//
// Start builds the parts (parts.go), serves them on routes (routes.go), and runs those stages and background
// jobs (stages.go) that a command needs (needs.go).
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/labelwire/labelwire/internal/ask/recall"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

// App is a running labelwire.
type App struct {
	Config  Config
	Pool    *pgxpool.Pool
	Signals *postgres.Signals
	// Brokers are Kafka's addresses, if it was needed. URL is the API's, under `up`.
	Brokers []string
	URL     string

	needs   Needs
	log     *slog.Logger
	metrics *prometheus.Registry
	mux     *http.ServeMux
	guard   *access.Guard
	socket  string
	parts

	ownsDataDir, restoring bool
	closers                []func()
}

// Start starts the parts that are needed. If another command owns the data directory, it waits for that to end;
// if a server does, it returns a *RunningError.
func Start(ctx context.Context, config Config, needs Needs, log *slog.Logger) (*App, error) {
	a := &App{Config: config, Signals: postgres.NewSignals(), needs: needs, log: log, metrics: prometheus.NewRegistry()}
	for _, step := range []func(context.Context) error{a.claimDataDir, a.openPostgres, a.build, a.expireCases, a.rateChanges, a.run, a.serve} {
		if err := step(ctx); err != nil {
			a.Close()
			return nil, err
		}
	}
	return a, nil
}

// Client returns a client of this app's API.
func (a *App) Client() *apiclient.Client {
	c := apiclient.Socket(a.socket)
	c.Own, c.Finish = true, a.finish
	return c
}

// Close stops the parts, in the reverse of the order in which they started.
func (a *App) Close() {
	for _, closer := range slices.Backward(a.closers) {
		closer()
	}
	a.closers = nil
}

func (a *App) onClose(closer func()) { a.closers = append(a.closers, closer) }

// goUntilClosed runs job in the background. Close ends its context and waits for it.
func (a *App) goUntilClosed(job func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { job(ctx) })
	a.onClose(func() { cancel(); running.Wait() })
}

// run starts the broker, the stages and the background jobs that are needed.
func (a *App) run(ctx context.Context) error {
	if !a.needs.Broker {
		return nil
	}
	stages, jobs, err := a.needed()
	if err != nil {
		return err
	}
	if len(stages) > 0 && (a.needs.Models || a.needs.Serve && len(a.needs.Stages) == 0) {
		if err := a.models.Missing(); err != nil {
			return err
		}
	}
	// A server refiles in the background. A command would answer, and end, by an earlier release's keys.
	if a.alone() && a.needs.runs("retrieve") {
		if err := catalog.Refile(ctx, a.Pool, a.labels.LabelIn); err != nil {
			return err
		}
	}
	bus, err := a.openBus(ctx)
	if err != nil {
		return err
	}
	a.goUntilClosed(func(ctx context.Context) { bus.Run(ctx, stages...) })
	for _, job := range jobs {
		a.goUntilClosed(job)
	}
	return nil
}

// finish does what a command that brought new versions must not leave for the next `up`: the rechecks that they
// caused, the digests that are due, and one try of each webhook.
func (a *App) finish(ctx context.Context) error {
	if err := recall.Await(ctx, a.Pool); err != nil || !a.alone() {
		return err
	}
	if err := a.awaitNotify(ctx); err != nil {
		return err
	}
	return errors.Join(webhook.QueueDigests(ctx, a.Pool, time.Now()), a.sender.Once(ctx))
}

// alone reports whether this is a command with no server or outside workers to do the work that it causes.
func (a *App) alone() bool { return !a.needs.Serve && len(a.Config.Kafka) == 0 }

// awaitNotify returns when each announced change is queued for its webhooks.
func (a *App) awaitNotify(ctx context.Context) error {
	since := time.Now()
	err := wait.Until(ctx, 20*time.Millisecond, func() (bool, error) {
		if busy, err := backlog.Busy(ctx, a.Pool, "notify"); err != nil || !busy {
			return true, err
		}
		return false, backlog.Outage(ctx, a.Pool, []string{"notify"}, since)
	})
	if err != nil {
		return fmt.Errorf("queue the webhooks: %w", err)
	}
	return nil
}

// expireCases erases old guideline conversations. Where no server runs, the next command is the first chance to do it.
func (a *App) expireCases(ctx context.Context) error {
	if a.ownsDataDir && a.Config.Postgres == "" {
		if err := a.conversations.Expire(ctx); err != nil {
			a.log.WarnContext(ctx, "outage; trying again", "stage", "expire-cases", "error", err)
		}
	}
	return nil
}

// rateChanges gives headlines to an earlier release's changes before a command can show them without. A server does it in the background.
func (a *App) rateChanges(ctx context.Context) error {
	if !a.alone() || !a.ownsDataDir || a.restoring {
		return nil
	}
	return changestore.RateStored(ctx, a.Pool, a.labels)
}

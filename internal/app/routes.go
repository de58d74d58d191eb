package app

import (
	"context"
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/app/web"
	"github.com/labelwire/labelwire/internal/ask/erasure"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/producers/bulk"
	poller "github.com/labelwire/labelwire/producers/dailymed"
)

// routes makes the API, the operators' endpoints and the web page, and the guard that stands before them on the network.
func (a *App) routes() {
	a.mux, a.guard = http.NewServeMux(), &access.Guard{Pool: a.Pool}
	db, v1 := a.Pool, api.New(a.mux, Version(), a.Pool, a.log)

	api.Documents(v1, db)
	api.Polls(v1, db, a.pollRequest, a.pollerFor)
	api.Gaps(v1, db)
	api.Labels(v1, db, a.labels, a.catalog.Search)
	api.Withdrawals(v1, db, a.withdraw)
	api.Search(v1, db, a.labels)
	api.Index(v1, a.ledger)

	api.Changes(v1, db, a.labels)
	api.Uptake(v1, db, a.labels)
	api.Digests(v1, db)
	api.Watchlists(v1, db)
	api.Webhooks(v1, db, a.sender, a.sendIfAlone)
	api.Atom(v1, db)
	api.Feed(v1, db, a.Signals)

	api.Questions(v1, db, a.Signals)
	api.Jobs(v1, a.bulk)
	api.Recalls(v1, db)
	api.Grades(v1, a.labelQA)
	api.Guideline(v1, a.editions, a.conversations)

	api.Keys(v1, db)
	api.Audit(v1, db, erasure.Eraser{Pool: db, Copies: bulk.Erase, Unasked: bulk.EraseUnasked})
	api.DeadLetters(v1, db)
	api.Status(v1, status.Reporter{DB: db, Version: Version(), Models: a.models, Ledger: a.ledger, Editions: a.editions}.Report)

	a.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		backlog.NewCollector(db, a.stageNames), recall.Metrics(db), a.sender, poller.Metrics(db))
	a.mux.Handle("GET /metrics", promhttp.HandlerFor(a.metrics, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
	a.mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	a.mux.Handle("GET /readyz", &readiness{pool: a.Pool})
	a.guard.Open("/healthz", "/readyz")
	if a.Config.HTTP.PublicMetrics {
		a.guard.Open("/metrics")
	}
	if a.needs.Serve {
		web.Mount(a.mux, a.guard, a.log)
	}
}

// sendIfAlone tries each waiting webhook once. A server sends by itself, and so do the workers behind an outside broker.
func (a *App) sendIfAlone(ctx context.Context) error {
	if !a.alone() {
		return nil
	}
	return a.sender.Once(ctx)
}

package app

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/producers/api"
)

func (a *App) wireOperations() error {
	api.DeadLetters(a.api, a.Pool)
	api.Status(a.api, a.status)
	a.addReport(a.reportBacklog)

	a.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		backlog.NewCollector(a.Pool, a.stageNames))
	a.mux.Handle("GET /metrics", promhttp.HandlerFor(a.metrics, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
	a.mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	a.mux.HandleFunc("GET /readyz", a.ready)
	return nil
}

// ready depends on Postgres alone. Without Kafka, work is still accepted, and waits in the outbox.
func (a *App) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
	defer cancel()
	if a.Pool.Ping(ctx) != nil {
		http.Error(w, "Postgres does not answer", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (a *App) stageNames() []string {
	var all []string
	for _, stage := range a.stages {
		all = append(all, stage.Name())
	}
	return all
}

func (a *App) status(ctx context.Context) (status.Report, error) {
	report := status.Report{Version: Version()}
	for _, fill := range a.reports {
		if err := fill(ctx, &report); err != nil {
			return report, err
		}
	}
	return report, nil
}

func (a *App) reportBacklog(ctx context.Context, r *status.Report) (err error) {
	if r.Stages, err = backlog.Stages(ctx, a.Pool); err != nil {
		return err
	}
	idle := true
	for _, stage := range r.Stages {
		r.DeadLetters += stage.Dead
		if waiting := stage.Held + stage.Lag; stage.Outage != "" {
			r.Say("waiting for "+stage.Stage, fmt.Sprintf("%d, paused: %s", waiting, stage.Outage))
		} else if waiting > 0 {
			r.Say("waiting for "+stage.Stage, fmt.Sprint(waiting))
		}
		idle = idle && stage.Held+stage.Lag == 0
	}
	if idle {
		r.Say("waiting", "nothing")
	}
	r.Say("dead letters", fmt.Sprint(r.DeadLetters))
	return nil
}

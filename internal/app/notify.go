package app

import (
	"context"
	"fmt"
	"time"

	"github.com/labelwire/labelwire/consumers/notify"
	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/producers/api"
	"github.com/labelwire/labelwire/topics"
)

// notifyStage also names the job that sends, so that `--only` takes both or neither.
const notifyStage = "notify"

func (a *App) wireNotify() error {
	sender := webhook.NewSender(a.Pool, a.log)
	a.addStage(topics.LabelChanged.Stage(notifyStage, a.Config.Workers, (&notify.Stage{DB: a.Pool}).Handle))
	a.addJob(notifyStage, func(ctx context.Context) { sender.Run(ctx, a.Signals) })
	a.metrics.MustRegister(sender)
	a.addReport(a.reportWebhooks)

	// A server sends by itself, and so do the workers behind an outside broker.
	alone := !a.needs.Serve && len(a.Config.Kafka) == 0
	sendNow := func(context.Context) error { return nil }
	if alone {
		sendNow = sender.Once
		a.finishers = append(a.finishers, a.awaitNotify, sendNow)
	}
	api.Webhooks(a.api, a.Pool, sender, sendNow)
	api.Atom(a.api, a.Pool)
	return nil
}

// awaitNotify returns when each announced change is queued for its webhooks.
func (a *App) awaitNotify(ctx context.Context) error {
	for since := time.Now(); ; {
		busy, err := backlog.Busy(ctx, a.Pool, notifyStage)
		if err != nil || !busy {
			return err
		}
		if err := backlog.Outage(ctx, a.Pool, []string{notifyStage}, since); err != nil {
			return fmt.Errorf("queue the webhooks: %w", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (a *App) reportWebhooks(ctx context.Context, r *status.Report) error {
	hooks, err := webhook.List(ctx, a.Pool, "", 0)
	r.Webhooks = len(hooks)
	for _, hook := range hooks {
		r.Deliveries.Waiting += hook.Waiting
		r.Deliveries.Retrying += hook.Retrying
		r.Deliveries.Failed += hook.Failed
		if hook.Paused {
			r.Say("paused webhook", hook.Name)
		}
	}
	if d := r.Deliveries; len(hooks) > 0 {
		r.Say("webhooks", fmt.Sprintf("%d; deliveries waiting: %d, retrying: %d, failed: %d", len(hooks), d.Waiting, d.Retrying, d.Failed))
	}
	return err
}

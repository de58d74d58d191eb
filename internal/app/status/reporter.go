package status

import (
	"context"
	"fmt"
	"time"

	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/change/webhook"
	guidelinestore "github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/label/poll"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
)

// Reporter reads the state of each part.
type Reporter struct {
	DB       postgres.DB
	Version  string
	Models   *model.Set
	Ledger   *reindex.Ledger
	Editions guidelinestore.Editions
}

// Report returns the present state.
func (s Reporter) Report(ctx context.Context) (Report, error) {
	r := Report{Version: s.Version}
	for _, fill := range []func(context.Context, *Report) error{s.labels, s.webhooks, s.index, s.guideline, s.polling, s.answers, s.backlog} {
		if err := fill(ctx, &r); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (s Reporter) labels(ctx context.Context, r *Report) error {
	counts, err := labelstore.Count(ctx, s.DB)
	r.Labels, r.Versions = counts.Labels, counts.Versions
	r.say("labels", fmt.Sprintf("%d, in %d versions", r.Labels, r.Versions))
	return err
}

func (s Reporter) index(ctx context.Context, r *Report) (err error) {
	r.Embedder, r.Reranker = s.Models.Embedder.ID(), s.Models.Reranker.ID()
	r.say("embedder", r.Embedder)
	r.say("reranker", r.Reranker)
	if err := s.Models.Missing(); err != nil {
		r.say("missing", err.Error())
	}
	r.Index, err = s.Ledger.State(ctx)
	text := fmt.Sprintf("%d of %d labels", r.Index.Indexed, r.Index.Labels)
	if r.Index.Collection != "" {
		text += ", in Qdrant's " + r.Index.Collection
	}
	if r.Index.Problem != "" {
		text += "; " + r.Index.Problem
	}
	r.say("indexed", text)
	return err
}

func (s Reporter) guideline(ctx context.Context, r *Report) error {
	list, err := s.Editions.List(ctx)
	for _, e := range list {
		if e.Current {
			r.Guideline = e.Guideline + " " + e.Date
			r.say("guideline", fmt.Sprintf("%s, with %d recommendations", r.Guideline, e.Recommendations))
		}
	}
	return err
}

func (s Reporter) answers(ctx context.Context, r *Report) error {
	counts, err := recall.Count(ctx, s.DB)
	r.LiveAnswers, r.Rechecks = counts.Live, counts.Rechecks
	r.say("live answers", fmt.Sprintf("%d, with %d rechecks under way", counts.Live, counts.Rechecks))
	return err
}

func (s Reporter) webhooks(ctx context.Context, r *Report) error {
	hooks, err := webhook.List(ctx, s.DB, "", 0)
	r.Webhooks = len(hooks)
	for _, hook := range hooks {
		r.Deliveries.Waiting += hook.Waiting
		r.Deliveries.Retrying += hook.Retrying
		r.Deliveries.Failed += hook.Failed
		if hook.Paused {
			r.say("paused webhook", hook.Name)
		}
	}
	if d := r.Deliveries; len(hooks) > 0 {
		r.say("webhooks", fmt.Sprintf("%d; deliveries waiting: %d, retrying: %d, failed: %d", len(hooks), d.Waiting, d.Retrying, d.Failed))
	}
	return err
}

func (s Reporter) polling(ctx context.Context, r *Report) error {
	coverage, err := poll.Coverage(ctx, s.DB, time.Time{}, time.Time{})
	if err != nil {
		return err
	}
	r.Polling = coverage
	if len(coverage.Scopes) == 0 {
		r.say("polling", "never polled")
		return nil
	}
	const shown = 10
	for _, scope := range coverage.Scopes[:min(shown, len(coverage.Scopes))] {
		r.say("polling", scope.String())
	}
	if more := len(coverage.Scopes) - shown; more > 0 {
		r.say("polling", fmt.Sprintf("and %d more", more))
	}
	r.say("gaps", fmt.Sprint(coverage.GapCount))
	for _, gap := range coverage.Gaps[:min(shown, len(coverage.Gaps))] {
		r.say("gap", gap.String())
	}
	for _, gap := range coverage.Acknowledged[:min(shown, len(coverage.Acknowledged))] {
		r.say("accepted gap", gap.String())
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
			r.say(count.name, fmt.Sprintf("%d (%s)", count.n, count.what))
		}
	}
	return nil
}

func (s Reporter) backlog(ctx context.Context, r *Report) (err error) {
	if r.Stages, err = backlog.Stages(ctx, s.DB); err != nil {
		return err
	}
	idle := true
	for _, stage := range r.Stages {
		r.DeadLetters += stage.Dead
		if waiting := stage.Held + stage.Lag; stage.Outage != "" {
			r.say("waiting for "+stage.Stage, fmt.Sprintf("%d, paused: %s", waiting, stage.Outage))
		} else if waiting > 0 {
			r.say("waiting for "+stage.Stage, fmt.Sprint(waiting))
		}
		idle = idle && stage.Held+stage.Lag == 0
	}
	if idle {
		r.say("waiting", "nothing")
	}
	r.say("dead letters", fmt.Sprint(r.DeadLetters))
	return nil
}

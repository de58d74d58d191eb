package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/labelwire/labelwire/consumers/chunk"
	"github.com/labelwire/labelwire/consumers/embed"
	"github.com/labelwire/labelwire/consumers/extract"
	"github.com/labelwire/labelwire/consumers/notify"
	"github.com/labelwire/labelwire/consumers/parse"
	"github.com/labelwire/labelwire/consumers/recheck"
	"github.com/labelwire/labelwire/consumers/retrieve"
	"github.com/labelwire/labelwire/consumers/upsert"
	"github.com/labelwire/labelwire/consumers/validate"
	"github.com/labelwire/labelwire/internal/ask/recall"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/change/webhook"
	"github.com/labelwire/labelwire/internal/label/catalog"
	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/platform/wait"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
	"github.com/labelwire/labelwire/topics"
)

// stages are the consumer groups, in the order in which a label and then a question meet them.
func (a *App) stages() []topics.Stage {
	db, n := a.Pool, a.Config.Workers
	// Held work takes at most two places for each worker, which leaves room for single questions.
	asking := 3 * n
	return []topics.Stage{
		topics.SPLPublished.Stage("parse", n, shareCores(a.cores, (&parse.Stage{DB: db, Labels: a.labels, OnClassIndex: only(fileClasses)}).Handle)),
		topics.SPLParsed.Stage("chunk", n, shareCores(a.cores, (&chunk.Stage{Labels: a.labels, OnAdmit: only(fileLabel)}).Handle)),
		topics.SPLChunked.Stage("detect", n, shareCores(a.cores, a.detector.Handle)),
		topics.LabelChanged.Stage("notify", n, (&notify.Stage{DB: db}).Handle),
		topics.SPLChunked.Stage("recheck", n, (&recheck.Stage{Subjects: a.catalog.Subjects}).Handle),
		topics.SPLChunked.Stage("embed", n, (&embed.Stage{Labels: a.labels, Vectors: a.vectors}).Handle),
		topics.SPLEmbedded.Stage("upsert", n, (&upsert.Stage{Labels: a.labels, Vectors: a.vectors, Ledger: a.ledger}).Handle),

		topics.QueryRequested.Stage("retrieve", asking, (&retrieve.Stage{DB: db, Corpora: a.corpora}).Handle),
		topics.QueryRetrieved.Stage("extract", asking, (&extract.Stage{DB: db, Corpora: a.corpora}).Handle),
		topics.QueryExtracted.Stage("validate", asking, (&validate.Stage{DB: db, Corpora: a.corpora, LiveFor: a.Config.LiveFor, Metrics: a.answerMetrics}).Handle),
	}
}

func (a *App) stageNames() (names []string) {
	for _, stage := range a.stages() {
		names = append(names, stage.Name())
	}
	return names
}

// A job runs in the background until its context ends.
type job = func(context.Context)

// jobs are those that `up` runs, by the names that `--only` takes. One that has a stage's name always runs with that stage.
func (a *App) jobs() map[string]job {
	expireEvery := time.Minute
	if a.Config.LiveFor > 0 {
		expireEvery = min(expireEvery, max(a.Config.LiveFor, time.Second))
	}
	return map[string]job{
		"api":          func(context.Context) {}, // it is always served, so naming it alone runs nothing else
		"notify":       a.notify,
		"upsert":       (&reindex.Keeper{Ledger: a.ledger, Signals: a.Signals, Log: a.log}).Run,
		"bulk":         a.bulk.Run,
		"expire":       a.repeat("expire", expireEvery, func(ctx context.Context) error { return recall.Expire(ctx, a.Pool) }),
		"expire-cases": a.repeat("expire-cases", min(time.Minute, a.Config.CaseRetention), a.conversations.Expire),
		"detect": func(ctx context.Context) {
			if err := changestore.RateStored(ctx, a.Pool, a.labels); err != nil && ctx.Err() == nil {
				a.log.Error("some changes that an earlier release recorded have no headlines yet; the next start tries again", "error", err)
			}
		},
		"catalog": func(ctx context.Context) {
			if err := catalog.Refile(ctx, a.Pool, a.labels.LabelIn); err != nil && ctx.Err() == nil {
				a.log.Error("some labels are still filed by an earlier release's rules; the next start tries again", "error", err)
			}
		},
	}
}

// notify sends deliveries, and queues each digest when its period has ended.
func (a *App) notify(ctx context.Context) {
	var sending sync.WaitGroup
	defer sending.Wait()
	sending.Go(func() { a.sender.Run(ctx, a.Signals) })
	a.repeat("notify", time.Minute, func(ctx context.Context) error { return webhook.QueueDigests(ctx, a.Pool, time.Now()) })(ctx)
}

// needed picks the stages and jobs that this process runs.
func (a *App) needed() (stages []topics.Stage, jobs []job, err error) {
	named := a.jobs()
	stages = slices.DeleteFunc(a.stages(), func(s topics.Stage) bool { return !a.needs.runs(s.Name()) })
	switch {
	case a.alone() && slices.Equal(a.needs.Stages, Reindexing.Stages):
		return stages, []job{named["upsert"]}, nil
	case a.alone():
		return stages, nil, nil
	case !a.needs.Serve:
		return nil, nil, nil
	}
	known := slices.AppendSeq(append(a.stageNames(), pollJob, enrichJob), maps.Keys(named))
	slices.Sort(known)
	for _, name := range a.needs.Stages {
		if !slices.Contains(known, name) {
			return nil, nil, fmt.Errorf("--only: there is no stage %q; choose from %s", name, strings.Join(slices.Compact(known), ", "))
		}
	}
	jobs, err = a.pollingJobs()
	for name, job := range named {
		if a.needs.runs(name) {
			jobs = append(jobs, job)
		}
	}
	return stages, jobs, err
}

// repeat returns a job that does a step, and then again after each pause.
func (a *App) repeat(name string, pause time.Duration, step func(context.Context) error) job {
	return func(ctx context.Context) {
		wait.Repeat(ctx, pause, func() error { return step(ctx) }, func(err error) {
			a.log.WarnContext(ctx, "outage; trying again", "stage", name, "error", err)
		})
	}
}

// shareCores makes a handler that computes share the cores with the models, so that a backfill gives way as embedding does.
// The poller's baselines are not held, since a new version waits behind each.
func shareCores[T interface{ IsBackfill() bool }](gate *cores.Gate, handle topics.Handler[T]) topics.Handler[T] {
	return func(ctx context.Context, e topics.Event[T]) (apply topics.Apply, err error) {
		if e.Held && e.Value.IsBackfill() {
			ctx = cores.Background(ctx)
		}
		err = gate.Do(ctx, func() (err error) {
			apply, err = handle(ctx, e)
			return err
		})
		return apply, err
	}
}

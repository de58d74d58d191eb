// Package app is the one place where labelwire's parts are wired together and started.
package app

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/labelwire/labelwire/consumers/chunk"
	"github.com/labelwire/labelwire/consumers/detect"
	"github.com/labelwire/labelwire/consumers/parse"
	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/ask/plan"
	"github.com/labelwire/labelwire/internal/label/catalog"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/llm"
	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/topics"
)

// features are wired in this order, each by the function in its own file.
var features = []func(*App) error{
	(*App).wireAPI,
	(*App).wireModels,
	(*App).wireLLM,
	(*App).wireLabels,
	(*App).wireCatalog,
	(*App).wireChanges,
	(*App).wireWatch,
	(*App).wireNotify,
	(*App).wireSearch,
	(*App).wireLabelQA,
	(*App).wireIndex,
	(*App).wireGuideline,
	(*App).wireQuestions,
	(*App).wireBulk,
	(*App).wirePolling,
	(*App).wireRecall,
	(*App).wireAudit,
	(*App).wireOperations,
	(*App).wireWeb,
}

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
	api     huma.API
	guard   *access.Guard
	socket  string

	ownsDataDir bool

	// What the features add.
	stages  []topics.Stage
	jobs    map[string]func(context.Context)
	reports []func(context.Context, *status.Report) error
	// finishers do what a command that brought new versions must not leave for the next `up`.
	finishers []func(context.Context) error
	// onListed are told, in one transaction, that DailyMed no longer lists a set, or lists it again.
	onListed []func(ctx context.Context, tx *topics.Tx, setID string, listed bool) error
	// onErased remove their own copies of a question's words, in the transaction that erases it.
	onErased []func(ctx context.Context, tx *topics.Tx, questionID string) error

	// What the features share.
	cores    *cores.Gate
	models   *model.Set
	llm      *llm.Client // nil unless it is configured
	vectors  *vectors.Cache
	qdrant   *index.Qdrant // nil unless it is configured
	searcher *index.Searcher
	labels   *labelstore.Store
	catalog  *catalog.Catalog
	planner  *plan.Planner
	parser   *parse.Stage
	chunker  *chunk.Stage
	detector *detect.Stage
	corpora  corpus.Corpora
	// setsNamed finds sets for `labels NAME` by more than the letters of their names.
	setsNamed func(ctx context.Context, name string) ([]string, error)

	closers []func()
}

// Start starts the parts that are needed. If another command owns the data directory, it waits for that to end;
// if a server does, it returns a *RunningError.
func Start(ctx context.Context, config Config, needs Needs, log *slog.Logger) (*App, error) {
	a := &App{
		Config: config, Signals: postgres.NewSignals(), needs: needs, log: log, metrics: prometheus.NewRegistry(),
		mux: http.NewServeMux(), jobs: map[string]func(context.Context){}, corpora: corpus.Corpora{},
	}
	for _, step := range []func(context.Context) error{a.claimDataDir, a.openPostgres, a.wire, a.run, a.serve} {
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

func (a *App) finish(ctx context.Context) error {
	for _, step := range a.finishers {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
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

// addStage offers a consumer group, which runs if it is needed.
func (a *App) addStage(stage topics.Stage) { a.stages = append(a.stages, stage) }

// addJob offers a background job. It runs under `up` until its context ends, and `--only` takes its name.
func (a *App) addJob(name string, job func(context.Context)) { a.jobs[name] = job }

// addReport adds to what `status` shows.
func (a *App) addReport(report func(context.Context, *status.Report) error) {
	a.reports = append(a.reports, report)
}

func (a *App) wire(context.Context) error {
	if a.Config.Workers < 1 {
		return apierr.Invalid("--workers must be 1 or more")
	}
	for _, feature := range features {
		if err := feature(a); err != nil {
			return err
		}
	}
	return nil
}

// run starts the broker, the stages and the background jobs that are needed.
func (a *App) run(ctx context.Context) error {
	if !a.needs.Broker {
		return nil
	}
	stages, err := a.neededStages()
	if err != nil {
		return err
	}
	if len(stages) > 0 && (a.needs.Models || a.needs.Serve && len(a.needs.Stages) == 0) {
		if err := a.models.Missing(); err != nil {
			return err
		}
	}
	bus, err := a.openBus(ctx)
	if err != nil {
		return err
	}
	a.goUntilClosed(func(ctx context.Context) { bus.Run(ctx, stages...) })
	for name, job := range a.jobs {
		if a.needs.Serve && a.needs.runs(name) {
			a.goUntilClosed(job)
		}
	}
	return nil
}

func (a *App) neededStages() ([]topics.Stage, error) {
	if !a.needs.Serve && len(a.Config.Kafka) > 0 {
		return nil, nil
	}
	// The API is always served. Naming it alone runs nothing else.
	known := []string{"api"}
	for name := range a.jobs {
		known = append(known, name)
	}
	var needed []topics.Stage
	for _, stage := range a.stages {
		known = append(known, stage.Name())
		if a.needs.runs(stage.Name()) {
			needed = append(needed, stage)
		}
	}
	slices.Sort(known)
	for _, name := range a.needs.Stages {
		if a.needs.Serve && !slices.Contains(known, name) {
			return nil, fmt.Errorf("--only: there is no stage %q; choose from %s", name, strings.Join(slices.Compact(known), ", "))
		}
	}
	return needed, nil
}

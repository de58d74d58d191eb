// Package bulk is the way in for whole sheets of questions. It takes them as jobs, and keeps feeding their rows to
// query.requested. The jobs themselves are kept by internal/ask/bulk.
package bulk

import (
	"context"
	"io"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/wait"
	"github.com/labelwire/labelwire/topics"
)

const (
	// A running job is topped up this often, which its reserve of held questions must cover.
	busyCheck = 50 * time.Millisecond
	idleCheck = 5 * time.Second
)

// Jobs keeps and runs bulk jobs. Any number of processes may do so at once.
type Jobs struct {
	Pool    *pgxpool.Pool
	Signals *postgres.Signals
	Log     *slog.Logger
	Catalog drug.Catalog
	// Workers is how many workers each question stage has.
	Workers int
	// Watchlist returns the drugs on a watchlist. Nil means that there are no watchlists.
	Watchlist func(ctx context.Context, name string) ([]drug.Ref, error)
}

func (s *Jobs) store() *bulk.Store {
	return &bulk.Store{Pool: s.Pool, Catalog: s.Catalog, Workers: s.Workers, Watchlist: s.Watchlist}
}

// Run feeds every running job until ctx ends.
func (s *Jobs) Run(ctx context.Context) {
	wake, stop := s.Signals.Subscribe(bulk.SubmittedSignal)
	defer stop()
	for ctx.Err() == nil {
		rest := idleCheck
		if running, err := s.store().AdvanceAll(ctx); err != nil && ctx.Err() == nil {
			s.Log.Warn("bulk jobs are paused", "error", err)
		} else if running {
			rest = busyCheck
		}
		_ = wait.ForSignal(ctx, wake, rest)
	}
}

// Follow returns a job once it has ended, or as it is after the limit. It feeds that job meanwhile, so a command without
// a server works on its own job and leaves others alone. An outage that has lasted since since is an error.
func (s *Jobs) Follow(ctx context.Context, id string, limit time.Duration, since time.Time) (bulk.Job, error) {
	for deadline := time.Now().Add(limit); ; {
		if err := s.store().Advance(ctx, id); err != nil {
			return bulk.Job{}, err
		}
		j, err := s.Get(ctx, id)
		if err != nil || j.State != bulk.Running {
			return j, err
		}
		if time.Now().After(deadline) {
			return j, backlog.Outage(ctx, s.Pool, answers.Stages, since)
		}
		if err := wait.For(ctx, busyCheck); err != nil {
			return j, err
		}
	}
}

// Submit reads a sheet and stores it as a job, whole or not at all.
func (s *Jobs) Submit(ctx context.Context, body io.Reader, sub bulk.Submission) (bulk.Job, error) {
	return s.store().Submit(ctx, body, sub)
}

// Get returns a job with its progress.
func (s *Jobs) Get(ctx context.Context, id string) (bulk.Job, error) { return s.store().Get(ctx, id) }

// List returns up to limit jobs, newest first, that are older than the job before.
func (s *Jobs) List(ctx context.Context, before string, limit int) ([]bulk.Job, error) {
	return s.store().List(ctx, before, limit)
}

// Export writes one result for each of a job's rows, in order.
func (s *Jobs) Export(ctx context.Context, out io.Writer, j bulk.Job, format string, since time.Time) error {
	return s.store().Export(ctx, out, j, format, since)
}

// Tally counts a job's rows as Export would show them.
func (s *Jobs) Tally(ctx context.Context, j bulk.Job, since time.Time) (bulk.Tally, error) {
	return s.store().Tally(ctx, j, since)
}

// Cancel stops a running job. The answers so far can still be fetched.
func (s *Jobs) Cancel(ctx context.Context, id string) (bulk.Job, error) {
	return s.store().Cancel(ctx, id)
}

// Delete cancels a job and removes its copy of the sheet.
func (s *Jobs) Delete(ctx context.Context, id string) error { return s.store().Delete(ctx, id) }

// Erase empties the rows that asked a question.
func Erase(ctx context.Context, tx *topics.Tx, questionID string) error {
	return bulk.Erase(ctx, tx, questionID)
}

// EraseUnasked empties the rows of ended jobs from before a time that never became questions.
func EraseUnasked(ctx context.Context, tx *topics.Tx, before time.Time) error {
	return bulk.EraseUnasked(ctx, tx, before)
}

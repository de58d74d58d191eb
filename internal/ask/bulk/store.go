// Package bulk keeps bulk jobs: it reads a sheet of questions, asks its rows, and lays out their results.
//
// A job's rows wait in Postgres. A few at a time become held questions, so neither memory nor the topics grow with
// the sheet, and single questions pass them. A question's id is derived from the job and from what it asks: that
// makes identical rows one question, and a repeated step harmless.
package bulk

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/label/drug"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/topics"
)

// Store keeps bulk jobs in Postgres. Any number of processes may work on the same jobs at once.
type Store struct {
	Pool    *pgxpool.Pool
	Catalog drug.Catalog
	// Workers is how many workers each question stage has.
	Workers int
	// Watchlist returns the drugs on a watchlist. Nil means that there are no watchlists.
	Watchlist func(ctx context.Context, name string) ([]drug.Ref, error)
}

// selectJobs takes the caller's team as $1.
const selectJobs = `
	SELECT id, name, standing, state, reading, row_count, bad_rows, questions, settled, worked, created_at, finished_at FROM jobs
	WHERE ` + access.ActorInTeamSQL + ` `

func scanJob(row pgx.CollectableRow) (j Job, err error) {
	var worked time.Duration
	err = row.Scan(&j.ID, &j.Name, &j.Standing, &j.State, &j.Reading, &j.Rows, &j.BadRows, &j.Questions, &j.Settled, &worked, &j.CreatedAt, &j.FinishedAt)
	if j.State == Running && j.Settled > 0 {
		j.SecondsLeft = 1 + int(worked.Seconds()*float64(j.Questions-j.Settled)/float64(j.Settled))
	}
	return j, err
}

func get(ctx context.Context, db postgres.DB, id string) (Job, error) {
	rows, _ := db.Query(ctx, selectJobs+`AND id = $2`, access.CallerOf(ctx).Team(), id)
	j, err := pgx.CollectOneRow(rows, scanJob)
	if errors.Is(err, pgx.ErrNoRows) {
		return j, apierr.NotFound("no job has the id %q", id)
	}
	return j, err
}

// Get returns a job with its progress.
func (s *Store) Get(ctx context.Context, id string) (Job, error) { return get(ctx, s.Pool, id) }

// List returns up to limit jobs, newest first, that are older than the job before. Ids sort by time.
func (s *Store) List(ctx context.Context, before string, limit int) ([]Job, error) {
	rows, _ := s.Pool.Query(ctx, selectJobs+`AND ($2 = '' OR id < $2) ORDER BY id DESC LIMIT $3`, access.CallerOf(ctx).Team(), before, limit)
	return pgx.CollectRows(rows, scanJob)
}

// Cancel stops a running job. The answers so far can still be fetched, and so can the few that were under way.
func (s *Store) Cancel(ctx context.Context, id string) (Job, error) {
	if _, err := s.Get(ctx, id); err != nil {
		return Job{}, err
	}
	if err := topics.InTx(ctx, s.Pool, func(tx *topics.Tx) error { return cancel(ctx, tx, id) }); err != nil {
		return Job{}, fmt.Errorf("cancel job %s: %w", id, err)
	}
	return s.Get(ctx, id)
}

func cancel(ctx context.Context, tx *topics.Tx, id string) error {
	inFlight, err := postgres.Value[[]string](ctx, tx, `
		UPDATE jobs SET state = 'cancelled', finished_at = clock_timestamp() WHERE id = $1 AND state = 'running' RETURNING in_flight`, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := answers.Cancel(ctx, tx, inFlight); err != nil {
		return err
	}
	return audit.Record(ctx, tx, audit.Entry{Kind: "job.cancelled", Subject: id})
}

// Delete cancels a job and removes its copy of the sheet. Its answers stay, like any others.
func (s *Store) Delete(ctx context.Context, id string) error {
	return topics.InTx(ctx, s.Pool, func(tx *topics.Tx) error {
		if _, err := get(ctx, tx, id); err != nil {
			return err
		}
		if err := cancel(ctx, tx, id); err != nil {
			return fmt.Errorf("cancel job %s: %w", id, err)
		}
		if _, err := tx.Exec(ctx, `DELETE FROM jobs WHERE id = $1`, id); err != nil {
			return fmt.Errorf("delete job %s: %w", id, err)
		}
		return audit.Record(ctx, tx, audit.Entry{Kind: "job.deleted", Subject: id})
	})
}

package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/app/backup"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Backups go straight to Postgres. They hold every secret, so no API key may fetch one, and a backup taken before
// an upgrade must not be what upgrades the schema.

// Backup writes the database that the settings name, whether or not a server is running on it.
func Backup(ctx context.Context, config Config, log *slog.Logger, out io.Writer) (backup.Summary, error) {
	if config.Postgres == "" && !postgres.Exists(config.DataDir) {
		return backup.Summary{}, fmt.Errorf("there is no database in %s: name one with --data or --postgres", config.DataDir)
	}
	a := &App{Config: config, log: log}
	defer a.Close()
	pool, err := a.openUnmigrated(ctx)
	if errors.As(err, new(*RunningError)) {
		if pool, err = postgres.OpenRunning(ctx, config.DataDir); err != nil {
			return backup.Summary{}, fmt.Errorf("reach the running server's database: %w (if it uses --postgres, give that here too)", err)
		}
		a.onClose(pool.Close)
	}
	if err != nil {
		return backup.Summary{}, err
	}
	summary, err := backup.Write(ctx, pool, Version(), out)
	if err != nil {
		return summary, err
	}
	// A database that can no longer be written is the one most in need of a backup.
	if err := audit.Record(audit.WithActor(ctx, "owner"), pool, audit.Entry{Kind: "backup.taken", Subject: audit.Trail, Detail: summary}); err != nil {
		log.WarnContext(ctx, "the backup is whole, but the audit trail has no record of it", "error", err)
	}
	return summary, nil
}

// Restore loads a backup into the empty database that the settings name.
func Restore(ctx context.Context, config Config, log *slog.Logger, in io.Reader) (backup.Summary, error) {
	a := &App{Config: config, log: log, restoring: true}
	defer a.Close()
	pool, err := a.openUnmigrated(ctx)
	if errors.As(err, new(*RunningError)) {
		err = fmt.Errorf("%w: restore into a new --data folder", err)
	}
	if err != nil {
		return backup.Summary{}, err
	}
	return backup.Restore(audit.WithActor(ctx, "owner"), pool, in)
}

func (a *App) openUnmigrated(ctx context.Context) (*pgxpool.Pool, error) {
	if a.Config.Postgres == "" {
		if err := a.claimDataDir(ctx); err != nil {
			return nil, err
		}
	}
	url, err := a.postgresURL(ctx)
	if err != nil {
		return nil, err
	}
	pool, err := postgres.Open(ctx, url)
	if err == nil {
		a.onClose(pool.Close)
	}
	return pool, err
}

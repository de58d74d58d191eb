// Package postgres connects to Postgres, migrates its schema, and runs a private server for the embedded default.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// DB is a pool or a transaction.
type DB interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// minPoolSize leaves a connection for each worker of each stage, and some for the API.
const minPoolSize = 24

// Connect opens a pool and brings the schema up to date.
func Connect(ctx context.Context, url string) (*pgxpool.Pool, error) {
	pool, err := Open(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := Migrate(ctx, pool, Latest); err != nil {
		pool.Close()
		return nil, err
	}
	return pool, nil
}

// Open opens a pool and leaves the schema as it is.
func Open(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("read a file that the Postgres address names: %w", unread)
	}
	if err != nil {
		// The parser's message may repeat the password.
		return nil, errors.New("the Postgres address is not valid: expected postgres://USER:PASSWORD@HOST:PORT/DATABASE")
	}
	config.MaxConns = max(config.MaxConns, minPoolSize)
	config.MaxConnIdleTime = time.Minute
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 10*time.Second)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	return pool, nil
}

// Now returns the database's time, the one clock that all processes share.
func Now(ctx context.Context, db DB) (time.Time, error) {
	return Value[time.Time](ctx, db, `SELECT clock_timestamp()`)
}

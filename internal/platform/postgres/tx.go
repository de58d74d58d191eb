package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Tx is a transaction that saves round trips, which cost more than most of its statements. BEGIN, COMMIT and
// whatever is queued travel with the statements whose results are needed. All run in the order of their calls.
type Tx struct {
	conn   *pgxpool.Conn
	queued *pgx.Batch
	// unchecked is set while a queued statement's result could still forbid the commit.
	unchecked bool
	// failed is the first error of a batch. Nothing is sent after it.
	failed error
}

// InTx runs apply in a transaction, and commits it unless apply or one of its statements fails.
func InTx(ctx context.Context, pool *pgxpool.Pool, apply func(*Tx) error) error {
	return inTx(ctx, pool, `BEGIN`, apply)
}

// InSnapshot is InTx for reading: all its statements see the database as it was at the first.
func InSnapshot(ctx context.Context, pool *pgxpool.Pool, read func(*Tx) error) error {
	return inTx(ctx, pool, `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`, read)
}

func inTx(ctx context.Context, pool *pgxpool.Pool, begin string, apply func(*Tx) error) error {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if conn.Conn().PgConn().TxStatus() != 'I' {
			// If this fails too, the pool closes the connection.
			_, _ = conn.Exec(ctx, `ROLLBACK`)
		}
		conn.Release()
	}()
	tx := &Tx{conn: conn, queued: new(pgx.Batch)}
	tx.Queue(begin)
	// Postgres ends a transaction whose process is frozen or cut off, since its locks would stop the others.
	tx.Queue(`SET LOCAL idle_in_transaction_session_timeout = '45s'`)
	if err := apply(tx); err != nil {
		return err
	}
	if tx.unchecked {
		if err := tx.flush(ctx); err != nil {
			return err
		}
	}
	tx.Require(`COMMIT`, nil, func(tag pgconn.CommandTag) error {
		if tag.String() == "ROLLBACK" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	return tx.flush(ctx)
}

// Queue runs a statement whose result is not needed. In a Tx that happens with the next round trip, which also
// reports its error, so args must not change meanwhile.
func Queue(ctx context.Context, db DB, sql string, args ...any) error {
	if tx, ok := db.(interface{ Queue(string, ...any) }); ok {
		tx.Queue(sql, args...)
		return nil
	}
	_, err := db.Exec(ctx, sql, args...)
	return err
}

// Queue adds a statement to the next round trip.
func (tx *Tx) Queue(sql string, args ...any) { tx.queued.Queue(sql, args...) }

// Require queues a statement. If check refuses its result, the transaction fails with that error.
func (tx *Tx) Require(sql string, args []any, check func(pgconn.CommandTag) error) {
	tx.queued.Queue(sql, args...).Exec(check)
	tx.unchecked = true
}

func (tx *Tx) flush(ctx context.Context) error {
	batch := tx.queued
	tx.queued, tx.unchecked = new(pgx.Batch), false
	if tx.failed == nil && batch.Len() > 0 {
		tx.failed = tx.conn.SendBatch(ctx, batch).Close()
	}
	return tx.failed
}

// Exec implements DB.
func (tx *Tx) Exec(ctx context.Context, sql string, args ...any) (tag pgconn.CommandTag, err error) {
	tx.queued.Queue(sql, args...).Exec(func(result pgconn.CommandTag) error {
		tag = result
		return nil
	})
	err = tx.flush(ctx)
	return tag, err
}

// QueryRow implements DB. The statement runs when the row is scanned.
func (tx *Tx) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return scanner(func(into ...any) error {
		var none error
		tx.queued.Queue(sql, args...).QueryRow(func(row pgx.Row) error {
			err := row.Scan(into...)
			if errors.Is(err, pgx.ErrNoRows) {
				none, err = err, nil
			}
			return err
		})
		if err := tx.flush(ctx); err != nil {
			return err
		}
		return none
	})
}

type scanner func(into ...any) error

func (s scanner) Scan(into ...any) error { return s(into...) }

// Query implements DB.
func (tx *Tx) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	if err := tx.flush(ctx); err != nil {
		return failedRows{err: err}, err
	}
	return tx.conn.Query(ctx, sql, args...)
}

// failedRows carry the error to callers that look for it there, as pgx lets them. They have no row to read.
type failedRows struct {
	pgx.Rows
	err error
}

func (r failedRows) Next() bool { return false }
func (r failedRows) Err() error { return r.err }
func (r failedRows) Close()     {}

// CopyFrom is pgx's.
func (tx *Tx) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error) {
	if err := tx.flush(ctx); err != nil {
		return 0, err
	}
	return tx.conn.CopyFrom(ctx, table, columns, rows)
}

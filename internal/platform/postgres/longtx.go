package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// beginner is a pool or a connection.
type beginner interface {
	BeginTx(context.Context, pgx.TxOptions) (pgx.Tx, error)
}

// InLongTx runs apply in a transaction without InTx's idle timeout. It is for work that waits on a stream of the
// operator's, such as a restore from a pipe, and whose locks stop no running stage.
func InLongTx(ctx context.Context, db beginner, apply func(pgx.Tx) error) error {
	return pgx.BeginTxFunc(ctx, db, pgx.TxOptions{}, apply) //nolint:forbidigo // This package is their home.
}

// InLongSnapshot is InSnapshot without the idle timeout, for a backup or an export whose reader may pause.
func InLongSnapshot(ctx context.Context, db beginner, read func(pgx.Tx) error) error {
	options := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return pgx.BeginTxFunc(ctx, db, options, read) //nolint:forbidigo // This package is their home.
}

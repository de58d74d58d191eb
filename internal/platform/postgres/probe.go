package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// ErrUnwritable is wrapped by the error of a database that answers and cannot store anything.
var ErrUnwritable = errors.New("the database cannot be written to")

// Probe fails unless Postgres answers and can grow a file. A plain write would show nothing, since on a full disk it
// still fits the pages and the log that exist.
func Probe(ctx context.Context, pool *pgxpool.Pool) error {
	_, err := pool.Exec(ctx, `CREATE TEMPORARY TABLE probe ON COMMIT DROP AS SELECT generate_series(1, 2000)`)
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case refused && refusal.Code == "42501": // the role may not make temporary tables
		return nil
	case refused && (refusal.Code == "53100" || refusal.Code == "25006"): // the disk is full; the server is read-only
		return fmt.Errorf("%w: %w", ErrUnwritable, err)
	}
	return err
}

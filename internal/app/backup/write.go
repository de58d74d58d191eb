package backup

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/klauspost/compress/zstd"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Write streams the database as it is at one moment. Other work goes on meanwhile; only a migration has to wait.
func Write(ctx context.Context, pool *pgxpool.Pool, release string, out io.Writer) (summary Summary, err error) {
	conn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return Summary{}, err
	}
	// Closing ends the snapshot and its locks, whatever state the connection is in.
	defer conn.Close(context.WithoutCancel(ctx))
	// A table that a migration rewrote between the snapshot and its lock would look empty.
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock_shared($1)`, postgres.MigrationLock); err != nil {
		return Summary{}, err
	}
	err = postgres.InLongSnapshot(ctx, conn, func(tx pgx.Tx) (err error) {
		summary, err = write(ctx, tx, release, out)
		return err
	})
	return summary, err
}

func write(ctx context.Context, tx pgx.Tx, release string, out io.Writer) (Summary, error) {
	manifest, err := describe(ctx, tx)
	if err != nil {
		return Summary{}, err
	}
	manifest.Release = release
	header, err := json.Marshal(manifest)
	if err != nil {
		return Summary{}, err
	}

	// Binary values come as hex digits, in which there are no repeats to find, only half of each byte to drop.
	packed, err := zstd.NewWriter(out, zstd.WithAllLitEntropyCompression(true), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return Summary{}, err
	}
	sum := sha256.New()
	text := io.MultiWriter(packed, sum)
	if _, err := fmt.Fprintf(text, "%s%s\n%s\n", magic, format, header); err != nil {
		return Summary{}, err
	}
	summary := manifest.summary()
	for _, table := range manifest.Tables {
		copied, err := tx.Conn().PgConn().CopyTo(ctx, text, table.copySQL("TO STDOUT"))
		if err == nil {
			_, err = io.WriteString(text, endOfTable)
		}
		if err != nil {
			return Summary{}, fmt.Errorf("copy %s: %w", table.Name, err)
		}
		summary.Rows += copied.RowsAffected()
	}
	_, err = packed.Write(trailer(sum))
	return summary, errors.Join(err, packed.Close())
}

// describe lists what the snapshot holds. It locks each table against changes of its shape, and then lets go of the
// migration lock.
func describe(ctx context.Context, tx pgx.Tx) (m Manifest, err error) {
	if _, err := tx.Exec(ctx, sessionSQL); err != nil {
		return m, err
	}
	if m.Schema, err = postgres.StoredSchema(ctx, tx); err != nil {
		return m, err
	}
	if m.Schema == 0 {
		return m, errors.New("labelwire has never used this database, so there is nothing to back up")
	}
	if m.Tables, err = listTables(ctx, tx); err != nil {
		return m, err
	}
	if err := lockTables(ctx, tx, m.Tables, "ACCESS SHARE"); err != nil {
		return m, err
	}
	if err := tx.QueryRow(ctx, `SELECT now(), pg_advisory_unlock_shared($1)`, postgres.MigrationLock).Scan(&m.TakenAt, nil); err != nil {
		return m, err
	}
	m.TakenAt = m.TakenAt.UTC()
	// Sequences stand outside the snapshot. Read after it began, they are past every id in it.
	m.Sequences, err = listSequences(ctx, tx)
	return m, err
}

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
func Write(ctx context.Context, pool *pgxpool.Pool, release string, out io.Writer) (Summary, error) {
	conn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return Summary{}, err
	}
	// Closing ends the snapshot and its locks, whatever state the connection is in.
	defer conn.Close(context.WithoutCancel(ctx))
	manifest, err := snapshot(ctx, conn)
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
		copied, err := conn.PgConn().CopyTo(ctx, text, table.copySQL("TO STDOUT"))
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

// snapshot leaves conn in a transaction that sees one moment, with each table locked against changes of its shape.
func snapshot(ctx context.Context, conn *pgx.Conn) (m Manifest, err error) {
	// A table that a migration rewrote between the snapshot and the lock would look empty.
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock_shared($1)`, postgres.MigrationLock); err != nil {
		return m, err
	}
	if _, err := conn.Exec(ctx, `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; `+sessionSQL); err != nil {
		return m, err
	}
	if m.Schema, err = postgres.StoredSchema(ctx, conn); err != nil {
		return m, err
	}
	if m.Schema == 0 {
		return m, errors.New("labelwire has never used this database, so there is nothing to back up")
	}
	if m.Tables, err = listTables(ctx, conn); err != nil {
		return m, err
	}
	if err := lockTables(ctx, conn, m.Tables, "ACCESS SHARE"); err != nil {
		return m, err
	}
	if err := conn.QueryRow(ctx, `SELECT now(), pg_advisory_unlock_shared($1)`, postgres.MigrationLock).Scan(&m.TakenAt, nil); err != nil {
		return m, err
	}
	m.TakenAt = m.TakenAt.UTC()
	// Sequences stand outside the snapshot. Read after it began, they are past every id in it.
	m.Sequences, err = listSequences(ctx, conn)
	return m, err
}

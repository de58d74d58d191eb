package audit

import (
	"context"
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

const (
	sealBatch = 500
	// sealLock is the advisory lock under which the chain grows.
	sealLock = 0x6c77_0011
)

// UnsealedSQL is true while a record waits for Seal. It lets a caller ask in the same round trip as something else.
const UnsealedSQL = `EXISTS (SELECT FROM audit WHERE seq IS NULL)`

// Seal numbers and chains the oldest records that are not yet in the chain, and reports whether more may wait.
// Pass a transaction.
func Seal(ctx context.Context, tx postgres.DB) (more bool, err error) {
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, sealLock); err != nil {
		return false, err
	}
	rows, _ := tx.Query(ctx, `SELECT id, body FROM audit WHERE seq IS NULL ORDER BY id LIMIT $1`, sealBatch)
	open, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		ID   int64
		Body string
	}])
	if err != nil || len(open) == 0 {
		return false, err
	}
	var seq int64
	var hash string
	err = tx.QueryRow(ctx, `SELECT seq, hash FROM audit WHERE seq IS NOT NULL ORDER BY seq DESC LIMIT 1`).Scan(&seq, &hash)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return false, err
	}
	var ids, seqs []int64
	var hashes []string
	for _, record := range open {
		seq++
		hash = link(hash, seq, record.Body)
		ids, seqs, hashes = append(ids, record.ID), append(seqs, seq), append(hashes, hash)
	}
	_, err = tx.Exec(ctx, `
		UPDATE audit SET seq = sealed.seq, hash = sealed.hash
		FROM unnest($1::bigint[], $2::bigint[], $3::text[]) AS sealed (id, seq, hash)
		WHERE audit.id = sealed.id AND audit.id = ANY($1)`, ids, seqs, hashes)
	return len(open) == sealBatch, err
}

// link returns a record's hash, given that of the record before it ("" for the first).
func link(previous string, seq int64, body string) string {
	return digest(previous + "\n" + strconv.FormatInt(seq, 10) + "\n" + body)
}

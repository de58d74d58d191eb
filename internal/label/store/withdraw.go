package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// WithdrawalOrder names a version that was ingested by mistake.
type WithdrawalOrder struct {
	Version int    `json:"version" minimum:"1"`
	Reason  string `json:"reason" minLength:"1" maxLength:"1000" doc:"subscribers see it, and it cannot be edited or erased"`
}

// Withdrawal is the record of a version that was taken back.
type Withdrawal struct {
	ID           int64     `json:"id"`
	SetID        string    `json:"set_id"`
	Version      int       `json:"version"`
	SourceSHA256 string    `json:"source_sha256"`
	Reason       string    `json:"reason"`
	Actor        string    `json:"actor,omitempty"`
	Time         time.Time `json:"time"`
}

// WithdrawalResult is a withdrawal and what it leaves.
type WithdrawalResult struct {
	Withdrawal
	CurrentVersion int      `json:"current_version" doc:"0 if the label has no version left"`
	Unblocked      []string `json:"unblocked" doc:"the names of files that were turned away for having its number, and can now be submitted again"`
}

// LockSet holds off new versions of a set until tx ends, and returns its current one, or zero.
func LockSet(ctx context.Context, tx postgres.DB, setID string) (int, error) {
	return postgres.Value[int](ctx, tx, `
		SELECT coalesce((SELECT current_version FROM label_sets WHERE set_id = $1 FOR NO KEY UPDATE), 0)`, setID)
}

// Withdraw frees a version's number, and makes the highest that remains current. Its file is kept, and is not taken in again.
// Pass a transaction that holds LockSet.
func Withdraw(ctx context.Context, tx postgres.DB, setID string, order WithdrawalOrder) (WithdrawalResult, error) {
	w := WithdrawalResult{Withdrawal: Withdrawal{SetID: setID, Version: order.Version, Reason: order.Reason, Actor: audit.Actor(ctx)}}
	err := tx.QueryRow(ctx, `
		WITH listed AS (DELETE FROM label_versions WHERE set_id = $1 AND version = $2),
			gone AS (DELETE FROM label_texts WHERE set_id = $1 AND version = $2 RETURNING source_sha256, renderer)
		INSERT INTO label_withdrawals (set_id, version, source_sha256, renderer, reason, actor)
		SELECT $1, $2, source_sha256, renderer, $3, $4 FROM gone RETURNING id, source_sha256, created_at`,
		setID, w.Version, w.Reason, w.Actor).Scan(&w.ID, &w.SourceSHA256, &w.Time)
	if errors.Is(err, pgx.ErrNoRows) {
		return w, notLoaded(setID, w.Version)
	}
	if err != nil {
		return w, fmt.Errorf("withdraw label %s v%d: %w", setID, w.Version, err)
	}
	w.Time = w.Time.UTC()
	// A second statement sees the chunks that were being saved during the first.
	err = tx.QueryRow(ctx, `
		WITH uncut AS (DELETE FROM label_chunks WHERE set_id = $1 AND version = $2),
			barred AS (
				UPDATE sources SET state = 'withdrawn', detail = format('version %s of label %s was withdrawn: %s', version, set_id, $3::text)
				WHERE set_id = $1 AND version = $2 AND state IN ('stored', 'duplicate')),
			freed AS (
				UPDATE sources SET state = 'rejected', detail = 'the version in its way has been withdrawn; submit it again'
				WHERE set_id = $1 AND version = $2 AND state = 'conflict' RETURNING name),
			moved AS (
				UPDATE label_sets SET current_version = (SELECT coalesce(max(version), 0) FROM label_versions WHERE set_id = $1)
				WHERE set_id = $1 RETURNING current_version)
		SELECT coalesce((SELECT current_version FROM moved), 0), ARRAY(SELECT name FROM freed ORDER BY name)`,
		setID, w.Version, w.Reason).Scan(&w.CurrentVersion, &w.Unblocked)
	if err != nil {
		return w, fmt.Errorf("withdraw label %s v%d: %w", setID, w.Version, err)
	}
	return w, audit.Record(ctx, tx, audit.Entry{Kind: "label.withdrawn", Subject: setID, Detail: w})
}

// Withdrawals lists a set's withdrawals, oldest first.
func Withdrawals(ctx context.Context, db postgres.DB, setID string) ([]Withdrawal, error) {
	return postgres.Rows[Withdrawal](ctx, db, `
		SELECT id, set_id, version, source_sha256, reason, actor, created_at FROM label_withdrawals WHERE set_id = $1 ORDER BY id`, setID)
}

// WithdrawnSource returns the file of a withdrawn version, against which the answers that quoted it still verify.
func WithdrawnSource(ctx context.Context, db postgres.DB, setID string, id int64) ([]byte, error) {
	hash, err := postgres.Value[string](ctx, db, `SELECT source_sha256 FROM label_withdrawals WHERE set_id = $1 AND id = $2`, setID, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, apierr.NotFound("label %s has no withdrawal %d", setID, id)
	}
	if err != nil {
		return nil, err
	}
	return Source(ctx, db, hash)
}

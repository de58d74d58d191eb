// Package audit keeps the append-only, hash-chained record of what labelwire did.
package audit

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Trail is the subject of acts on the trail as a whole.
const Trail = "audit"

// Entry is one act to record.
type Entry struct {
	// Kind names the act, such as "retrieve" or "label.stored".
	Kind string
	// Subject is the id of what it was done to: a question, a label set, a change.
	Subject string
	// Duration is how long the act took, where that is of interest.
	Duration time.Duration
	// Detail joins the chain and can never be erased.
	Detail any
	// Private is text that may hold patient details. Only its salted hash joins the chain.
	Private any
}

// Body is the part of a record that the chain covers.
type Body struct {
	Time        time.Time       `json:"time"`
	Kind        string          `json:"kind"`
	Subject     string          `json:"subject"`
	Actor       string          `json:"actor,omitempty"`
	DurationMS  float64         `json:"duration_ms,omitempty"`
	Detail      json.RawMessage `json:"detail,omitempty"`
	PrivateHash string          `json:"private_hash,omitempty"`
}

// Step is a stored record, for reading.
type Step struct {
	Seq int64 `json:"seq,omitempty" doc:"its place in the chain, given a moment after it is stored"`
	Body
	Private json.RawMessage `json:"private,omitempty"`
}

type actorKey struct{}

// WithActor names who is acting, such as an API key, in the records made under ctx.
func WithActor(ctx context.Context, actor string) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// Actor returns the name given to WithActor, or "".
func Actor(ctx context.Context) string {
	actor, _ := ctx.Value(actorKey{}).(string)
	return actor
}

// Record stores an entry. Pass the transaction that makes the change, so that both happen or neither.
func Record(ctx context.Context, db postgres.DB, e Entry) error {
	body := Body{
		Time: time.Now().UTC(), Kind: e.Kind, Subject: e.Subject, Actor: Actor(ctx),
		DurationMS: float64(e.Duration.Microseconds()) / 1000,
	}
	var private []byte
	var salt string
	var err error
	if e.Detail != nil {
		if body.Detail, err = json.Marshal(e.Detail); err != nil {
			return fmt.Errorf("audit %s: %w", e.Kind, err)
		}
	}
	if e.Private != nil {
		if private, err = json.Marshal(e.Private); err != nil {
			return fmt.Errorf("audit %s: %w", e.Kind, err)
		}
		salt = rand.Text()
		body.PrivateHash = privateHash(salt, string(private))
	}
	text, err := json.Marshal(body)
	if err != nil {
		return fmt.Errorf("audit %s: %w", e.Kind, err)
	}
	err = postgres.Queue(ctx, db, `
		WITH record AS (INSERT INTO audit (subject, body) VALUES ($1, $2) RETURNING id)
		INSERT INTO audit_private (audit_id, salt, body) SELECT id, $3, $4 FROM record WHERE $3 <> ''`,
		e.Subject, string(text), salt, string(private))
	if err != nil {
		return fmt.Errorf("audit %s: %w", e.Kind, err)
	}
	return nil
}

// Steps returns the records about one subject, oldest first.
func Steps(ctx context.Context, db postgres.DB, subject string) ([]Step, error) {
	rows, _ := db.Query(ctx, `
		SELECT coalesce(a.seq, 0), a.body::json, p.body::json
		FROM audit a LEFT JOIN audit_private p ON p.audit_id = a.id
		WHERE a.subject = $1 ORDER BY a.id`, subject)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Step, error) {
		var step Step
		err := row.Scan(&step.Seq, &step.Body, (*[]byte)(&step.Private))
		return step, err
	})
}

// erasure is the kind of record that accounts for missing private text.
const erasure = "erase"

// Erase removes the private text of a subject's records, and records that it did. Pass a transaction.
func Erase(ctx context.Context, tx postgres.DB, subject string) error {
	_, err := tx.Exec(ctx, `DELETE FROM audit_private WHERE audit_id IN (SELECT id FROM audit WHERE subject = $1)`, subject)
	if err != nil {
		return fmt.Errorf("erase the text about %s: %w", subject, err)
	}
	return Record(ctx, tx, Entry{Kind: erasure, Subject: subject})
}

func privateHash(salt, text string) string {
	return digest(salt + "\n" + text)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

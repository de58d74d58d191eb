package store

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Assessment is what a reviewer submits.
type Assessment struct {
	Reviewer string `json:"reviewer" minLength:"1" maxLength:"200" doc:"who assessed the change"`
	Decision string `json:"decision" enum:"no_action,action_needed,escalated,done"`
	Note     string `json:"note,omitempty" maxLength:"10000"`
}

// AddReview appends a review and its audit record. Pass a transaction, so that both are stored or neither.
func AddReview(ctx context.Context, tx postgres.DB, changeID string, a Assessment) (schemas.Review, error) {
	changeID, err := FullID(ctx, tx, changeID)
	if err != nil {
		return schemas.Review{}, err
	}
	r := schemas.Review{ChangeID: changeID, Reviewer: strings.TrimSpace(a.Reviewer), Decision: a.Decision, Note: a.Note}
	if r.Reviewer == "" {
		return r, apierr.Invalid("a review needs the reviewer's name")
	}
	if key := access.CallerOf(ctx).Key; key != nil {
		r.Key = key.Name
	}
	err = tx.QueryRow(ctx, `
		INSERT INTO change_reviews (change_id, reviewer, decision, note, key_name) SELECT id, $2, $3, $4, $5 FROM changes WHERE id = $1
		RETURNING created_at`, changeID, r.Reviewer, r.Decision, r.Note, r.Key).Scan(&r.Timestamp)
	if errors.Is(err, pgx.ErrNoRows) {
		return r, notRecorded(changeID)
	}
	if err != nil {
		return r, err
	}
	r.Timestamp = r.Timestamp.UTC()
	return r, audit.Record(ctx, tx, audit.Entry{Kind: "change.reviewed", Subject: changeID, Detail: r})
}

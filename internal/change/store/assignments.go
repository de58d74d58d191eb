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

// Me stands for the name of the caller's key.
const Me = "me"

// AssignmentOrder gives a change to someone.
type AssignmentOrder struct {
	Assignee string `json:"assignee" maxLength:"200" doc:"a person's or a key's name, or me for the caller's key; empty takes the change back"`
	Due      string `json:"due,omitempty" format:"date"`
}

// Person tidies a name, and reads Me.
func Person(ctx context.Context, name string) (string, error) {
	if name = strings.Join(strings.Fields(name), " "); !strings.EqualFold(name, Me) {
		return name, nil
	}
	if key := access.CallerOf(ctx).Key; key != nil {
		return key.Name, nil
	}
	return "", apierr.Invalid("without an API key there is no telling who %q is: give your name", Me)
}

// Assign records an assignment and its audit record, in a transaction.
func Assign(ctx context.Context, tx postgres.DB, changeID string, order AssignmentOrder) (a schemas.Assignment, err error) {
	if changeID, err = FullID(ctx, tx, changeID); err != nil {
		return a, err
	}
	if a.Assignee, err = Person(ctx, order.Assignee); err != nil {
		return a, err
	}
	if a.Due = order.Due; a.Assignee == "" && a.Due != "" {
		return a, apierr.Invalid("a due date needs someone to whom the change is assigned")
	}
	err = tx.QueryRow(ctx, `
		INSERT INTO change_assignments (change_id, assignee, due) SELECT id, $2, $3 FROM changes WHERE id = $1
		RETURNING created_at`, changeID, a.Assignee, a.Due).Scan(&a.Timestamp)
	if errors.Is(err, pgx.ErrNoRows) {
		return a, notRecorded(changeID)
	}
	if err != nil {
		return a, err
	}
	a.Timestamp = a.Timestamp.UTC()
	return a, audit.Record(ctx, tx, audit.Entry{Kind: "change.assigned", Subject: changeID, Detail: a})
}

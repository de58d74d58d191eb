// Package erasure removes askers' words from Postgres, by question or by age, and leaves the audit chain valid.
package erasure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/idempotency"
	"github.com/labelwire/labelwire/topics"
)

// batch is small, because no live answer can be stored while a batch is being erased.
const batch = 50

// ErasureOrder says which questions to erase.
type ErasureOrder struct {
	IDs    []string  `json:"ids,omitempty" maxItems:"1000" doc:"ids of questions or answers"`
	Before time.Time `json:"before,omitzero" required:"false" doc:"or every question that was accepted before this time"`
}

// ErasureCount says what an order did.
type ErasureCount struct {
	Erased  int `json:"erased" doc:"questions, without those that had been erased before"`
	Pending int `json:"pending" doc:"questions old enough that were left, because they are still being answered"`
}

// Eraser carries out orders.
type Eraser struct {
	Pool *pgxpool.Pool
	// Copies removes what other features keep of one question, given the id under which it was asked.
	Copies func(ctx context.Context, tx *topics.Tx, id string) error
	// Unasked removes text from before a time that never became a question, such as a sheet's bad rows.
	Unasked func(ctx context.Context, tx *topics.Tx, before time.Time) error
}

// Erase carries out an order. One that names ids is done whole or not at all. One by age that fails can be given again.
func (e Eraser) Erase(ctx context.Context, order ErasureOrder) (count ErasureCount, err error) {
	if (len(order.IDs) == 0) == order.Before.IsZero() {
		return count, apierr.Invalid("give either ids or before")
	}
	if len(order.IDs) == 0 {
		return e.byAge(ctx, order.Before)
	}
	err = topics.InTx(ctx, e.Pool, func(tx *topics.Tx) error {
		for _, id := range order.IDs {
			if err := e.one(ctx, tx, id, &count); err != nil {
				return err
			}
			if count.Pending > 0 {
				return apierr.Conflict("question %s is still being answered; erase it when that is done", id)
			}
		}
		return nil
	})
	return count, err
}

func (e Eraser) byAge(ctx context.Context, before time.Time) (count ErasureCount, err error) {
	for after := ""; ; {
		ids, err := answers.Unerased(ctx, e.Pool, before, after, batch)
		if err != nil {
			return count, fmt.Errorf("find old questions: %w", err)
		}
		if len(ids) == 0 {
			break
		}
		err = topics.InTx(ctx, e.Pool, func(tx *topics.Tx) error {
			for _, id := range ids {
				// A job that is cancelled takes its unanswered questions with it.
				if err := e.one(ctx, tx, id, &count); err != nil && !errors.Is(err, apierr.ErrNotFound) {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return count, err
		}
		after = ids[len(ids)-1]
	}
	return count, topics.InTx(ctx, e.Pool, func(tx *topics.Tx) error {
		if err := e.Unasked(ctx, tx, before); err != nil {
			return err
		}
		if err := errors.Join(answers.DiscardUnread(ctx, tx, before), idempotency.Forget(ctx, tx, before)); err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Entry{Kind: "audit.erased_by_age", Subject: audit.Trail, Detail: map[string]any{
			"before": before.UTC(), "erased": count.Erased, "pending": count.Pending,
		}})
	})
}

func (e Eraser) one(ctx context.Context, tx *topics.Tx, id string, count *ErasureCount) error {
	erased, pending, err := answers.ErasureState(ctx, tx, id)
	if err != nil {
		return err
	}
	if pending {
		count.Pending++
		return nil
	}
	if err := recall.Erase(ctx, tx, id); err != nil {
		return err
	}
	// One that was erased before is gone through again, since an earlier release took less.
	if !erased {
		count.Erased++
	}
	asked, err := recall.First(ctx, tx, id)
	if err != nil {
		return err
	}
	return e.Copies(ctx, tx, asked)
}

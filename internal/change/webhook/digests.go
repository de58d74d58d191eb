package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/change/email"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// Values of Webhook.Digest.
const (
	Daily  = "daily"
	Weekly = "weekly"
)

// QueueDigests queues each digest whose day, or week from Monday to Sunday, has ended in UTC. It starts on the day after
// the one before ended, so that no day is lost while nothing runs.
func QueueDigests(ctx context.Context, pool *pgxpool.Pool, now time.Time) error {
	yesterday := now.UTC().AddDate(0, 0, -1)
	type period struct{ Name, Since, Until string }
	due, err := postgres.Rows[period](ctx, pool, `
		SELECT name, (digest_through + 1)::text, until::text
		FROM webhooks, LATERAL (SELECT CASE digest WHEN 'daily' THEN $1::date WHEN 'weekly' THEN $2::date END AS until) ended
		WHERE until > digest_through`, yesterday, yesterday.AddDate(0, 0, -int(yesterday.Weekday())))
	for _, p := range due {
		if failure := queueDigest(ctx, pool, p.Name, changestore.Choice{Since: p.Since, Until: p.Until}, now); failure != nil {
			err = errors.Join(err, fmt.Errorf("make the digest for %s: %w", p.Name, failure))
		}
	}
	return err
}

func queueDigest(ctx context.Context, pool *pgxpool.Pool, name string, choice changestore.Choice, now time.Time) error {
	hook, err := Get(ctx, pool, name)
	if err != nil {
		return err
	}
	rules, err := hook.Rules(ctx, pool)
	if err != nil {
		return err
	}
	choice.Watchlist, choice.Category, choice.Importance = hook.Watchlist, rules.Category, rules.Importance
	d, err := choice.Digest(ctx, pool, changestore.Part{}, now)
	if err != nil {
		return err
	}
	letter, err := email.Digest(d, hook.Watchlist)
	if err != nil {
		return err
	}
	body, err := json.Marshal(letter)
	if err != nil {
		return err
	}
	return postgres.InTx(ctx, pool, func(tx *postgres.Tx) error {
		// Of two processes that made the same digest, one finds the day taken.
		tag, err := tx.Exec(ctx, `UPDATE webhooks SET digest_through = $3 WHERE name = $1 AND digest_through < $2`, name, choice.Since, choice.Until)
		if err != nil || tag.RowsAffected() == 0 {
			return err
		}
		return queue(ctx, tx, Delivery{Webhook: name, MessageID: "msg_" + event.ID(name, "digest", choice.Until), Type: "labelwire.digest", Title: letter.Subject}, body)
	})
}

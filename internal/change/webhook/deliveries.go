package webhook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/change/email"
	"github.com/labelwire/labelwire/internal/change/wording"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Values of Delivery.State.
const (
	Pending   = "pending"
	Delivered = "delivered"
	Failed    = "failed"
)

// Delivery is one message to one webhook.
type Delivery struct {
	ID        int64             `json:"id"`
	Webhook   string            `json:"webhook"`
	MessageID string            `json:"message_id" doc:"the webhook-id header, the same in each attempt"`
	Type      string            `json:"type"`
	ChangeID  string            `json:"change_id,omitempty"`
	Title     string            `json:"title,omitempty" doc:"the drug, labeler and versions, or a digest's period"`
	State     string            `json:"state" enum:"pending,delivered,failed"`
	CreatedAt time.Time         `json:"created_at"`
	DueAt     *time.Time        `json:"next_attempt_at,omitempty"`
	Attempts  []DeliveryAttempt `json:"attempts" doc:"oldest first"`
}

// DeliveryAttempt is one request. The reply's body is not kept, so a webhook cannot be used to read from other servers.
type DeliveryAttempt struct {
	Time       time.Time `json:"time"`
	DurationMS int64     `json:"duration_ms"`
	Status     int       `json:"status,omitempty" doc:"the HTTP status or SMTP code, if there was a reply"`
	Error      string    `json:"error,omitempty"`
}

const (
	signal   = "webhooks"
	testType = "labelwire.webhook.test"
	// notATest holds for the deliveries that are tried again, and counted.
	notATest = `type <> '` + testType + `'`
)

func wake(ctx context.Context, tx postgres.DB) error {
	_, err := tx.Exec(ctx, postgres.SignalSQL, signal)
	return err
}

// payload has the shape that the standard recommends.
type payload struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      any       `json:"data"`
}

func (w Webhook) body(p payload, text string, letter email.Letter) ([]byte, error) {
	switch w.Format {
	case Slack:
		return wording.Slack(text)
	case Email:
		return json.Marshal(letter)
	}
	return json.Marshal(p)
}

// Queue stores the delivery of a change, once. It does nothing for a webhook that has been deleted meanwhile.
// announced is the change as its event holds it, and whole has all its edits.
func Queue(ctx context.Context, tx postgres.DB, hook Webhook, announced, whole schemas.Change, watched wording.Watched) error {
	p := payload{Type: "labelwire.label." + announced.Event, Timestamp: announced.DetectedAt, Data: announced}
	if p.Timestamp.IsZero() {
		p.Timestamp = time.Now().UTC()
	}
	body, err := hook.body(p, wording.Text(whole, watched), email.Alert(whole, watched))
	if err != nil {
		return err
	}
	return queue(ctx, tx, Delivery{
		Webhook: hook.Name, MessageID: "msg_" + event.ID(hook.Name, whole.ID), Type: p.Type, ChangeID: whole.ID, Title: wording.Title(whole),
	}, body)
}

func queue(ctx context.Context, tx postgres.DB, d Delivery, body []byte) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO webhook_deliveries (webhook, message_id, type, change_id, title, body)
		SELECT name, $2, $3, $4, $5, $6 FROM webhooks WHERE name = $1 FOR KEY SHARE ON CONFLICT DO NOTHING`,
		d.Webhook, d.MessageID, d.Type, d.ChangeID, d.Title, body)
	if err != nil {
		return fmt.Errorf("queue %s for webhook %s: %w", cmp.Or(d.ChangeID, d.Type), d.Webhook, err)
	}
	return wake(ctx, tx)
}

// IsTest holds for a delivery that is not tried again.
func (d Delivery) IsTest() bool { return d.Type == testType }

func deliveries(ctx context.Context, db postgres.DB, where string, args ...any) ([]Delivery, error) {
	rows, _ := db.Query(ctx, `
		SELECT id, webhook, message_id, type, change_id, title, state, created_at, CASE state WHEN 'pending' THEN due_at END, attempts
		FROM webhook_deliveries WHERE `+where, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Delivery, error) {
		d, err := pgx.RowToStructByPos[Delivery](row)
		if d.CreatedAt = d.CreatedAt.UTC(); d.DueAt != nil {
			d.DueAt = new(d.DueAt.UTC())
		}
		return d, err
	})
}

// Log returns a webhook's deliveries, newest first. state and before limit nothing if they are zero.
func Log(ctx context.Context, db postgres.DB, name, state string, before int64, limit int) ([]Delivery, error) {
	hook, err := Get(ctx, db, name)
	if err != nil {
		return nil, err
	}
	return deliveries(ctx, db, `webhook = $1 AND $2 IN ('', state) AND ($3::bigint = 0 OR id < $3) ORDER BY id DESC LIMIT $4`, hook.Name, state, before, limit)
}

// Redeliver starts deliveries afresh, in a transaction, and returns their ids. Without ids, it takes all that are
// retrying or have failed.
func Redeliver(ctx context.Context, tx postgres.DB, name string, ids []int64) ([]int64, error) {
	hook, err := Get(ctx, tx, name)
	if err != nil {
		return nil, err
	}
	found, err := postgres.Column[int64](ctx, tx, `
		UPDATE webhook_deliveries SET state = 'pending', tries = 0, due_at = now()
		WHERE webhook = $1 AND `+notATest+` AND (id = ANY($2) OR $3 AND state <> 'delivered' AND tries > 0) RETURNING id`,
		hook.Name, ids, len(ids) == 0)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if !slices.Contains(found, id) {
			return nil, apierr.NotFound("the webhook %s has no delivery %d of a change or digest; `labelwire notify log %[1]s` lists them", hook.Name, id)
		}
	}
	slices.Sort(found)
	if err := record(ctx, tx, "redelivered", hook.Name, map[string]any{"deliveries": found}); err != nil {
		return nil, err
	}
	return found, wake(ctx, tx)
}

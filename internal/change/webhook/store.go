// Package webhook keeps webhooks and their deliveries in Postgres, and sends them as Standard Webhooks specifies, or as e-mail.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/change/email"
	"github.com/labelwire/labelwire/internal/change/news"
	"github.com/labelwire/labelwire/internal/change/watchlist"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/schemas"
)

// Values of Webhook.Format.
const (
	JSON  = "json"
	Slack = "slack"
	Email = "email"
)

// Webhook is an endpoint and the changes that it is sent.
type Webhook struct {
	Name       string    `json:"name"`
	Origin     string    `json:"origin" doc:"the URL's scheme and host; the rest may be a secret, and is never shown. For e-mail, mailto: and the addresses"`
	Format     string    `json:"format" enum:"json,slack,email"`
	Watchlist  string    `json:"watchlist,omitempty"`
	Category   string    `json:"category" enum:"safety,use,other,packaging,editorial,none" doc:"the lowest that is sent, besides the watchlist's own"`
	Importance string    `json:"importance,omitempty" enum:"major,minor,nothing" doc:"the lowest that is sent, besides the watchlist's own"`
	Digest     string    `json:"digest,omitempty" enum:"daily,weekly" doc:"it is sent digests, in place of single changes"`
	Paused     bool      `json:"paused" doc:"deliveries are kept and not sent"`
	CreatedAt  time.Time `json:"created_at"`
	DeliveryCounts
	Secret string `json:"secret,omitempty" db:"-" doc:"given only when it is made"`
}

// DeliveryCounts counts the changes that have not been delivered.
type DeliveryCounts struct {
	Waiting  int `json:"waiting" doc:"not tried yet"`
	Retrying int `json:"retrying"`
	Failed   int `json:"failed" doc:"given up, until they are redelivered"`
}

// NewWebhook asks for a webhook.
type NewWebhook struct {
	Name       string `json:"name"`
	URL        string `json:"url" doc:"for e-mail, mailto: and addresses with commas between"`
	Format     string `json:"format,omitempty" enum:"json,slack,email" doc:"json by default, or email for a mailto: URL"`
	Watchlist  string `json:"watchlist,omitempty" doc:"by default, all labels"`
	Category   string `json:"category,omitempty" enum:"safety,use,other,packaging,editorial,none" doc:"the lowest to send; by default the watchlist's, or else other"`
	Importance string `json:"importance,omitempty" enum:"major,minor,nothing" doc:"the lowest to send; by default all, but major for e-mail that is sent at once"`
	Digest     string `json:"digest,omitempty" enum:"daily,weekly" doc:"for e-mail: send a digest when each day or week has ended in UTC, in place of single changes"`
}

// WebhookEdit changes a webhook. What it leaves out stays as it is.
type WebhookEdit struct {
	URL          string `json:"url,omitempty" doc:"undelivered changes go there too"`
	Paused       *bool  `json:"paused,omitempty"`
	RotateSecret bool   `json:"rotate_secret,omitempty" doc:"make a new secret, and sign with both for 24 hours"`
}

func newSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

func record(ctx context.Context, tx postgres.DB, act, name string, detail any) error {
	return audit.Record(ctx, tx, audit.Entry{Kind: "webhook." + act, Subject: "webhook:" + name, Detail: detail})
}

// Add stores a webhook in a transaction, and returns it with its secret.
func Add(ctx context.Context, tx postgres.DB, n NewWebhook) (hook Webhook, err error) {
	if n.Name, err = watchlist.CleanName(n.Name); err != nil {
		return hook, err
	}
	if n.Format == "" && strings.HasPrefix(n.URL, email.Scheme) {
		n.Format = Email
	}
	if n.URL, err = checkTarget(n.Format, n.URL); err != nil {
		return hook, err
	}
	if n.Digest != "" && n.Format != Email {
		return hook, apierr.Invalid("a digest is sent only as e-mail: give mailto: and an address")
	}
	if n.Format == Email && n.Digest == "" {
		n.Importance = cmp.Or(n.Importance, schemas.ImportanceMajor)
	}
	category := watchlist.DefaultCategory
	if n.Watchlist != "" {
		list, err := watchlist.Get(ctx, tx, n.Watchlist)
		if err != nil {
			return hook, err
		}
		n.Watchlist, category = list.Name, schemas.CategoryNone
	}
	secret := newSecret()
	tag, err := tx.Exec(ctx, `
		INSERT INTO webhooks (name, url, format, watchlist, category, secret, importance, digest)
		VALUES ($1, $2, $3, nullif($4, ''), $5, $6, $7, $8) ON CONFLICT DO NOTHING`,
		n.Name, n.URL, cmp.Or(n.Format, JSON), n.Watchlist, cmp.Or(n.Category, category), secret, n.Importance, n.Digest)
	if err != nil {
		return hook, fmt.Errorf("store webhook %s: %w", n.Name, err)
	}
	if tag.RowsAffected() == 0 {
		return hook, apierr.Conflict("there is a webhook named %s already", n.Name)
	}
	if hook, err = Get(ctx, tx, n.Name); err != nil {
		return hook, err
	}
	err = record(ctx, tx, "added", hook.Name, hook)
	hook.Secret = secret
	return hook, err
}

// checkTarget returns a URL as it is stored.
func checkTarget(format, target string) (string, error) {
	if format != Email {
		return target, checkURL(target)
	}
	_, err := email.Recipients(target)
	return email.Scheme + strings.TrimPrefix(target, email.Scheme), err
}

// Rules returns the watchlist's, if there is one, with the higher of its and the webhook's lowest category and importance.
func (w Webhook) Rules(ctx context.Context, db postgres.DB) (watchlist.Rules, error) {
	if w.Watchlist == "" {
		return watchlist.Rules{Category: w.Category, Importance: w.Importance}, nil
	}
	list, err := watchlist.Get(ctx, db, w.Watchlist)
	if schemas.CategoryRank(w.Category) > schemas.CategoryRank(list.Category) {
		list.Category = w.Category
	}
	if len(news.From(w.Importance)) < len(news.From(list.Importance)) {
		list.Importance = w.Importance
	}
	return list.Rules, err
}

func hooks(ctx context.Context, db postgres.DB, where string, args ...any) ([]Webhook, error) {
	rows, _ := db.Query(ctx, `
		SELECT name, url, format, coalesce(watchlist, ''), category, importance, digest, paused, created_at, counts.*
		FROM webhooks, LATERAL (
			SELECT count(*) FILTER (WHERE state = 'pending' AND tries = 0), count(*) FILTER (WHERE state = 'pending' AND tries > 0),
				count(*) FILTER (WHERE state = 'failed')
			FROM webhook_deliveries WHERE webhook = name AND state <> 'delivered' AND `+notATest+`) counts
		WHERE `+where, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Webhook, error) {
		hook, err := pgx.RowToStructByPos[Webhook](row)
		hook.Origin, hook.CreatedAt = origin(hook.Origin), hook.CreatedAt.UTC()
		return hook, err
	})
}

// List returns the webhooks whose names follow after. A limit of zero is none.
func List(ctx context.Context, db postgres.DB, after string, limit int) ([]Webhook, error) {
	return hooks(ctx, db, `name > $1 ORDER BY name LIMIT nullif($2, 0)`, after, limit)
}

// Get returns one webhook.
func Get(ctx context.Context, db postgres.DB, name string) (Webhook, error) {
	found, err := hooks(ctx, db, `name = $1`, strings.ToLower(name))
	if err != nil {
		return Webhook{}, fmt.Errorf("read webhook %q: %w", name, err)
	}
	if len(found) == 0 {
		return Webhook{}, apierr.NotFound("no webhook is named %q; `labelwire notify list` shows them", name)
	}
	return found[0], nil
}

// Edit applies an edit in a transaction. The webhook comes back with its secret only if that is new.
func Edit(ctx context.Context, tx postgres.DB, name string, edit WebhookEdit) (hook Webhook, err error) {
	if edit.URL != "" {
		if hook, err = Get(ctx, tx, name); err != nil {
			return hook, err
		}
		if edit.URL, err = checkTarget(hook.Format, edit.URL); err != nil {
			return hook, err
		}
	}
	name, secret := strings.ToLower(name), ""
	if edit.RotateSecret {
		secret = newSecret()
		_, err := tx.Exec(ctx, `UPDATE webhooks SET (secret, old_secret, old_secret_end) = ($2, secret, now() + interval '24 hours') WHERE name = $1`, name, secret)
		if err != nil {
			return hook, err
		}
	}
	_, err = tx.Exec(ctx, `UPDATE webhooks SET url = coalesce(nullif($2, ''), url), paused = coalesce($3, paused) WHERE name = $1`, name, edit.URL, edit.Paused)
	if err != nil {
		return hook, err
	}
	// Whoever fixes or resumes a webhook expects it to catch up now, not at the end of a long backoff.
	if edit.URL != "" || edit.Paused != nil && !*edit.Paused {
		_, err := tx.Exec(ctx, `UPDATE webhook_deliveries SET due_at = now() WHERE webhook = $1 AND state = 'pending' AND `+notATest, name)
		if err != nil {
			return hook, err
		}
	}
	if hook, err = Get(ctx, tx, name); err != nil {
		return hook, err
	}
	err = record(ctx, tx, "edited", name, map[string]any{"origin": hook.Origin, "new_url": edit.URL != "", "paused": hook.Paused, "new_secret": edit.RotateSecret})
	hook.Secret = secret
	return hook, cmp.Or(err, wake(ctx, tx))
}

// Delete forgets a webhook and its deliveries, in a transaction.
func Delete(ctx context.Context, tx postgres.DB, name string) error {
	hook, err := Get(ctx, tx, name)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM webhooks WHERE name = $1`, hook.Name); err != nil {
		return err
	}
	return record(ctx, tx, "deleted", hook.Name, hook)
}

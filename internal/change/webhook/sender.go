package webhook

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/labelwire/labelwire/internal/change/email"
	"github.com/labelwire/labelwire/internal/platform/download"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

// lease is how long a webhook stays with a process that dies while sending. No connection to Postgres is held
// meanwhile, so any number of endpoints may hang.
const lease = 2 * timeout

// Sender sends deliveries: those of one webhook one at a time, and all webhooks side by side. Several processes may each run one.
type Sender struct {
	// Mail is the server for webhooks that are sent as e-mail.
	Mail email.Config

	pool     *pgxpool.Pool
	log      *slog.Logger
	client   func() (*http.Client, error)
	failures *prometheus.CounterVec
}

// NewSender returns a sender that uses the proxy and the certificates that the environment names.
func NewSender(pool *pgxpool.Pool, log *slog.Logger) *Sender {
	return &Sender{pool: pool, log: log, failures: newFailures(), client: sync.OnceValues(func() (*http.Client, error) {
		transport, err := download.Transport()
		if err != nil {
			return nil, err
		}
		return realNetwork().client(transport), nil
	})}
}

// Run sends what is due until ctx ends.
func (s *Sender) Run(ctx context.Context, signals *postgres.Signals) {
	var draining sync.WaitGroup
	defer draining.Wait()
	warn := func(err error) {
		if err != nil && ctx.Err() == nil {
			s.log.WarnContext(ctx, "outage; trying again", "stage", "notify", "error", err)
		}
	}
	_ = signals.Until(ctx, signal, func() (bool, error) {
		names, err := s.claim(ctx, false)
		warn(err)
		for _, name := range names {
			draining.Go(func() { warn(s.drain(ctx, name, false)) })
		}
		return false, nil
	})
}

// Once makes the first attempt at each delivery that has had none. It leaves a webhook as soon as it proves to be down.
func (s *Sender) Once(ctx context.Context) error {
	names, err := s.claim(ctx, true)
	errs := make([]error, len(names))
	var draining sync.WaitGroup
	for i, name := range names {
		draining.Go(func() { errs[i] = s.drain(ctx, name, true) })
	}
	draining.Wait()
	return errors.Join(append(errs, err)...)
}

// due selects deliveries d of webhooks w. $1 keeps to first attempts.
const due = `d.webhook = w.name AND NOT w.paused AND d.state = 'pending' AND d.due_at <= now() AND (d.tries = 0 OR NOT $1)`

func (s *Sender) claim(ctx context.Context, firstOnly bool) ([]string, error) {
	return postgres.Column[string](ctx, s.pool, `
		UPDATE webhooks SET busy_until = now() + $2 WHERE name IN (
			SELECT name FROM webhooks w WHERE busy_until <= now() AND EXISTS (SELECT FROM webhook_deliveries d WHERE `+due+`)
			FOR NO KEY UPDATE SKIP LOCKED)
		RETURNING name`, firstOnly, lease)
}

// drain sends a claimed webhook's due deliveries, oldest first, and then lets it go.
func (s *Sender) drain(ctx context.Context, name string, firstOnly bool) (err error) {
	var rest time.Duration
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_, released := s.pool.Exec(ctx, `UPDATE webhooks SET busy_until = now() + $2 WHERE name = $1`, name, rest)
		err = errors.Join(err, released)
	}()
	for {
		next, err := postgres.Rows[message](ctx, s.pool, `
			WITH renewed AS (UPDATE webhooks SET busy_until = now() + $3 WHERE name = $2)`+
			selectMessage+` WHERE w.name = $2 AND `+due+` ORDER BY d.id LIMIT 1`, firstOnly, name, lease)
		if err != nil || len(next) == 0 {
			return err
		}
		o, err := s.attempt(ctx, next[0])
		if err == nil && next[0].Format == Slack {
			err = wait.For(ctx, slackPause)
		}
		if rest = o.rest; err != nil || rest > 0 || firstOnly && o.unreached() {
			return err
		}
	}
}

// attempt sends a message and stores the outcome. One that the end of ctx cuts short does not count.
func (s *Sender) attempt(ctx context.Context, m message) (outcome, error) {
	client, err := s.client()
	if err != nil {
		return outcome{}, err
	}
	o := m.send(ctx, client, s.Mail)
	if !o.delivered() {
		if ctx.Err() != nil {
			return outcome{}, ctx.Err()
		}
		s.failures.WithLabelValues(m.Webhook).Inc()
		s.log.WarnContext(ctx, "a webhook was not delivered", "webhook", m.Webhook, "delivery", m.ID, "error", o.Error)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := postgres.InTx(ctx, s.pool, func(tx *postgres.Tx) error { return store(ctx, tx, m, o) }); err != nil {
		return o, fmt.Errorf("store delivery %d of webhook %s: %w", m.ID, m.Webhook, err)
	}
	return o, nil
}

func store(ctx context.Context, tx postgres.DB, m message, o outcome) error {
	// The standard has a receiver end its subscription with 410. Every writer locks the webhook before its deliveries.
	gone := o.Status == http.StatusGone
	if _, err := tx.Exec(ctx, `UPDATE webhooks SET paused = paused OR $2 WHERE name = $1`, m.Webhook, gone); err != nil {
		return err
	}
	state, pause := m.next(o)
	_, err := tx.Exec(ctx, `
		UPDATE webhook_deliveries SET state = $2, tries = tries + 1, due_at = now() + $3, unreached = $4, attempts = attempts || $5::jsonb
		WHERE id = $1`, m.ID, state, pause, o.unreached(), []DeliveryAttempt{o.DeliveryAttempt})
	if err == nil && o.delivered() {
		_, err = tx.Exec(ctx, `UPDATE webhook_deliveries SET due_at = now(), unreached = false WHERE webhook = $1 AND state = 'pending' AND unreached`, m.Webhook)
	}
	if err == nil && gone {
		err = record(ctx, tx, "gone", m.Webhook, nil)
	}
	if err != nil || state == Pending {
		return err
	}
	return record(ctx, tx, state, m.Webhook, map[string]any{"delivery": m.ID, "change_id": m.ChangeID, "status": o.Status})
}

// Test sends a message that holds no change, at once and once only, and returns its delivery.
func (s *Sender) Test(ctx context.Context, name string) (Delivery, error) {
	hook, err := Get(ctx, s.pool, name)
	if err != nil {
		return Delivery{}, err
	}
	p := payload{Type: testType, Timestamp: time.Now().UTC(), Data: map[string]string{"webhook": hook.Name}}
	text := "This is a test of the labelwire webhook " + hook.Name + ". No label has changed."
	body, err := hook.body(p, text, email.Letter{Subject: "A test from labelwire", Parts: []email.Part{{Lines: []string{text}, LinkText: "Open the inbox", Path: "/"}}})
	if err != nil {
		return Delivery{}, err
	}
	// It counts as failed until it has arrived, which keeps it out of the queue.
	var id int64
	err = s.pool.QueryRow(ctx, `
		INSERT INTO webhook_deliveries (webhook, message_id, type, change_id, body, state) VALUES ($1, $2, $3, '', $4, 'failed') RETURNING id`,
		hook.Name, "msg_"+rand.Text(), p.Type, body).Scan(&id)
	if err != nil {
		return Delivery{}, err
	}
	rows, _ := s.pool.Query(ctx, selectMessage+` WHERE d.id = $1`, id)
	m, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[message])
	if err == nil {
		_, err = s.attempt(ctx, m)
	}
	if err != nil {
		return Delivery{}, err
	}
	logged, err := deliveries(ctx, s.pool, `id = $1`, id)
	if err != nil {
		return Delivery{}, err
	}
	if len(logged) == 0 {
		return Delivery{}, fmt.Errorf("the webhook %s was deleted during the test", hook.Name)
	}
	return logged[0], nil
}

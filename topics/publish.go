package topics

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

const (
	// source marks our own records. Only they have task rows.
	source = "/labelwire"
	// maxValue leaves room for headers under Kafka's usual limit of 1 MiB.
	maxValue = 1000 * 1000
	// relaySignal wakes the relay.
	relaySignal = "relay"
)

// Pace says how an event competes with others.
type Pace int

// Only spl.published and query.requested can be held.
const (
	// AtOnce publishes the event as soon as it is committed.
	AtOnce Pace = iota
	// Soon holds it in Postgres until the stages have room.
	Soon
	// Later holds it behind those that are Soon.
	Later
)

// Message is an event to publish.
type Message[T any] struct {
	// ID must be derived from the event's cause. In a handler it defaults to one derived from the event being
	// handled, the topic and Key.
	ID    string
	Key   string
	Value T
	// Type is the end of ce_type, after "labelwire.". It defaults to the topic's name.
	Type string
	// CorrelationID defaults to that of the event being handled, or else to ID.
	CorrelationID string
	Pace          Pace
	// Share names the work that a held question is part of. Each share gets some places, however many questions pass it.
	Share string
}

// transaction is embedded under this name so that it stays out of the public API.
type transaction = postgres.Tx

// Tx is a transaction in which events can be published.
type Tx struct {
	*transaction
	cause *record
	// last holds the statements that run just before the commit. By then the transaction has its locks, so events
	// that one lock orders get their places in the outbox in that order.
	last pgx.Batch
}

// InTx runs apply in a transaction. What it stores and what it publishes commit together.
func InTx(ctx context.Context, pool *pgxpool.Pool, apply func(*Tx) error) error {
	return inTx(ctx, pool, nil, func(tx *Tx) error {
		tx.Signal(relaySignal)
		return apply(tx)
	})
}

// inTx is InTx for a stage. A relay in the same process is woken directly, since a signal through Postgres takes
// longer than the commit, and commits that carry one take turns.
func (b *Bus) inTx(ctx context.Context, cause *record, apply func(*Tx) error) error {
	defer b.Signals.Wake(relaySignal)
	return inTx(ctx, b.Pool, cause, func(tx *Tx) error {
		err := apply(tx)
		if !b.relaying.Load() {
			tx.Signal(relaySignal)
		}
		return err
	})
}

func inTx(ctx context.Context, pool *pgxpool.Pool, cause *record, apply func(*Tx) error) error {
	return postgres.InTx(ctx, pool, func(inner *postgres.Tx) error {
		tx := &Tx{transaction: inner, cause: cause}
		if err := apply(tx); err != nil {
			return err
		}
		for _, statement := range tx.last.QueuedQueries {
			tx.Queue(statement.SQL, statement.Arguments...)
		}
		return nil
	})
}

// Signal raises a postgres.Signals signal when the transaction commits.
func (tx *Tx) Signal(name string) {
	tx.last.Queue(postgres.SignalSQL, name)
}

// Publish adds an event to the transaction.
func (t Topic[T]) Publish(tx *Tx, m Message[T]) error {
	value, err := json.Marshal(m.Value)
	if err != nil {
		return Bad(fmt.Errorf("publish on %s: %w", t.name, err))
	}
	if len(value) > maxValue {
		return Bad(fmt.Errorf("publish on %s: the value has %d bytes, and the limit is %d", t.name, len(value), maxValue))
	}
	r := record{topic: t.name, id: m.ID, correlationID: m.CorrelationID, key: []byte(m.Key), value: value}
	if r.id == "" {
		if tx.cause == nil {
			return fmt.Errorf("publish on %s: the event has no id", t.name)
		}
		r.id = event.ID(tx.cause.id, t.name, m.Key)
	}
	eventType := "labelwire." + cmp.Or(m.Type, t.name)
	r.stamp(eventType, tx.cause)
	if !t.public && (m.Pace != AtOnce || tx.cause.wasHeld()) || m.Share != "" && m.Pace == Soon {
		r.headers = r.headers.with(heldHeader, "true")
	}
	if !t.public {
		m.Share = tx.cause.share()
	}
	if m.Share != "" {
		r.headers = r.headers.with(shareHeader, m.Share)
	}

	if m.Pace == AtOnce {
		backlog.Send(&tx.last, r.stored())
	}
	for _, stage := range t.stages {
		backlog.Add(&tx.last, r.task(stage), int(m.Pace))
	}
	if t.fed {
		feed.Append(&tx.last, feed.Event{Topic: t.name, ID: r.id, Type: eventType, Key: r.key, Value: value, Headers: r.headers})
	}
	return nil
}

// stamp gives a new record its CloudEvents headers, and carries on the correlation id and trace of its cause.
func (r *record) stamp(eventType string, cause *record) {
	trace := ""
	if cause != nil && r.correlationID == "" {
		r.correlationID, trace = cause.correlationID, cause.traceID()
	}
	r.correlationID = cmp.Or(r.correlationID, r.id)
	trace = cmp.Or(trace, hexOf(r.correlationID, 16))
	r.headers = headers{}.
		with("ce_specversion", "1.0").
		with("ce_id", r.id).
		with("ce_source", source).
		with("ce_type", eventType).
		with("ce_time", time.Now().UTC().Format(time.RFC3339Nano)).
		with("content-type", "application/json").
		with("ce_correlationid", r.correlationID).
		with("traceparent", "00-"+trace+"-"+hexOf(r.id, 8)+"-01")
}

func hexOf(text string, size int) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:size])
}

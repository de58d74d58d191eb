package topics

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"

	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

// relayLock is the advisory lock that the one relay holds.
const relayLock = 0x6c77_0001

const (
	relayBatch = 500
	// idleCheck covers a lost signal, and shows that the connection that holds the lock is still alive.
	idleCheck = 2 * time.Second
	// numberEvery gathers audit records into batches, off the path of a waiting question.
	numberEvery = 100 * time.Millisecond
)

// relay waits to be the only one, and then moves records from Postgres to Kafka until it fails or ctx ends.
func (b *Bus) relay(ctx context.Context) error {
	// The work is done on the connection that holds the lock, so that neither can outlive the other.
	conn, err := pgx.ConnectConfig(ctx, b.Pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	// Its commits only release and delete records. Losing one in a crash repeats a record, which is allowed.
	// The timeout takes the lock from a relay that hangs.
	// Planning its statements takes longer than running them, so it is done once, and for tables that may grow.
	_, err = conn.Exec(ctx, `
		SET synchronous_commit = off; SET idle_session_timeout = '45s';
		SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off`)
	if err != nil {
		return err
	}
	err = wait.Until(ctx, 500*time.Millisecond, func() (bool, error) {
		return postgres.Value[bool](ctx, conn, `SELECT pg_try_advisory_lock($1)`, relayLock)
	})
	if err != nil {
		return err
	}
	b.relaying.Store(true)
	defer b.relaying.Store(false)
	writer := &kafka.Writer{
		Addr: b.client.Addr, Transport: b.transport, RequiredAcks: kafka.RequireAll, Balancer: kafka.Murmur2Balancer{},
		BatchTimeout: time.Microsecond, BatchSize: relayBatch, BatchBytes: maxRecord, MaxAttempts: 3,
	}
	defer writer.Close()

	jobs, running := errgroup.WithContext(ctx)
	jobs.Go(func() error {
		return b.onSignal(running, 0, func() (bool, error) { return b.forward(running, conn, writer, b.Feed) })
	})
	jobs.Go(func() error {
		return b.onSignal(running, numberEvery, func() (bool, error) { return b.number(running) })
	})
	jobs.Go(func() error { return b.recoverLost(running) })
	err = jobs.Wait()
	if ctx.Err() != nil {
		b.flush(context.WithoutCancel(ctx), writer)
	}
	return err
}

// flush sends and seals what the last commits left, so that a command's events do not wait for the next one.
func (b *Bus) flush(ctx context.Context, writer *kafka.Writer) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for more := true; more; {
		more, _ = b.forward(ctx, b.Pool, writer, nil)
	}
	for more := true; more; {
		more, _ = b.number(ctx)
	}
}

// onSignal calls step after each commit, and again at once for as long as it reports more to do.
func (b *Bus) onSignal(ctx context.Context, rest time.Duration, step func() (more bool, err error)) error {
	wake, stop := b.Signals.Subscribe(relaySignal)
	defer stop()
	for {
		more, err := step()
		if err != nil {
			return err
		}
		if more {
			continue
		}
		if rest > 0 {
			_ = wait.For(ctx, rest)
		}
		if err := wait.ForSignal(ctx, wake, idleCheck); err != nil {
			return err
		}
	}
}

// batcher is a connection or a pool.
type batcher interface {
	postgres.DB
	SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
}

// forward releases those held tasks of the fed stages for which there is room, and sends the outbox.
func (b *Bus) forward(ctx context.Context, db batcher, writer *kafka.Writer, paces map[string]int) (more bool, err error) {
	// Every hop of a question waits for this, so it is one round trip.
	var statements pgx.Batch
	for _, lane := range lanes {
		if slowest, fed := paces[lane.stages[0]]; fed {
			backlog.Release(&statements, lane.stages, lane.window*b.Workers, slowest)
			if lane.shared > 0 {
				backlog.ReleaseShares(&statements, lane.stages[0], b.Workers, lane.shared*b.Workers, slowest)
			}
		}
	}
	var ids []int64
	var messages []kafka.Message
	backlog.ReadOutbox(&statements, relayBatch, func(id int64, r backlog.Record) {
		ids = append(ids, id)
		messages = append(messages, kafka.Message{Topic: b.Prefix + r.Topic, Key: r.Key, Value: r.Value, Headers: headers(r.Headers).kafka()})
	})
	if err := db.SendBatch(ctx, &statements).Close(); err != nil {
		return false, fmt.Errorf("release held work and read the outbox: %w", err)
	} else if len(ids) == 0 {
		return false, nil
	}
	for _, run := range runsThatFit(messages) {
		if err := writer.WriteMessages(ctx, run...); err != nil {
			// A broker that lost its data has lost the topics too.
			return false, errors.Join(fmt.Errorf("write to Kafka: %w", err), b.createTopics(ctx))
		}
	}
	for _, message := range messages {
		b.metrics.published.WithLabelValues(message.Topic).Inc()
	}
	err = backlog.Delivered(ctx, db, ids)
	return err == nil && len(ids) == relayBatch, err
}

// runsThatFit splits messages so that no batch passes a broker's size limit, which applies to the batch as a whole.
func runsThatFit(messages []kafka.Message) [][]kafka.Message {
	const overhead = 1000
	var runs [][]kafka.Message
	start, size := 0, 0
	for i, message := range messages {
		one := len(message.Key) + len(message.Value) + overhead
		if size += one; size > maxValue && i > start {
			runs, start, size = append(runs, slices.Clip(messages[start:i])), i, one
		}
	}
	return append(runs, messages[start:])
}

// number gives committed audit and feed rows their places. A cursor on these numbers misses no slow transaction.
func (b *Bus) number(ctx context.Context) (more bool, err error) {
	var unsealed, unfed bool
	err = b.Pool.QueryRow(ctx, `SELECT `+audit.UnsealedSQL+`, `+feed.UnnumberedSQL).Scan(&unsealed, &unfed)
	if err != nil || !unsealed && !unfed {
		return false, err
	}
	err = postgres.InTx(ctx, b.Pool, func(tx *postgres.Tx) error {
		if unfed {
			feed.Number(tx)
		}
		more, err = audit.Seal(ctx, tx)
		return err
	})
	if err != nil {
		return false, fmt.Errorf("extend the audit chain: %w", err)
	}
	return more, nil
}

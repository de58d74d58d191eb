package topics

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

// The ways in which an event can end.
const (
	applied = "applied"
	repeat  = "repeat"
	dead    = "dead"
)

var errRepeat = errors.New("the event has been handled already")

// process sees one record to its end. It returns false if ctx ended first.
func (c *consumer) process(ctx context.Context, r *record) bool {
	log := c.Log.With("stage", c.stage.name, "event_id", r.id, "correlation_id", r.correlationID)
	delays := newBackoff()
	for ctx.Err() == nil {
		started := time.Now()
		outcome, err := applied, c.attempt(ctx, r, log)
		switch {
		case errors.Is(err, errRepeat):
			outcome, err = repeat, nil
		case isBad(err):
			log.ErrorContext(ctx, "dead letter", "error", err)
			outcome, err = dead, c.bury(ctx, r, err)
		}
		if err == nil {
			c.metrics.events.WithLabelValues(c.stage.name, outcome).Inc()
			c.metrics.duration.WithLabelValues(c.stage.name).Observe(time.Since(started).Seconds())
			log.DebugContext(ctx, outcome, "duration", time.Since(started))
			return true
		}
		if ctx.Err() == nil {
			log.WarnContext(ctx, "outage; trying again", "error", err)
			c.metrics.errors.WithLabelValues(c.stage.name).Inc()
			c.noteOutage(ctx, r, err)
			_ = wait.For(ctx, delays.NextBackOff())
		}
	}
	return false
}

// attempt skips a repeat, runs the handler, and commits its outcome together with the end of the task.
func (c *consumer) attempt(ctx context.Context, r *record, log *slog.Logger) (err error) {
	end, err := c.beginTry(ctx, r)
	if err != nil {
		return err
	}
	defer func() { end(err != nil) }()
	defer func() {
		if cause := recover(); cause != nil {
			log.ErrorContext(ctx, "panic", "stack", string(debug.Stack()))
			err = Bad(fmt.Errorf("panic: %v", cause))
		}
	}()
	apply, err := c.stage.handle(ctx, r)
	if err != nil {
		return err
	}
	return c.inTx(ctx, r, func(tx *Tx) error {
		ifMissing := errRepeat
		if r.outside {
			ifMissing = nil
		}
		backlog.End(tx.transaction, c.stage.name, r.id, ifMissing)
		if apply == nil {
			return nil
		}
		return apply(ctx, tx)
	})
}

// bury keeps a bad record in Postgres, for redrive, and copies it intact to the dead-letter topic.
func (c *consumer) bury(ctx context.Context, r *record, cause error) error {
	reason := storable(cause)
	return c.inTx(ctx, r, func(tx *Tx) error {
		kept := r.task(c.stage.name)
		if r.outside && r.headers.get(redrivenHeader) == "" {
			kept.Headers = r.headers.with(redrivenHeader, r.id)
		}
		if buried, err := backlog.Bury(ctx, tx, kept, reason, r.outside); err != nil || !buried {
			return err
		}
		backlog.Send(&tx.last, backlog.Record{Topic: DeadLetter.name, Key: r.key, Value: r.value, Headers: r.headers.
			with("__connect.errors.topic", c.Prefix+r.topic).
			with("__connect.errors.partition", strconv.Itoa(r.partition)).
			with("__connect.errors.offset", strconv.FormatInt(r.offset, 10)).
			with("__connect.errors.connector.name", "labelwire").
			with("__connect.errors.stage", c.stage.name).
			with("__connect.errors.exception.message", reason)})
		return nil
	})
}

// noteOutage lets a waiting command name the cause. If Postgres is what is out, the command sees that for itself.
func (c *consumer) noteOutage(ctx context.Context, r *record, cause error) {
	_ = backlog.NoteOutage(ctx, c.Pool, c.stage.name, r.id, storable(cause))
}

// storable returns an error's message in a form that Postgres takes as text.
func storable(err error) string {
	text := err.Error()
	return strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), 2000)], "\x00", ""), "")
}

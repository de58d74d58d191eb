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

	"github.com/jackc/pgx/v5/pgconn"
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
			sleep(ctx, delays.NextBackOff())
		}
	}
	return false
}

// attempt skips a repeat, runs the handler, and commits its outcome together with the end of the task.
func (c *consumer) attempt(ctx context.Context, r *record, log *slog.Logger) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.ErrorContext(ctx, "panic", "stack", string(debug.Stack()))
			err = Bad(fmt.Errorf("panic: %v", cause))
		}
	}()
	if !r.outside {
		var open bool
		err := c.Pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM tasks WHERE stage = $1 AND event_id = $2 AND state <> 'dead')`,
			c.stage.name, r.id).Scan(&open)
		if err != nil {
			return err
		}
		if !open {
			return errRepeat
		}
	}
	apply, err := c.stage.handle(ctx, r)
	if err != nil {
		return err
	}
	return c.inTx(ctx, r, func(tx *Tx) error {
		// Of two workers that hold the same event, the second waits here and then finds no row.
		tx.Require(`DELETE FROM tasks WHERE stage = $1 AND event_id = $2`, []any{c.stage.name, r.id}, func(ended pgconn.CommandTag) error {
			if ended.RowsAffected() == 0 && !r.outside {
				return errRepeat
			}
			return nil
		})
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
		kept := r.headers
		if r.outside && kept.get(redrivenHeader) == "" {
			kept = kept.with(redrivenHeader, r.id)
		}
		// One of our own that has no task was applied meanwhile by another worker.
		buried, err := tx.Exec(ctx, `
			INSERT INTO tasks AS t (stage, event_id, correlation_id, state, topic, key, headers, value, error)
			SELECT $1, $2, $3, 'dead', $4, $5, $6, $7, $8
			WHERE $9 OR EXISTS (SELECT FROM tasks WHERE stage = $1 AND event_id = $2)
			ON CONFLICT (stage, event_id) DO UPDATE
			SET state = 'dead', error = $8, failing_since = NULL, changed_at = clock_timestamp() WHERE t.state <> 'dead'`,
			c.stage.name, r.id, r.correlationID, r.topic, r.key, kept, r.value, reason, r.outside)
		if err != nil || buried.RowsAffected() == 0 {
			return err
		}
		tx.send(record{topic: DeadLetter.name, key: r.key, value: r.value, headers: r.headers.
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
	_, _ = c.Pool.Exec(ctx, `
		UPDATE tasks SET error = $3, failing_since = coalesce(failing_since, clock_timestamp())
		WHERE stage = $1 AND event_id = $2 AND state = 'sent'`, c.stage.name, r.id, storable(cause))
}

// storable returns an error's message in a form that Postgres takes as text.
func storable(err error) string {
	text := err.Error()
	return strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), 2000)], "\x00", ""), "")
}

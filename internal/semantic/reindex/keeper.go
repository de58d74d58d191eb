package reindex

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/wait"
	"github.com/labelwire/labelwire/topics"
)

const (
	wakeSignal = "reindex"
	// window is how many labels the stages may have in flight before the keeper holds back, so that a new
	// version never queues behind a whole rebuild.
	window    = 32
	busyPause = 200 * time.Millisecond
	errPause  = 5 * time.Second
	idlePause = time.Minute
)

// Keeper sends the labels that the index lacks to the upsert stage. Several can run at once.
type Keeper struct {
	*Ledger
	Signals *postgres.Signals
	Log     *slog.Logger

	// after is the last set id that the present sweep has reached.
	after string
}

// Run works until ctx ends.
func (k *Keeper) Run(ctx context.Context) {
	woken, unsubscribe := k.Signals.Subscribe(wakeSignal)
	defer unsubscribe()
	for {
		pause, err := k.step(ctx)
		if ctx.Err() != nil {
			return
		}
		problem := ""
		if err != nil {
			k.Log.WarnContext(ctx, "cannot check the index", "error", err)
			pause, problem = errPause, err.Error()
		}
		// If this fails, so does the next step, which logs it.
		_, _ = k.Pool.Exec(ctx, `
			UPDATE index_targets SET problem = $2, problem_since = CASE WHEN problem = '' THEN clock_timestamp() ELSE problem_since END
			WHERE target = $1 AND problem <> $2`, k.target(), problem)
		if wait.ForSignal(ctx, woken, pause) != nil {
			return
		}
	}
}

// progress is compared before and after a check, to tell whether a write went on meanwhile.
type progress struct {
	Pass     int64
	Complete bool
	Points   int64
	Lag      int
}

func (k *Keeper) progress(ctx context.Context) (p progress, err error) {
	if p.Lag, err = backlog.Lag(ctx, k.Pool, Stages, 2*window); err != nil {
		return p, err
	}
	err = k.Pool.QueryRow(ctx, `
		SELECT pass, complete, (SELECT coalesce(sum(points), 0) FROM indexed_sets i WHERE i.target = t.target AND i.pass = t.pass)
		FROM index_targets t WHERE target = $1`, k.target()).Scan(&p.Pass, &p.Complete, &p.Points)
	return p, err
}

// step does a little of the work, and returns how long to wait before the next.
func (k *Keeper) step(ctx context.Context) (time.Duration, error) {
	lag, err := backlog.Lag(ctx, k.Pool, Stages, 2*window)
	switch {
	case err != nil:
		return 0, err
	case lag >= 2*window:
		// The stages have a backlog of their own.
		return time.Second, nil
	case lag >= window:
		return busyPause, nil
	}
	if err := k.open(ctx); err != nil {
		return 0, err
	}
	if k.after == "" && lag == 0 {
		return k.review(ctx)
	}
	if k.after == "" {
		return busyPause, nil
	}
	_, err = k.feed(ctx)
	return 0, err
}

// review runs while the stages are idle. It begins a sweep if any label is due, and otherwise checks Qdrant
// and ends the pass.
func (k *Keeper) review(ctx context.Context) (time.Duration, error) {
	before, err := k.progress(ctx)
	if err != nil {
		return 0, err
	}
	if sent, err := k.feed(ctx); err != nil || sent {
		return 0, err
	}
	holds := true
	if k.Qdrant != nil {
		if holds, err = k.Qdrant.Holds(ctx, before.Points); err != nil {
			return 0, err
		}
	}
	if after, err := k.progress(ctx); err != nil || after != before || after.Lag > 0 {
		return busyPause, err
	}
	if !holds {
		k.Log.WarnContext(ctx, "Qdrant has lost points; writing them again from Postgres", "collection", k.Qdrant.Collection())
		_, err := k.Pool.Exec(ctx, `UPDATE index_targets SET pass = `+nextPass+`, complete = false WHERE target = $1 AND pass = $2`, k.target(), before.Pass)
		return 0, err
	}
	return idlePause, k.finish(ctx, before)
}

func (k *Keeper) finish(ctx context.Context, p progress) error {
	switch {
	case p.Complete && k.Qdrant != nil:
		// Another model may have had the alias since.
		return k.Qdrant.PointAlias(ctx)
	case p.Complete:
		return nil
	case k.Qdrant != nil:
		if err := k.Qdrant.Promote(ctx, p.Pass); err != nil {
			return err
		}
	}
	_, err := k.Pool.Exec(ctx, `UPDATE index_targets SET complete = true WHERE target = $1 AND pass = $2`, k.target(), p.Pass)
	return err
}

// feed publishes the next labels that are due, and reports whether there were any. It passes over those that
// a stage has yet to handle, and dead letters, which would only die again.
func (k *Keeper) feed(ctx context.Context) (bool, error) {
	due, err := postgres.Rows[Entry](ctx, k.Pool, `
		SELECT set_id, version, rxcui, pass FROM `+entries+`
		WHERE NOT indexed AND version > 0 AND set_id > $3
			AND NOT EXISTS (SELECT FROM `+backlog.KeysSQL+` t WHERE stage = ANY($4) AND key = convert_to(set_id, 'UTF8'))
		ORDER BY set_id LIMIT $5`, k.target(), k.Qdrant != nil, k.after, Stages, window)
	if k.after = ""; err != nil || len(due) == 0 {
		return false, err
	}
	k.after = due[len(due)-1].SetID
	return true, topics.InTx(ctx, k.Pool, func(tx *topics.Tx) (err error) {
		for _, e := range due {
			err = cmp.Or(err, topics.SPLEmbedded.Publish(tx, topics.Message[event.Embedded]{
				ID: event.ID("reindex", k.target(), fmt.Sprint(e)), Key: e.SetID,
				Value: event.Embedded{SetID: e.SetID, Version: e.Version, Model: k.Model()},
			}))
		}
		return err
	})
}

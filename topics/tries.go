package topics

import (
	"context"
	"fmt"
	"time"

	"github.com/labelwire/labelwire/internal/platform/backlog"
)

const (
	// mostDeaths is how often a process may die during a task before that is a dead letter.
	mostDeaths = 3
	// floorSize is more than the workers of all stages together.
	floorSize = 1 << 20
)

// beginTry waits for a record's turn, and returns the function that ends the try. A process that dies takes all its
// tasks with it, so the last try at one runs alone: if the process dies then, this task was the cause.
func (c *consumer) beginTry(ctx context.Context, r *record) (end func(failed bool), err error) {
	if r.outside {
		return func(bool) {}, nil
	}
	// A try that could not be ended, as when Postgres was out, must not count as a death.
	if err := c.endTry(ctx, r); err != nil {
		return nil, err
	}
	room := int64(1)
	deaths, err := c.enter(ctx, r, room, mostDeaths-2)
	if err == nil && deaths == mostDeaths-1 {
		room = floorSize
		deaths, err = c.enter(ctx, r, room, mostDeaths-1)
	}
	if err != nil {
		return nil, err
	}
	if !r.trying {
		return nil, Bad(fmt.Errorf("the process died %d times while it handled this, perhaps for lack of memory", deaths))
	}
	return func(failed bool) {
		c.floor.Release(room)
		if r.trying = failed; failed {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			defer cancel()
			_ = c.endTry(ctx, r)
		}
	}, nil
}

// enter takes room on the floor and notes a try, unless the task has seen more deaths than most.
func (c *consumer) enter(ctx context.Context, r *record, room int64, most int) (deaths int, err error) {
	if err := c.floor.Acquire(ctx, room); err != nil {
		return 0, err
	}
	deaths, open, err := backlog.BeginTry(ctx, c.Pool, c.stage.name, r.id, most)
	if r.trying = open && deaths <= most; !r.trying {
		c.floor.Release(room)
	}
	if err == nil && !open {
		err = errRepeat
	}
	return deaths, err
}

func (c *consumer) endTry(ctx context.Context, r *record) (err error) {
	if r.trying {
		err = backlog.EndTry(ctx, c.Pool, c.stage.name, r.id)
		r.trying = err != nil
	}
	return err
}

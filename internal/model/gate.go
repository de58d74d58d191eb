package model

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

type backgroundKey struct{}

// Background marks work that nobody is waiting on at a prompt: embedding, bulk rows and rechecks.
// Other work takes its cores as soon as the sequences in hand are done.
func Background(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// IsBackground reports whether ctx was marked by Background.
func IsBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// gate hands out cores: first come, first served, but background work only when nothing else waits.
type gate struct {
	size int

	mu      sync.Mutex
	free    int
	waiting [2][]chan struct{}
}

func newGate(size int) *gate { return &gate{size: size, free: size} }

func (g *gate) enter(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	queue := &g.waiting[0]
	if IsBackground(ctx) {
		queue = &g.waiting[1]
	}
	g.mu.Lock()
	if g.free > 0 {
		g.free--
		g.mu.Unlock()
		return nil
	}
	turn := make(chan struct{})
	*queue = append(*queue, turn)
	g.mu.Unlock()

	select {
	case <-turn:
		return nil
	case <-ctx.Done():
	}
	g.mu.Lock()
	at := slices.Index(*queue, turn)
	if at >= 0 {
		*queue = slices.Delete(*queue, at, at+1)
	}
	g.mu.Unlock()
	if at < 0 {
		// The turn came just as the caller gave up.
		g.leave()
	}
	return ctx.Err()
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for i, queue := range g.waiting {
		if len(queue) > 0 {
			close(queue[0])
			g.waiting[i] = queue[1:]
			return
		}
	}
	g.free++
}

// each calls job for 0 to n-1, on as many cores as it can get. Background work gives up its core after
// every job; other work keeps it, or background work would slip in between its jobs.
func (g *gate) each(ctx context.Context, n int, job func(i int) error) error {
	if n == 0 {
		return nil
	}
	// Workers that still wait for a core are called off once every job has been taken.
	wanted, cancel := context.WithCancel(ctx)
	defer cancel()
	var next atomic.Int64
	var workers errgroup.Group
	work := func() error {
		defer g.leave()
		for wanted.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= n-1 {
				cancel()
			}
			if i >= n {
				break
			}
			if err := job(i); err != nil || IsBackground(ctx) {
				return err
			}
		}
		return nil
	}
	for range min(n, g.size) {
		workers.Go(func() error {
			for g.enter(wanted) == nil {
				if err := work(); err != nil {
					cancel()
					return err
				}
			}
			return nil
		})
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

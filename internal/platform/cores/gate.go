// Package cores shares the processor between work that somebody waits for and work that can wait.
package cores

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

type classKey struct{}

// Background marks work that nobody is waiting on at a prompt: embedding, backfills and bulk rows.
func Background(ctx context.Context) context.Context {
	return context.WithValue(ctx, classKey{}, background)
}

// Owed marks work that must go on at speed however many people are waiting: rechecks.
func Owed(ctx context.Context) context.Context { return context.WithValue(ctx, classKey{}, owed) }

// IsBackground reports whether ctx was marked by Background.
func IsBackground(ctx context.Context) bool { return ctx.Value(classKey{}) == background }

// class says what work has to wait for.
type class int

const (
	// brief work waits for nothing.
	brief class = iota
	// urgent work waits only for other urgent work. Background jobs that are running share its cores until they end.
	urgent
	// owed work takes the cores that are free, and shares half of them with urgent work if none is.
	owed
	// background work waits for a core that nothing else uses.
	background
	classes
)

// patience is how long background work may stand still before one job runs regardless. Without it, a steady stream of
// questions would hold up bulk jobs and indexing for ever.
const patience = time.Second

// Gate hands out cores, first come, first served within each class.
type Gate struct {
	size int

	mu      sync.Mutex
	using   [classes]int
	waiting [classes][]chan struct{}
	// overdue is when background work that has no core must be given one.
	overdue time.Time
}

// New returns a gate to so many cores.
func New(size int) *Gate { return &Gate{size: size} }

func (g *Gate) hasRoom(c class) bool {
	switch c {
	case urgent:
		return g.using[urgent] < g.size
	case owed:
		return g.using[brief]+g.using[urgent]+g.using[owed] < g.size || g.using[owed] < max(1, g.size/2)
	case background:
		return g.using[brief]+g.using[urgent]+g.using[owed]+g.using[background] < g.size || g.using[background] == 0 && !time.Now().Before(g.overdue)
	}
	return true
}

// admit lets in all who wait and have room. The caller holds the lock.
func (g *Gate) admit() {
	for c := range classes {
		for len(g.waiting[c]) > 0 && g.hasRoom(c) {
			close(g.waiting[c][0])
			g.waiting[c] = g.waiting[c][1:]
			g.using[c]++
		}
	}
}

func (g *Gate) enter(ctx context.Context, c class) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	turn := make(chan struct{})
	g.mu.Lock()
	if c == background && len(g.waiting[c]) == 0 {
		g.overdue = time.Now().Add(patience)
	}
	g.waiting[c] = append(g.waiting[c], turn)
	g.admit()
	g.mu.Unlock()

	select {
	case <-turn:
		return nil
	case <-ctx.Done():
	}
	g.mu.Lock()
	at := slices.Index(g.waiting[c], turn)
	if at >= 0 {
		g.waiting[c] = slices.Delete(g.waiting[c], at, at+1)
	}
	g.mu.Unlock()
	if at < 0 {
		// The turn came just as the caller gave up.
		g.leave(c)
	}
	return ctx.Err()
}

func (g *Gate) leave(c class) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.using[c]--
	if c == background {
		g.overdue = time.Now().Add(patience)
	}
	g.admit()
}

func classOf(ctx context.Context, otherwise class) class {
	if marked, is := ctx.Value(classKey{}).(class); is {
		return marked
	}
	return otherwise
}

// Do runs a brief job on one core. Unless it is background or owed work it starts at once, even if models hold every core.
func (g *Gate) Do(ctx context.Context, job func() error) error {
	c := classOf(ctx, brief)
	if err := g.enter(ctx, c); err != nil {
		return err
	}
	defer g.leave(c)
	return job()
}

// Each calls job for 0 to n-1, on as many cores as it can get. Background and owed work gives up its core after
// every job; urgent work keeps it, or background work would run between its jobs.
func (g *Gate) Each(ctx context.Context, n int, job func(i int) error) error {
	if n == 0 {
		return nil
	}
	// Workers that still wait for a core are called off once every job has been taken.
	wanted, cancel := context.WithCancel(ctx)
	defer cancel()
	c := classOf(ctx, urgent)
	var next atomic.Int64
	var workers errgroup.Group
	work := func() error {
		defer g.leave(c)
		for wanted.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= n-1 {
				cancel()
			}
			if i >= n {
				break
			}
			if err := job(i); err != nil || c != urgent {
				return err
			}
		}
		return nil
	}
	for range min(n, g.size) {
		workers.Go(func() error {
			for g.enter(wanted, c) == nil {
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

package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/wait"
)

// SignalSQL raises the signal named by $1 in every process, when the transaction commits.
const SignalSQL = `SELECT pg_notify('labelwire', $1)`

// Signals wakes goroutines when any process raises a named signal. A signal only says "look again":
// the state is in the tables, and every waiter is woken after a reconnection in case it missed one.
type Signals struct {
	mu      sync.Mutex
	waiters map[string]map[chan struct{}]bool
}

// NewSignals returns signals that are delivered while Listen runs.
func NewSignals() *Signals {
	return &Signals{waiters: map[string]map[chan struct{}]bool{}}
}

// Subscribe returns a channel that receives after each signal of that name, and a function that ends it.
func (s *Signals) Subscribe(name string) (<-chan struct{}, func()) {
	wake := make(chan struct{}, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiters[name] == nil {
		s.waiters[name] = map[chan struct{}]bool{}
	}
	s.waiters[name][wake] = true
	return wake, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.waiters[name], wake)
		if len(s.waiters[name]) == 0 {
			delete(s.waiters, name)
		}
	}
}

// Until calls done now, after each signal of that name and at least every second, until it returns true or an error.
func (s *Signals) Until(ctx context.Context, name string, done func() (bool, error)) error {
	wake, stop := s.Subscribe(name)
	defer stop()
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := wait.ForSignal(ctx, wake, time.Second); err != nil {
			return err
		}
	}
}

// Listen delivers signals until ctx ends, on a connection of its own.
func (s *Signals) Listen(ctx context.Context, pool *pgxpool.Pool) {
	for ctx.Err() == nil {
		// An outage is reported by whoever next uses the database; here it only delays signals.
		_ = s.listenOnce(ctx, pool.Config().ConnConfig)
		_ = wait.For(ctx, 250*time.Millisecond)
	}
}

func (s *Signals) listenOnce(ctx context.Context, config *pgx.ConnConfig) error {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	if _, err := conn.Exec(ctx, `LISTEN labelwire`); err != nil {
		return err
	}
	s.mu.Lock()
	for _, waiters := range s.waiters {
		wakeAll(waiters)
	}
	s.mu.Unlock()
	for {
		signal, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		s.Wake(signal.Payload)
	}
}

// Wake raises a signal in this process alone.
func (s *Signals) Wake(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wakeAll(s.waiters[name])
}

func wakeAll(waiters map[chan struct{}]bool) {
	for wake := range waiters {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
}

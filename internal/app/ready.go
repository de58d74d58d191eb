package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/postgres"
)

// probeEvery bounds the writes that callers of /readyz, who need no key, can cause.
const probeEvery = 2 * time.Second

// readiness depends on Postgres alone. Without Kafka, work is still accepted, and waits in the outbox.
type readiness struct {
	pool *pgxpool.Pool

	mu     sync.Mutex
	probed time.Time
	fault  error
}

func (r *readiness) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), 3*time.Second)
	defer cancel()
	err := r.pool.Ping(ctx)
	if err == nil {
		err = r.probe(ctx)
	}
	switch {
	case errors.Is(err, postgres.ErrUnwritable):
		http.Error(w, "Postgres cannot write: its disk is full, or it is read-only", http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, "Postgres does not answer", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

func (r *readiness) probe(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.probed) > probeEvery {
		r.fault, r.probed = postgres.Probe(ctx, r.pool), time.Now()
	}
	return r.fault
}

package topics

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/labelwire/labelwire/internal/platform/apierr"
)

// Event is an event being handled.
type Event[T any] struct {
	ID            string
	Key           string
	CorrelationID string
	Value         T
	// Outside is set when another Kafka client wrote the record. The runtime cannot tell that such a record is a
	// repeat, so the handler must, by its ID.
	Outside bool
	// Held is set, on internal topics, when the event or one that caused it waited in Postgres for its turn.
	Held bool
}

// Handler does an event's slow work, outside any transaction, and returns what is to be stored (or nil).
// An error marked with Bad makes a dead letter. Any other is an outage: the stage pauses and tries again.
type Handler[T any] func(ctx context.Context, e Event[T]) (Apply, error)

// Apply stores a handler's outcome. It commits once for each event, however often the handler ran.
type Apply func(ctx context.Context, tx *Tx) error

// Stage is a consumer group and its handler.
type Stage struct {
	name    string
	topic   *spec
	workers int
	handle  func(context.Context, *record) (Apply, error)
}

// Name returns the stage's name, which after the prefix is also its consumer group's.
func (s Stage) Name() string { return s.name }

// Stage makes one of the stages that the catalogue lists for the topic. It handles up to workers events at once,
// and as many again that come of held documents, and those with the same key in order.
func (t Topic[T]) Stage(name string, workers int, handler Handler[T]) Stage {
	if !slices.Contains(t.stages, name) {
		panic("the catalogue does not list stage " + name + " for " + t.name)
	}
	return Stage{name: name, topic: t.spec, workers: workers, handle: func(ctx context.Context, r *record) (Apply, error) {
		if r.outside && !t.open {
			return nil, Bad(fmt.Errorf("only labelwire writes to %s", t.name))
		}
		e := Event[T]{ID: r.id, Key: string(r.key), CorrelationID: r.correlationID, Outside: r.outside, Held: r.wasHeld()}
		if err := json.Unmarshal(r.value, &e.Value); err != nil {
			return nil, Bad(fmt.Errorf("the value is not the JSON that %s takes: %w", t.name, err))
		}
		return handler(ctx, e)
	}}
}

type badError struct{ error }

func (e badError) Unwrap() error { return e.error }

// Bad marks an error as the fault of the event, which no retry would fix.
func Bad(err error) error { return badError{err} }

func isBad(err error) bool {
	// These classes say that Postgres is well and refuses the data: invalid, against a constraint, too large.
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.ContainsFunc([]string{"22", "23", "54"}, func(class string) bool { return strings.HasPrefix(refusal.Code, class) })
	}
	return errors.As(err, new(badError)) || errors.Is(err, apierr.ErrDamaged) || errors.As(err, new(pgx.ScanArgError))
}

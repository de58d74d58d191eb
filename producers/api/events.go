package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/labelwire/labelwire/internal/platform/wait"
)

const (
	eventStreamType = "text/event-stream"
	// heartbeat keeps proxies from closing a quiet stream.
	heartbeat = 15 * time.Second
	// problemEvent ends a stream that has failed. Browsers keep the name "error" for a lost connection.
	problemEvent = "problem"
)

// emit sends one server-sent event. One without an id leaves the reader's place as it is.
type emit func(name, id string, data any) error

// streaming describes a route that sends server-sent events, given the schema of each event's data by its name.
func streaming(api huma.API, operation huma.Operation, description string, events map[string]*huma.Schema) huma.Operation {
	events[problemEvent] = schemaOf[huma.ErrorModel](api.OpenAPI())
	operation.Responses = map[string]*huma.Response{"200": {
		Description: description + " A `problem` event ends a stream that has failed.",
		Content: map[string]*huma.MediaType{eventStreamType: {
			Extensions: map[string]any{"x-events": events},
		}},
	}}
	return operation
}

// eventStream responds with the events that produce emits.
func eventStream(produce func(context.Context, emit) error) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(out huma.Context) {
		_, w := humago.Unwrap(out)
		w.Header().Set("Content-Type", eventStreamType)
		w.Header().Set("X-Accel-Buffering", "no")
		stream := &eventWriter{w: w}

		var beating sync.WaitGroup
		defer beating.Wait()
		ctx, stop := context.WithCancel(out.Context())
		defer stop()
		_ = stream.write(": open\n\n")
		beating.Go(func() { stream.beat(ctx) })

		if err := produce(ctx, stream.emit); err != nil && ctx.Err() == nil {
			_ = stream.emit(problemEvent, "", problem(problemFor(ctx, err)))
		}
	}}
}

type eventWriter struct {
	mu sync.Mutex
	w  http.ResponseWriter
}

func (s *eventWriter) emit(name, id string, data any) error {
	line, err := json.Marshal(data)
	if err != nil {
		return err
	}
	if id != "" {
		id = "id: " + id + "\n"
	}
	return s.write(fmt.Sprintf("%sevent: %s\ndata: %s\n\n", id, name, line))
}

func (s *eventWriter) beat(ctx context.Context) {
	for wait.For(ctx, heartbeat) == nil {
		_ = s.write(": waiting\n\n")
	}
}

func (s *eventWriter) write(text string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	connection := http.NewResponseController(s.w)
	// A reader that has stopped reading would otherwise hold the stream for ever.
	_ = connection.SetWriteDeadline(time.Now().Add(stallLimit))
	defer connection.SetWriteDeadline(time.Time{}) //nolint:errcheck // not every connection has deadlines
	if _, err := s.w.Write([]byte(text)); err != nil {
		return err
	}
	return connection.Flush()
}

package app

import (
	"context"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/topics"
)

func TestOnlyAHeldBackfillGivesWayToQuestions(t *testing.T) {
	for name, c := range map[string]struct{ held, backfill, want bool }{
		"ingest --backfill":     {true, true, true},
		"an uploaded version":   {true, false, false},
		"the poller's baseline": {false, true, false},
		"a polled version":      {false, false, false},
	} {
		got := !c.want
		handle := shareCores(cores.New(1), func(ctx context.Context, _ topics.Event[event.Parsed]) (topics.Apply, error) {
			got = cores.IsBackground(ctx)
			return nil, nil
		})
		_, err := handle(t.Context(), topics.Event[event.Parsed]{Held: c.held, Value: event.Parsed{Quiet: event.Quiet{Backfill: c.backfill}}})
		if err != nil || got != c.want {
			t.Errorf("%s: in the background: %t (%v)", name, got, err)
		}
	}
}

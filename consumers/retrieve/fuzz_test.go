package retrieve_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/consumers/retrieve"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/broker"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

// FuzzRecord writes to the one topic that any Kafka client may write to. Whatever the record holds, it must end as
// a question or a dead letter. Taken for an outage, it would stop its partition for good.
func FuzzRecord(f *testing.F) {
	const question = `{"question":"What is the dose of Veltrazor?"}`
	for _, value := range []string{
		question, "", "null", "[]", `{"question":`, `{"question":7}`, "\xff\x00", `{"question":"a\u0000b","ref":"\ud800"}`,
		`{"question":"q","version":1e99}`, `{"question":"q","version":-1,"as_of":"soon","corpus":"other"}`,
		`{"question":"q","corpus":"guideline","session_id":"\u0000"}`, `{"question":"` + strings.Repeat("é", 5000) + `"}`, strings.Repeat("[", 20000),
	} {
		f.Add([]byte("key"), []byte(value), "", "", "", "")
	}
	f.Add([]byte{}, []byte(question), "1", "/client", "traceparent", "00-"+strings.Repeat("a", 32)+"-"+strings.Repeat("b", 16)+"-01")
	f.Add([]byte("\x00"), []byte(question), "\x00\xff", "\n", "ce_correlationid", "\x00")
	f.Add([]byte("key"), []byte(question), "1", "/labelwire", "\xff", "\x00")
	f.Add([]byte("key"), []byte("{"), strings.Repeat("i", 5000), "/labelwire", "labelwire_redriven", "r")

	pool, registry, log := pgtest.Pool(f), prometheus.NewRegistry(), slog.New(slog.DiscardHandler)
	embedded, err := broker.Start(f.TempDir(), "127.0.0.1:0", false, log)
	if err != nil {
		f.Fatal(err)
	}
	defer embedded.Stop()
	config := broker.Config{Pool: pool, Signals: postgres.NewSignals(), Log: log, Metrics: registry, Retention: time.Hour, InternalRetention: time.Hour}
	embedded.Configure(&config)
	bus, err := topics.Open(f.Context(), config)
	if err != nil {
		f.Fatal(err)
	}
	defer bus.Close()
	stage := &retrieve.Stage{DB: pool, Corpora: corpus.Corpora{schemas.CorpusLabels: watchingCorpus{background: map[string]bool{}}}}
	ctx, stop := context.WithCancel(f.Context())
	var running sync.WaitGroup
	running.Go(func() { bus.Run(ctx, topics.QueryRequested.Stage("retrieve", 1, stage.Handle)) })
	defer running.Wait()
	defer stop()
	writer := &kafka.Writer{Addr: kafka.TCP(config.Brokers...), Topic: topics.QueryRequested.Name(), RequiredAcks: kafka.RequireAll, BatchSize: 1}
	defer writer.Close()

	f.Fuzz(func(t *testing.T, key, value []byte, id, source, header, text string) {
		if len(key)+len(value)+len(id+source+header+text) > 900_000 {
			t.Skip("the broker would refuse it")
		}
		const ended, outages = "labelwire_stage_events_total", "labelwire_stage_errors_total"
		before := totals(t, registry)
		err := writer.WriteMessages(t.Context(), kafka.Message{Key: key, Value: value, Headers: []kafka.Header{
			{Key: "ce_id", Value: []byte(id)}, {Key: "ce_source", Value: []byte(source)}, {Key: header, Value: []byte(text)},
		}})
		if err != nil {
			t.Fatal(err)
		}
		testenv.Eventually(t, "the record is handled", func() bool {
			now := totals(t, registry)
			if now[outages] > before[outages] {
				t.Fatal("the record was taken for an outage")
			}
			return now[ended] > before[ended]
		})

		var cause string
		if err := pool.QueryRow(t.Context(), `
			WITH buried AS (DELETE FROM tasks WHERE state = 'dead' RETURNING error) SELECT coalesce(max(error), '') FROM buried`).Scan(&cause); err != nil {
			t.Fatal(err)
		}
		var request schemas.Request
		readable := json.Unmarshal(value, &request) == nil
		switch {
		case strings.HasPrefix(cause, "panic"):
			t.Error(cause)
		case readable && corpus.Check(request) == nil && cause != "":
			t.Errorf("a sound question is a dead letter: %s", cause)
		case !readable && cause == "" && source != "/labelwire":
			t.Error("an unreadable record left no dead letter")
		}
	})
}

func totals(t *testing.T, registry *prometheus.Registry) map[string]float64 {
	t.Helper()
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	sums := map[string]float64{}
	for _, family := range families {
		for _, series := range family.GetMetric() {
			sums[family.GetName()] += series.GetCounter().GetValue()
		}
	}
	return sums
}

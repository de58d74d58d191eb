package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/broker"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

func writerTo(b *testing.B, addr, topic string) *kafka.Writer {
	w := &kafka.Writer{Addr: kafka.TCP(addr), Topic: topic, RequiredAcks: kafka.RequireAll, BatchSize: 1, Transport: &kafka.Transport{}}
	b.Cleanup(func() { w.Close() })
	return w
}

// readerOf reads a topic of the embedded broker, which has one partition, from its present end.
func readerOf(b *testing.B, addr, topic string) *kafka.Reader {
	conn, err := kafka.DialLeader(b.Context(), "tcp", addr, topic, 0)
	must(b, err)
	defer conn.Close()
	end, err := conn.ReadLastOffset()
	must(b, err)
	reader := kafka.NewReader(kafka.ReaderConfig{Brokers: []string{addr}, Topic: topic, MaxWait: time.Second})
	must(b, reader.SetOffset(end))
	b.Cleanup(func() { reader.Close() })
	return reader
}

// next decodes a topic's next record.
func next(b *testing.B, reader *kafka.Reader, value any) {
	ctx, cancel := context.WithTimeout(b.Context(), 2*time.Minute)
	defer cancel()
	message, err := reader.ReadMessage(ctx)
	must(b, err)
	must(b, json.Unmarshal(message.Value, value))
}

// roundTrips times a request from one topic to its answer on another. The first trips are not counted.
func roundTrips(b *testing.B, n int, in *kafka.Writer, out *kafka.Reader, request any) (trips timings, answer schemas.Answer) {
	const warmUp, rest = 5, 10 * time.Millisecond
	value, err := json.Marshal(request)
	must(b, err)
	for range warmUp + n {
		time.Sleep(rest)
		trips = append(trips, timed(func() {
			must(b, in.WriteMessages(b.Context(), kafka.Message{Value: value}))
			next(b, out, &answer)
		}))
	}
	return trips[warmUp:], answer
}

func (r *run) trip(b *testing.B) {
	s := upEmpty(b)
	s.warm()
	// A whole section is found by its code, so this passes all three stages and no model.
	request := schemas.Request{Question: "What are the contraindications of " + inventedName(warmLabel) + "?"}
	in, out := writerTo(b, s.kafka, topics.DefaultPrefix+topics.QueryRequested.Name()), readerOf(b, s.kafka, topics.DefaultPrefix+topics.QueryReplied.Name())
	bareIn, bareOut := bareStages(b)
	// They take turns, since the time of a write to disk drifts.
	const turns = 5
	var ours, bare, working timings
	for range turns {
		trips, answer := roundTrips(b, r.trips/turns, in, out, request)
		if answer.Status != schemas.StatusValidated || answer.Method.Extractor != "section" {
			b.Fatalf("the question should be answered with no model, and was %s with %+v", answer.Status, answer.Method)
		}
		ours, working = append(ours, trips...), append(working, s.working(answer.ID))
		trips, _ = roundTrips(b, r.trips/turns, bareIn, bareOut, request)
		bare = append(bare, trips...)
	}
	r.result("a question's trip through Kafka and Postgres, median", ours.percentile(50), bare.percentile(50), "4 hops and 3 commits", atMost(2))
	r.figure("of that trip, reading the question, choosing the label and checking the quote", "%s", working.percentile(50))
}

// working adds up the stages' own work on a question, from its audit records.
func (s *server) working(id string) (total time.Duration) {
	var steps paging.Page[audit.Step]
	must(s.b, s.api.Get(s.b.Context(), "/audit/subjects/"+id, nil, &steps))
	for _, step := range steps.Items {
		total += time.Duration(step.DurationMS * float64(time.Millisecond))
	}
	return total
}

// bareStages runs three stages on the same broker and database as labelwire's. Each inserts a row and passes the record on.
func bareStages(b *testing.B) (*kafka.Writer, *kafka.Reader) {
	const stages = 3
	ctx := b.Context()
	pool, err := postgres.Connect(ctx, database(b))
	must(b, err)
	b.Cleanup(pool.Close)
	_, err = pool.Exec(ctx, `CREATE TABLE steps (value bytea)`)
	must(b, err)
	embedded, err := broker.Start(b.TempDir(), "127.0.0.1:0", false, slog.Default())
	must(b, err)
	b.Cleanup(embedded.Stop)
	var config broker.Config
	embedded.Configure(&config)
	addr, hop := config.Brokers[0], func(i int) string { return fmt.Sprint("hop", i) }
	for i := range stages + 1 {
		_, err := (&kafka.Client{Addr: kafka.TCP(addr)}).CreateTopics(ctx, &kafka.CreateTopicsRequest{
			Topics: []kafka.TopicConfig{{Topic: hop(i), NumPartitions: 1, ReplicationFactor: 1}},
		})
		must(b, err)
	}
	for i := range stages {
		in, out := readerOf(b, addr, hop(i)), writerTo(b, addr, hop(i+1))
		go func() {
			for {
				message, err := in.ReadMessage(ctx)
				if err == nil {
					_, err = pool.Exec(ctx, `INSERT INTO steps VALUES ($1)`, message.Value)
				}
				if err == nil {
					err = out.WriteMessages(ctx, kafka.Message{Value: message.Value})
				}
				if ctx.Err() != nil {
					return
				} else if err != nil {
					b.Error(err)
					return
				}
			}
		}()
	}
	return writerTo(b, addr, hop(0)), readerOf(b, addr, hop(stages))
}

// database starts a Postgres with labelwire's own settings, durable commits among them, and returns its URL.
func database(b *testing.B) string {
	server, err := postgres.Start(b.Context(), pgtest.DataDir(b), settings(b).Cache)
	must(b, err)
	b.Cleanup(server.Stop)
	return server.URL("postgres")
}

package topics

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/broker"
	"github.com/labelwire/labelwire/internal/platform/event"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// start runs stages on a broker whose log is in dir, until the returned function is called or the test ends.
func start(t *testing.T, pool *pgxpool.Pool, dir string, stages ...Stage) (*Bus, func()) {
	t.Helper()
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	embedded, err := broker.Start(dir, "127.0.0.1:0", false, log)
	if err != nil {
		t.Fatal(err)
	}
	config := broker.Config{
		Pool: pool, Signals: postgres.NewSignals(), Log: log, Prefix: DefaultPrefix, Workers: 1,
		Retention: time.Hour, InternalRetention: time.Hour, Feed: map[string]int{"parse": int(Later), "retrieve": int(Later)},
	}
	embedded.Configure(&config)
	bus, err := Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { config.Signals.Listen(ctx, pool) })
	running.Go(func() { bus.Run(ctx, stages...) })
	stop := sync.OnceFunc(func() { cancel(); running.Wait(); bus.Close(); embedded.Stop() })
	t.Cleanup(stop)
	return bus, stop
}

func request(t *testing.T, pool *pgxpool.Pool, key, question string, pace Pace) {
	t.Helper()
	err := InTx(t.Context(), pool, func(tx *Tx) error {
		return QueryRequested.Publish(tx, Message[schemas.Request]{ID: event.ID(question), Key: key, Pace: pace, Value: schemas.Request{Question: question}})
	})
	if err != nil {
		t.Fatal(err)
	}
}

func count(t *testing.T, pool *pgxpool.Pool, from string) (n int) {
	t.Helper()
	if err := pool.QueryRow(t.Context(), "SELECT count(*) FROM "+from).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

// journal is a stage that notes each question that it applies.
type journal struct {
	sync.Mutex
	applied []string
	before  func(question string) error
}

func (j *journal) stage(workers int) Stage {
	return QueryRequested.Stage("retrieve", workers, func(_ context.Context, e Event[schemas.Request]) (Apply, error) {
		if j.before != nil {
			if err := j.before(e.Value.Question); err != nil {
				return nil, err
			}
		}
		return func(context.Context, *Tx) error {
			j.Lock()
			defer j.Unlock()
			j.applied = append(j.applied, e.Value.Question)
			return nil
		}, nil
	})
}

func (j *journal) await(t *testing.T, n int) []string {
	t.Helper()
	var got []string
	testenv.Eventually(t, fmt.Sprint(n, " events are applied"), func() bool {
		j.Lock()
		defer j.Unlock()
		got = slices.Clone(j.applied)
		return len(got) >= n
	})
	return got
}

func TestRepeatsAreAppliedOnceAndAKeyKeepsItsOrder(t *testing.T) {
	pool := pgtest.Pool(t)
	var want []string
	for i := range 30 {
		want = append(want, fmt.Sprint(i))
		request(t, pool, "one key", want[i], AtOnce)
	}
	if _, err := pool.Exec(t.Context(), `INSERT INTO outbox (topic, key, headers, value) SELECT topic, key, headers, value FROM outbox`); err != nil {
		t.Fatal(err)
	}
	request(t, pool, "one key", "last", AtOnce)
	var j journal
	start(t, pool, t.TempDir(), j.stage(4))
	if got := j.await(t, 31); !slices.Equal(got, append(want, "last")) {
		t.Fatalf("applied %v", got)
	}
}

func TestAnOutageIsRetriedAndABadRecordIsBuriedIntact(t *testing.T) {
	pool := pgtest.Pool(t)
	var tries atomic.Int32
	var fixed atomic.Bool
	j := journal{before: func(question string) error {
		if question == "flaky" && tries.Add(1) < 3 {
			return errors.New("connection refused")
		}
		if question == "buggy" && !fixed.Load() {
			panic("a bug")
		}
		return nil
	}}
	bus, _ := start(t, pool, t.TempDir(), j.stage(1))
	writer := &kafka.Writer{Addr: kafka.TCP(bus.Brokers...), Topic: "labelwire.query.requested", RequiredAcks: kafka.RequireAll, BatchTimeout: time.Millisecond}
	defer writer.Close()
	junk := "\x00\xffjunk"
	err := writer.WriteMessages(t.Context(), kafka.Message{Key: []byte("k"), Value: []byte(junk), Headers: []kafka.Header{{Key: "mine", Value: []byte{0xff}}}})
	if err != nil {
		t.Fatal(err)
	}
	request(t, pool, "k", "buggy", AtOnce)
	request(t, pool, "k", "flaky", AtOnce)
	if got := j.await(t, 1); got[0] != "flaky" {
		t.Fatalf("applied %v", got)
	}

	reader := kafka.NewReader(kafka.ReaderConfig{Brokers: bus.Brokers, Topic: "labelwire.dead-letter", MaxWait: 50 * time.Millisecond})
	defer reader.Close()
	letter, err := reader.ReadMessage(t.Context())
	if err != nil || string(letter.Value) != junk || letter.Headers[0].Key != "mine" || letter.Headers[1].Key != "__connect.errors.topic" {
		t.Fatalf("dead letter %+v, %v", letter, err)
	}

	fixed.Store(true)
	if n, err := backlog.Redrive(t.Context(), pool, nil); n != 2 || err != nil {
		t.Fatalf("redrove %d, %v", n, err)
	}
	if got := j.await(t, 2); got[1] != "buggy" {
		t.Fatalf("applied %v", got)
	}
	testenv.Eventually(t, "only the junk is left, and is dead again", func() bool {
		return count(t, pool, "tasks") == 1 && count(t, pool, "tasks WHERE state = 'dead'") == 1
	})
}

func TestUrgentWorkPassesHeldWork(t *testing.T) {
	pool := pgtest.Pool(t)
	for i := range 40 {
		request(t, pool, "k", fmt.Sprint("bulk ", i), Later)
	}
	request(t, pool, "k", "recheck", Soon)
	gate := make(chan struct{})
	j := journal{before: func(string) error { <-gate; return nil }}
	start(t, pool, t.TempDir(), j.stage(1))
	testenv.Eventually(t, "the window is full", func() bool { return count(t, pool, "tasks WHERE state = 'sent'") > 0 })
	request(t, pool, "k", "urgent", AtOnce)
	close(gate)
	got := j.await(t, 42)
	if slices.Index(got, "recheck") > 1 || slices.Index(got, "urgent") > 2 {
		t.Fatalf("applied in the order %v", got)
	}
}

func TestAPolledVersionNeedsNoWorkerThatABackfillHolds(t *testing.T) {
	pool := pgtest.Pool(t)
	reached := make(chan string, 2)
	parse := SPLPublished.Stage("parse", 1, func(_ context.Context, e Event[event.Published]) (Apply, error) {
		return func(_ context.Context, tx *Tx) error {
			return SPLParsed.Publish(tx, Message[event.Parsed]{Key: e.Key})
		}, nil
	})
	chunk := SPLParsed.Stage("chunk", 1, func(ctx context.Context, e Event[event.Parsed]) (Apply, error) {
		reached <- e.Key
		<-ctx.Done()
		return nil, ctx.Err()
	})
	start(t, pool, t.TempDir(), parse, chunk)
	for _, m := range []Message[event.Published]{{ID: "1", Key: "backfill", Pace: Soon}, {ID: "2", Key: "polled"}} {
		if err := InTx(t.Context(), pool, func(tx *Tx) error { return SPLPublished.Publish(tx, m) }); err != nil {
			t.Fatal(err)
		}
		testenv.Eventually(t, m.Key+" is being chunked", func() bool { return len(reached) > 0 && <-reached == m.Key })
	}
}

func TestEventsThatTheBrokerLostAreSentAgain(t *testing.T) {
	pool, dir := pgtest.Pool(t), t.TempDir()
	_, stop := start(t, pool, dir)
	request(t, pool, "k", "kept", AtOnce)
	testenv.Eventually(t, "the outbox is sent", func() bool { return count(t, pool, "outbox") == 0 })
	stop()
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	var j journal
	start(t, pool, dir, j.stage(1))
	if got := j.await(t, 1); got[0] != "kept" {
		t.Fatalf("applied %v", got)
	}
}

func TestOffsetsStopAtTheFirstUnfinishedRecord(t *testing.T) {
	inOrder := make(chan *inFlight, 4)
	for offset, handled := range []bool{true, true, false, true} {
		work := &inFlight{offset: int64(offset), handled: handled, ended: make(chan struct{})}
		close(work.ended)
		inOrder <- work
	}
	close(inOrder)
	var commits []int64
	commitUnbroken(inOrder, func(offset int64) error { commits = append(commits, offset); return nil })
	if !slices.Equal(commits, []int64{2}) {
		t.Fatalf("committed %v", commits)
	}
}

func TestANewBrokerGetsTheRevisionsThatTheOldOneHad(t *testing.T) {
	pool := pgtest.Pool(t)
	_, stop := start(t, pool, t.TempDir())
	err := InTx(t.Context(), pool, func(tx *Tx) error {
		return AnswerRevised.Publish(tx, Message[schemas.Revision]{ID: "first", Key: "set", Value: schemas.Revision{AnswerID: "a"}})
	})
	if err != nil {
		t.Fatal(err)
	}
	sent := func() bool { return count(t, pool, "outbox") == 0 }
	testenv.Eventually(t, "it is sent", sent)
	stop()

	dir := t.TempDir()
	for range 2 {
		bus, stop := start(t, pool, dir)
		testenv.Eventually(t, "it is sent again", sent)
		var offset int64
		records, err := (&consumer{Bus: bus, stage: Stage{topic: AnswerRevised.spec}}).fetch(t.Context(), 0, &offset)
		if err != nil || len(records) != 1 || records[0].id != "first" || string(records[0].key) != "set" {
			t.Fatalf("the topic holds %v (%v)", records, err)
		}
		stop()
	}
}

func TestAStageWhoseTopicIsGoneMakesItAgain(t *testing.T) {
	bus, _ := start(t, pgtest.Pool(t), t.TempDir())
	topic := DefaultPrefix + QueryRequested.name
	if gone, err := bus.client.DeleteTopics(t.Context(), &kafka.DeleteTopicsRequest{Topics: []string{topic}}); err != nil || gone.Errors[topic] != nil {
		t.Fatal(gone, err)
	}
	var j journal
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() { bus.persist(ctx, "retrieve", newConsumer(bus, j.stage(1)).run) })

	writer := &kafka.Writer{Addr: bus.client.Addr, Transport: bus.transport, Topic: topic, RequiredAcks: kafka.RequireAll, BatchSize: 1}
	defer writer.Close()
	testenv.Eventually(t, "the topic takes a question", func() bool {
		return writer.WriteMessages(ctx, kafka.Message{Value: []byte(`{"question": "still there?"}`)}) == nil
	})
	j.await(t, 1)
}

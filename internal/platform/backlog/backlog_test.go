package backlog_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type world struct {
	*testing.T
	pool *pgxpool.Pool
}

func newWorld(t *testing.T) world { return world{t, pgtest.Pool(t)} }

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) expect(what string, got, want any) {
	w.Helper()
	if !reflect.DeepEqual(got, want) {
		w.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// task has its event's id as its correlation id, key and value too.
func task(stage, id string) backlog.Task {
	return backlog.Task{Stage: stage, EventID: id, CorrelationID: id, Record: backlog.Record{
		Topic: "things", Key: []byte(id), Value: []byte(id), Headers: []backlog.Header{{Key: []byte("id"), Value: []byte(id + "\x00\xff")}},
	}}
}

func (w world) batch(fill func(*pgx.Batch)) {
	w.Helper()
	var batch pgx.Batch
	fill(&batch)
	w.must(w.pool.SendBatch(w.Context(), &batch).Close())
}

func (w world) add(stage string, pace int, ids ...string) {
	w.Helper()
	for _, id := range ids {
		w.batch(func(b *pgx.Batch) { backlog.Add(b, task(stage, id), pace) })
	}
}

func (w world) end(stage, id string, ifMissing error) error {
	return postgres.InTx(w.Context(), w.pool, func(tx *postgres.Tx) error {
		backlog.End(tx, stage, id, ifMissing)
		return nil
	})
}

func (w world) bury(stage, id string, outside bool) bool {
	w.Helper()
	buried, err := backlog.Bury(w.Context(), w.pool, task(stage, id), "unreadable", outside)
	w.must(err)
	return buried
}

// drain empties the outbox, checks that each record is intact, and returns their keys.
func (w world) drain() string {
	w.Helper()
	var ids []int64
	var records []backlog.Record
	w.batch(func(b *pgx.Batch) {
		backlog.ReadOutbox(b, 100, func(id int64, r backlog.Record) { ids, records = append(ids, id), append(records, r) })
	})
	w.must(backlog.Delivered(w.Context(), w.pool, ids))
	var keys []string
	for _, r := range records {
		w.expect("a record in the outbox", r, task("", string(r.Key)).Record)
		keys = append(keys, string(r.Key))
	}
	return strings.Join(keys, " ")
}

func (w world) stages() []backlog.Stage {
	w.Helper()
	stages, err := backlog.Stages(w.Context(), w.pool)
	w.must(err)
	return stages
}

func TestATaskEndsOnce(t *testing.T) {
	w, repeat := newWorld(t), errors.New("repeat")
	w.add("parse", 0, "a", "a")
	w.add("embed", 0, "a")
	w.expect("the first end", w.end("parse", "a", repeat), nil)
	w.expect("the second", errors.Is(w.end("parse", "a", repeat), repeat), true)
	w.expect("an outside record's", w.end("parse", "outside", nil), nil)
	for stage, want := range map[string]bool{"parse": false, "embed": true} {
		_, open, err := backlog.BeginTry(t.Context(), w.pool, stage, "a", 0)
		w.must(err)
		busy, err := backlog.Busy(t.Context(), w.pool, stage)
		w.must(err)
		w.expect(stage+" is open and busy", []bool{open, busy}, []bool{want, want})
	}
}

func TestHeldTasksAreReleasedByPaceAsThereIsRoom(t *testing.T) {
	w := newWorld(t)
	release := func(slowest int) string {
		w.batch(func(b *pgx.Batch) { backlog.Release(b, []string{"parse", "chunk"}, 3, slowest) })
		return w.drain()
	}
	w.add("parse", 2, "later1", "later2")
	w.add("parse", 1, "soon1", "soon2", "soon3")
	w.add("chunk", 0, "ahead")
	w.add("embed", 0, "elsewhere")
	w.expect("with one task in the lane", release(2), "soon1 soon2")
	w.expect("with the window full", release(2), "")
	w.must(errors.Join(w.end("chunk", "ahead", nil), w.end("parse", "soon1", nil)))
	w.expect("with room for two, at the faster pace only", release(1), "soon3")
	w.expect("at either pace", release(2), "later1")

	cancelled, err := backlog.Cancel(t.Context(), w.pool, []string{"later1", "later2"})
	w.must(err)
	w.expect("cancelled", cancelled, []string{"later2"})
	for limit, want := range map[int]int{2: 2, 10: 3} {
		lag, err := backlog.Lag(t.Context(), w.pool, []string{"parse"}, limit)
		w.must(err)
		w.expect(fmt.Sprint("lag up to ", limit), lag, want)
	}
}

func TestDeadLetters(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.add("parse", 0, "bad", "worse", "good")
	w.expect("buried: two tasks, one again, one that was applied, an outside record",
		[]bool{w.bury("parse", "bad", false), w.bury("parse", "worse", false), w.bury("parse", "bad", false), w.bury("parse", "applied", false), w.bury("parse", "outside", true)},
		[]bool{true, true, false, false, true})
	work, err := backlog.Of(ctx, w.pool, []string{"parse"}, []string{"bad", "good", "applied"})
	w.must(err)
	w.expect("work", work, map[string]backlog.Work{"bad": {Dead: "parse: unreadable"}, "good": {Pending: true}})
	pending, dead, err := backlog.Count(ctx, w.pool, "parse")
	w.must(err)
	w.expect("pending and dead", []int{pending, dead}, []int{1, 3})
	for subquery, want := range map[string]int{backlog.PendingSQL: 1, backlog.DeadSQL: 3, backlog.KeysSQL: 4} {
		var rows int
		w.must(w.pool.QueryRow(ctx, `SELECT count(*) FROM `+subquery+` t`).Scan(&rows))
		w.expect(subquery, rows, want)
	}

	letters, err := backlog.DeadLetters(ctx, w.pool, 0, 1)
	w.must(err)
	_, err = backlog.Discard(ctx, w.pool, []int64{letters[0].ID})
	w.must(errors.Join(err, backlog.DiscardFor(ctx, w.pool, "worse", "parse"), backlog.DiscardFor(ctx, w.pool, "good", "parse")))
	_, err = backlog.Redrive(ctx, w.pool, nil)
	w.must(err)
	w.expect("redriven", w.drain(), "outside")
	w.expect("left", w.stages(), []backlog.Stage{{Stage: "parse", Lag: 2}})
}

func TestLostRecordsAreSentAgain(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.add("parse", 0, "lost", "dead")
	w.add("parse", 1, "held")
	w.add("chunk", 1, "held")
	w.bury("parse", "dead", false)
	_, err := w.pool.Exec(ctx, `UPDATE tasks SET changed_at = now() - interval '1 hour'`)
	w.must(err)
	w.add("parse", 0, "recent")
	overdue, err := backlog.FindOverdue(ctx, w.pool, []string{"parse", "chunk"}, []string{"things", "others"})
	if err != nil || len(overdue) != 1 || overdue[0].Topic != "things" {
		t.Fatalf("overdue: %+v, %v", overdue, err)
	}
	for _, want := range []string{"lost", ""} {
		_, err = backlog.Resend(ctx, w.pool, "parse", overdue[0].Before.Add(-time.Minute))
		w.must(err)
		w.expect("sent again", w.drain(), want)
	}
}

func TestRefillSkipsWhatIsStillInTheOutbox(t *testing.T) {
	w := newWorld(t)
	w.batch(func(b *pgx.Batch) {
		for id, topic := range []string{"things", "things", "others"} {
			r := task("", fmt.Sprint(id)).Record
			feed.Append(b, feed.Event{Topic: topic, Key: r.Key, Value: r.Value, Headers: r.Headers})
		}
		backlog.Send(b, task("", "1").Record)
	})
	w.must(backlog.Refill(t.Context(), w.pool, []string{"things"}, time.Hour))
	w.expect("the outbox", w.drain(), "1 0")
}

func TestAbortLeavesATaskThatIsBeingCommitted(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	abort := func(id string) bool {
		stopped, err := backlog.Abort(ctx, w.pool, id)
		w.must(err)
		return stopped
	}
	w.add("extract", 0, "committing", "waiting")
	w.must(postgres.InTx(ctx, w.pool, func(tx *postgres.Tx) error {
		backlog.End(tx, "extract", "committing", errors.New("the task is missing"))
		_, err := tx.Exec(ctx, `SELECT`)
		w.expect("stopped", []bool{abort("committing"), abort("waiting")}, []bool{false, true})
		return err
	}))
	w.expect("stages with work", len(w.stages()), 0)
}

func TestAnOutageIsNamedOnceItHasLasted(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	expect := func(waited time.Duration, want string) {
		t.Helper()
		err := backlog.Outage(ctx, w.pool, []string{"embed"}, time.Now().Add(-waited))
		if want == "" && err != nil || want != "" && !(errors.Is(err, backlog.ErrOutage) && strings.Contains(err.Error(), want)) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	backdate := func(table, column string) {
		_, err := w.pool.Exec(ctx, `UPDATE `+table+` SET `+column+` = now() - interval '1 hour'`)
		w.must(err)
	}
	w.add("embed", 0, "a")
	expect(0, "")
	expect(time.Hour, "no process runs it")
	w.must(errors.Join(backlog.Heartbeat(ctx, w.pool, []string{"embed"}), backlog.NoteOutage(ctx, w.pool, "embed", "a", "the model is down")))
	w.batch(func(b *pgx.Batch) { backlog.Send(b, task("", "a").Record) })
	expect(time.Hour, "")
	backdate("outbox", "created_at")
	expect(time.Hour, "Kafka takes no records")
	backdate("tasks", "failing_since")
	w.must(backlog.NoteOutage(ctx, w.pool, "embed", "a", "the model is still down"))
	expect(time.Hour, "the model is still down")
}

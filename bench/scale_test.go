package bench

import (
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sys/unix"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/kafkatest"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

// withoutEmbedding names the stages that make labels answerable, and answer.
const withoutEmbedding = "parse,chunk,detect,recheck,retrieve,extract,validate"

func (r *run) scale(b *testing.B) {
	dir, asked := b.TempDir(), min(r.few, 40)
	// ask times the i-th of the questions that are spread over so many labels.
	ask := func(s *server, i, labels int) time.Duration {
		n := (2*i + 1) * labels / (2 * asked)
		// The first question has the label's vectors computed.
		s.ask(inventedQuestion(n, 1))
		answer, took := s.ask(inventedQuestion(n, 0))
		if answer.Metadata.SetID != invent(n, 1, 0).SetID {
			b.Fatalf("%q was not answered from its label: %s", answer.Question, answer.Answer)
		}
		return took
	}
	// grow times the last few labels up to end.
	grow := func(s *server, end int) (each, most amount) {
		release := inventedRelease(b, dir, end-r.few, end, 1)
		peak := watchMemory(b, s.pid)
		took := s.ingest("answerable", release)
		ask(s, 0, r.few)
		return duration(took / time.Duration(r.few)), memory(max(peak(), memoryOf(s.pid)))
	}
	start := func() *server {
		s := upEmpty(b, "--only", withoutEmbedding)
		s.ingest("answerable", inventedRelease(b, dir, warmLabel, warmLabel+1, 1))
		s.ask(inventedQuestion(warmLabel, 0))
		return s
	}
	large := start()
	fewEach, fewMemory := grow(large, r.few)
	large.ingest("answerable", inventedRelease(b, dir, r.few, r.many-r.few, 1))
	manyEach, manyMemory := grow(large, r.many)

	// Two servers take turns, since the processor's speed drifts by as much as the target allows.
	small := start()
	small.ingest("answerable", inventedRelease(b, dir, 0, r.few, 1))
	var few, many timings
	for i := 1; i < asked; i++ {
		few, many = append(few, ask(small, i, r.few)), append(many, ask(large, i, r.many))
	}
	against := fmt.Sprint("at ", r.few)
	r.result(fmt.Sprintf("time for each label, at %d labels", r.many), manyEach, fewEach, against, atMost(1.3))
	r.result(fmt.Sprintf("time for each question, at %d labels", r.many), many.percentile(50), few.percentile(50), against, atMost(1.3))
	r.result(fmt.Sprintf("peak memory with Postgres, at %d labels", r.many), manyMemory, fewMemory, against, atMost(1.3))
}

func (r *run) workers(b *testing.B) {
	if runtime.NumCPU() < 2 {
		b.Skip("two workers need two cores")
	}
	url := database(b)
	outside := []string{"--postgres", url, "--kafka", kafkatest.Start(b, kafkatest.Options{}).Addr}
	// The backlog must outlast both windows, and the wait for the second worker, on a fast processor too.
	loader := upEmpty(b, append(outside, "--only", withoutEmbedding)...)
	loader.ingest("answerable", inventedRelease(b, b.TempDir(), 0, 200+40*int(r.window.Seconds()), 6))
	loader.stop()

	db, err := pgx.Connect(b.Context(), url)
	must(b, err)
	defer db.Close(b.Context())
	count := func(sql string) (n int) {
		must(b, db.QueryRow(b.Context(), sql).Scan(&n))
		return n
	}
	var rates []amount
	for _, core := range cores(b)[:2] {
		dir := pgtest.DataDir(b)
		cmd := upCommand(dir, append(outside, "--only", "embed")...)
		cmd.Path, err = exec.LookPath("taskset")
		must(b, err)
		cmd.Args = append([]string{"taskset", "-c", strconv.Itoa(core)}, cmd.Args...)
		worker := launch(b, dir, cmd)
		testenv.Eventually(b, "the worker is embedding", func() bool { return cpuOf(worker.pid) > 2*time.Second })
		before := count(`SELECT count(*) FROM vectors`)
		time.Sleep(r.window)
		rates = append(rates, rate(count(`SELECT count(*) FROM vectors`)-before, r.window, "vectors"))
	}
	if count(`SELECT count(*) FROM tasks WHERE stage = 'embed'`) == 0 {
		b.Fatal("the workers ran out of labels")
	}
	r.result("two workers on Apache Kafka, each held to a core", rates[1], rates[0], "one worker", atLeast(1.7))
}

// cores returns the numbers of those that this process may use.
func cores(b *testing.B) (numbers []int) {
	var allowed unix.CPUSet
	must(b, unix.SchedGetaffinity(0, &allowed))
	for n := 0; len(numbers) < allowed.Count(); n++ {
		if allowed.IsSet(n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

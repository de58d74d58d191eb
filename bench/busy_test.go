package bench

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

const (
	questionsPerPoll = 3
	// polledParagraphs give the polled label about as much text as a prescription label has.
	polledParagraphs = 30
)

func (r *run) busy(b *testing.B) {
	c := r.corpus(b)
	idleQuestions, idleEvents := r.probe(b, nil)
	for _, load := range []struct {
		name  string
		start func(context.Context, *server) *exec.Cmd
	}{
		{"a backfill", func(ctx context.Context, s *server) *exec.Cmd {
			if r.tiny {
				return command(ctx, s.dir, "ingest", "--backfill", "--wait", "indexed", inventedRelease(b, b.TempDir(), 200, 500, 4))
			}
			return command(ctx, s.dir, "ingest", "--backfill", c.release)
		}},
		{"a bulk job", func(ctx context.Context, s *server) *exec.Cmd {
			requests := make([]schemas.Request, 3000)
			for i := range requests {
				q := c.gold[i%len(c.gold)]
				requests[i] = schemas.Request{Question: fmt.Sprintf("%s (item %d)", q.Question, i), SetID: q.label()}
			}
			return s.bulkCommand(ctx, requests, "-o", b.TempDir()+"/answers.jsonl")
		}},
	} {
		questions, events := r.probe(b, load.start)
		r.result("a question during "+load.name+", 95th percentile", questions.percentile(95), idleQuestions.percentile(95), "idle", atMost(3))
		r.result("a polled version's change event during "+load.name+", 95th percentile", events.percentile(95), idleEvents.percentile(95), "idle", atMost(3))
	}
}

// probe asks questions and polls new versions, in turns, on a server of its own that has the load running.
// An event is timed from the poller's download of the version to its record on label.changed.
func (r *run) probe(b *testing.B, load func(context.Context, *server) *exec.Cmd) (questions, events timings) {
	source := dailymedtest.New(b)
	s := up(b, r.copyOfLibrary(b), "--dailymed-url", source.URL)
	defer s.stop()
	s.warm()
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	poll := func(version int) *exec.Cmd {
		label := invent(polledLabel, version, polledParagraphs)
		source.Publish(dailymedtest.Version{SetID: label.SetID, Version: version, Published: time.Now().Format(time.DateOnly), XML: label.XML()})
		return command(ctx, s.dir, "poll", "--once", "--set-id", label.SetID, "--dailymed-url", source.URL)
	}
	s.ingest("indexed", writeFile(b, b.TempDir(), "polled.xml", invent(polledLabel, 1, polledParagraphs).XML()))
	changes := readerOf(b, s.kafka, topics.DefaultPrefix+topics.LabelChanged.Name())

	ended := make(chan error, 1)
	if load != nil {
		cmd := load(ctx, s)
		must(b, cmd.Start())
		go func() { ended <- cmd.Wait() }()
		time.Sleep(time.Second)
	}
	gold := r.corpus(b).gold
	for version := 2; version < 2+r.polls; version++ {
		for range questionsPerPoll {
			// The label is named, since a backfill brings others of the same drug.
			q := gold[len(questions)%len(gold)]
			_, took := s.ask(schemas.Request{Question: q.Question, SetID: q.label()})
			questions = append(questions, took)
		}
		polling := poll(version)
		var progress strings.Builder
		polling.Stderr = &progress
		must(b, polling.Start())
		for change := (schemas.Change{}); change.SetID != invent(polledLabel, 1, 0).SetID || change.ToVersion != version; {
			next(b, changes, &change)
		}
		downloads := source.Requests(dailymedtest.CurrentXML, dailymedtest.CurrentZIP, dailymedtest.VersionZIP)
		events = append(events, time.Since(downloads[len(downloads)-1].At))
		if err := polling.Wait(); err != nil {
			b.Fatalf("poll: %v: %s", err, &progress)
		}
	}
	if len(ended) > 0 {
		b.Fatalf("the load ended before the last probe (%v)", <-ended)
	}
	return questions, events
}

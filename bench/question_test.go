package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/labelwire/labelwire/schemas"
)

func (r *run) question(b *testing.B) {
	c := r.corpus(b)
	s := up(b, r.copyOfLibrary(b))
	s.warm()
	var ours timings
	var right, peerRight int
	for _, q := range c.gold {
		answer, took := s.ask(q.Request)
		ours = append(ours, took)
		quoted := map[string]string{}
		for _, quote := range answer.Quotes {
			quoted[quote.Metadata.SetID] += quote.Text
		}
		if q.metBy(quoted) {
			right++
		}
	}
	s.stop()

	theirs := r.thePeer(b).answer(b, "ask", c)
	for i, passages := range theirs.Answers {
		var text []rune
		for _, passage := range passages {
			text = append(text, []rune(passage)...)
		}
		if q := c.gold[i]; q.metBy(map[string]string{q.label(): string(text[:min(len(text), answerRoom)])}) {
			peerRight++
		}
	}
	score := func(n int) amount { return amount{float64(n), fmt.Sprintf("%d of %d", n, len(c.gold))} }
	r.result("one question, warm, median", ours.percentile(50), theirs.timings().percentile(50), "peer", atMost(0.5))
	r.result("the same, 95th percentile", ours.percentile(95), theirs.timings().percentile(95), "peer", atMost(0.5))
	r.result("gold answers right", score(right), score(peerRight), "peer", atLeast(1))
}

func (r *run) bulk(b *testing.B) {
	c := r.corpus(b)
	s := up(b, r.copyOfLibrary(b))
	s.warm()
	var requests []schemas.Request
	for _, q := range c.gold {
		requests = append(requests, q.Request)
	}
	output := filepath.Join(b.TempDir(), "answers.jsonl")
	job := s.bulkCommand(b.Context(), requests, "-o", output)
	took := timed(func() { must(b, job.Run()) })
	s.stop()
	answers, err := os.ReadFile(output)
	must(b, err)
	if n := bytes.Count(answers, []byte("\n")); n != len(requests) {
		b.Fatalf("%d answers to %d questions", n, len(requests))
	}
	theirs := r.thePeer(b).answer(b, "bulk", c).timings().total()
	r.result(fmt.Sprintf("%d distinct questions in bulk", len(requests)), rate(len(requests), took, "questions"), rate(len(requests), theirs, "questions"), "peer", atLeast(3))
}

func (s *server) bulkCommand(ctx context.Context, requests []schemas.Request, flags ...string) *exec.Cmd {
	var lines bytes.Buffer
	for _, request := range requests {
		must(s.b, json.NewEncoder(&lines).Encode(request))
	}
	sheet := writeFile(s.b, s.b.TempDir(), "questions.jsonl", lines.Bytes())
	return command(ctx, s.dir, append([]string{"bulk", sheet}, flags...)...)
}

func (r *run) idle(b *testing.B) {
	dir, first := r.copyOfLibrary(b), r.corpus(b).gold[0]
	alone := timed(func() { must(b, command(b.Context(), dir, "ask", first.Question).Run()) })
	var s *server
	served := timed(func() {
		s = up(b, dir)
		s.ask(first.Request)
	})
	r.figure("from starting `up` to the first answer", "%s", duration(served))
	r.figure("`ask` with no server, from start to exit", "%s", duration(alone))

	time.Sleep(r.idling / 2)
	before := cpuOf(s.pid)
	time.Sleep(r.idling)
	r.figure("idle, with Postgres and both models loaded", "%.1f%% of a core, %s", 100*(cpuOf(s.pid)-before).Seconds()/r.idling.Seconds(), memory(memoryOf(s.pid)))
}

package bench

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/labelwire/labelwire/schemas"
)

const floodCallers = 12

// recall times how long an answer stays outdated, on an idle server and while callers keep asking about another label.
func (r *run) recall(b *testing.B) {
	const recalled, flooded = 1, 2
	s := upEmpty(b)
	defer s.stop()
	version := 1
	file := func(label int) string {
		return writeFile(b, b.TempDir(), "label.xml", invent(label, version, polledParagraphs).XML())
	}
	s.ingest("indexed", file(recalled), file(flooded))
	s.warm()
	answer, _ := s.ask(inventedQuestion(recalled, 0))
	measure := func() (took timings) {
		for range r.polls {
			version++
			s.ingest("indexed", file(recalled))
			for deadline := time.Now().Add(time.Minute); answer.SupersededBy == ""; time.Sleep(20 * time.Millisecond) {
				if must(b, s.api.Get(b.Context(), "/answers/"+answer.ID, nil, &answer)); time.Now().After(deadline) {
					b.Fatalf("the answer is still %s: %s", answer.State, answer.Answer)
				}
			}
			var receipts struct{ Items []struct{ Time time.Time } }
			must(b, s.api.Get(b.Context(), "/audit/subjects/"+answer.LabelChoice.SetID, nil, &receipts))
			took = append(took, answer.Currency.RevisedAt.Sub(receipts.Items[len(receipts.Items)-1].Time))
			answer = schemas.Answer{ID: answer.SupersededBy}
		}
		return took
	}
	idle := measure()

	flood, stop := context.WithCancel(b.Context())
	var callers sync.WaitGroup
	defer callers.Wait()
	defer stop()
	for range floodCallers {
		callers.Go(func() {
			for flood.Err() == nil {
				if err := s.api.Post(flood, "/questions", inventedQuestion(flooded, 0), nil); err != nil && flood.Err() == nil {
					b.Error(err)
					return
				}
			}
		})
	}
	r.result("a recall under a flood of questions, median", measure().percentile(50), idle.percentile(50), "idle", atMost(5))
}

package api_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

const renalDose = `{"question": "What is the dose of Veltrazor in severe renal impairment?"}`

func TestAQuestionThatIsNotAnsweredYet(t *testing.T) {
	s := start(t, pgtest.URL(t), apiOnly)
	accepted := s.call(t, "POST /v1/questions?wait=1", renalDose)
	id, location := decode[answers.QuestionProgress](accepted, 202).ID, accepted.header.Get("Location")
	if again := decode[answers.QuestionProgress](s.call(t, "GET "+location, ""), 202); again.ID != id || len(again.Stages) != 0 {
		t.Errorf("its location gave %+v", again)
	}
	s.call(t, "POST /v1/audit/erase", `{"ids": ["`+id+`"]}`).text(409)
	s.call(t, "GET /v1/questions/unknown", "").text(404)
	s.call(t, "GET /v1/questions/unknown/events", "").text(404)

	_, err := s.Pool.Exec(t.Context(), `UPDATE questions SET accepted_at = now() - interval '1 minute'`)
	must(t, err)
	if got := s.call(t, "GET "+location, "").text(503); !strings.Contains(got, "no process runs it") {
		t.Errorf("an outage was reported as %s", got)
	}

	stream := s.call(t, "GET "+location+"/events", "")
	_, err = s.Pool.Exec(t.Context(), `UPDATE tasks SET state = 'dead', error = 'poison'`)
	must(t, err)
	var problem struct{ Detail string }
	if name, _ := stream.event(&problem); name != "problem" || !strings.Contains(problem.Detail, "poison") {
		t.Errorf("a dead letter was streamed as %s %+v", name, problem)
	}
	s.call(t, "POST /v1/audit/erase", `{"ids": ["`+id+`"]}`).text(200)
	if letters := s.call(t, "GET /v1/dead-letters", "").text(200); strings.Contains(letters, "renal") {
		t.Errorf("erasure left %s", letters)
	}
	s.call(t, "GET "+location, "").text(404)
}

// TestSeveralServers does all of its work in one server, and has callers on that one and on another.
func TestSeveralServers(t *testing.T) {
	database := pgtest.URL(t)
	worker := start(t, database, nil)
	front := start(t, database, apiOnly, "--kafka", strings.Join(worker.Brokers, ","))
	servers := []*server{worker, front}
	front.ingest(t, samples.Veltrazor(1))
	first := decode[schemas.Answer](front.call(t, "POST /v1/questions", renalDose), 200)

	t.Run("each reply finds its caller", func(t *testing.T) {
		var callers sync.WaitGroup
		for i := range 12 {
			callers.Go(func() {
				t.Run(fmt.Sprint(i), func(t *testing.T) {
					body := fmt.Sprintf(`{"question": "What are the contraindications of Veltrazor?", "version": 1, "ref": "%d"}`, i)
					got := decode[schemas.Answer](servers[i%2].call(t, "POST /v1/questions", body), 200)
					if got.Ref != fmt.Sprint(i) || got.Status != schemas.StatusValidated {
						t.Errorf("got %+v", got)
					}
				})
			})
		}
		callers.Wait()
	})

	const pinned = `{"question": "What are the contraindications of Veltrazor?", "version": 1}`
	t.Run("stages are streamed by any server, and resumed", func(t *testing.T) {
		accepted := worker.call(t, "POST /v1/questions", pinned, "Prefer: respond-async")
		id, location := decode[answers.QuestionProgress](accepted, 202).ID, accepted.header.Get("Location")
		for _, seen := range []int{0, 2} {
			stream := front.call(t, "GET "+location+"/events", "", "Last-Event-ID: "+slices.Concat([]string{""}, answers.Stages)[seen])
			for _, want := range answers.Stages[seen:] {
				var passed answers.PassedStage
				if name, eventID := stream.event(&passed); name != "stage" || eventID != want || passed.Stage != want || passed.ElapsedMS <= passed.DurationMS {
					t.Fatalf("got %s %s %+v, want the stage %s", name, eventID, passed, want)
				}
			}
			var answer schemas.Answer
			if name, _ := stream.event(&answer); name != "answer" || answer.ID != id || len(answer.Quotes) == 0 {
				t.Errorf("got %s %+v", name, answer)
			}
			if name, _ := stream.event(new(any)); name != "" {
				t.Errorf("%s followed the answer", name)
			}
		}
		if got := decode[schemas.Answer](front.call(t, "GET "+location, ""), 200); got.ID != id {
			t.Errorf("its location gave %+v", got)
		}
	})

	t.Run("a repeat is asked once", func(t *testing.T) {
		one := decode[schemas.Answer](worker.call(t, "POST /v1/questions?wait=60", pinned, "Idempotency-Key: k"), 200)
		two := decode[schemas.Answer](front.call(t, "POST /v1/questions", pinned, "Idempotency-Key: k"), 200)
		if one.ID != two.ID || !one.Timestamp.Equal(two.Timestamp) {
			t.Errorf("got %s and then %s", one.ID, two.ID)
		}
		front.call(t, "POST /v1/questions", renalDose, "Idempotency-Key: k").text(422)
	})

	t.Run("the feed has a change and the revision that it caused", func(t *testing.T) {
		stream := front.call(t, "GET /v1/feed/events?cursor=now&topic=answer.revised", "")
		_, began := stream.event(new(any))
		worker.ingest(t, samples.Veltrazor(2))
		var streamed feed.FeedItem
		var revision schemas.Revision
		name, id := stream.event(&streamed)
		must(t, json.Unmarshal(streamed.Data, &revision))
		if name != "answer.revised" || id != streamed.Cursor || revision.AnswerID != first.ID || revision.State != schemas.StateSuperseded {
			t.Fatalf("got %s %s %+v", name, id, revision)
		}

		var resumed feed.FeedItem
		stream = worker.call(t, "GET /v1/feed/events?cursor=now&topic=answer.revised", "", "Last-Event-ID: "+began)
		stream.event(new(any))
		if stream.event(&resumed); resumed.ID != streamed.ID {
			t.Errorf("a reader that came back got %+v", resumed)
		}

		changes := front.call(t, "GET /v1/feed/events?topic=label.changed", "")
		for change := (feed.FeedItem{}); !strings.Contains(string(change.Data), revision.ChangeID); {
			changes.event(&change)
		}
		whole := decode[feed.FeedPage](front.call(t, "GET /v1/feed", ""), 200)
		var paged []feed.FeedItem
		for p := (feed.FeedPage{Next: "0"}); p.Next != ""; paged = append(paged, p.Items...) {
			p = decode[feed.FeedPage](front.call(t, "GET /v1/feed?limit=1&cursor="+p.Next, ""), 200)
		}
		if len(whole.Items) < 2 || !slices.EqualFunc(paged, whole.Items, func(a, b feed.FeedItem) bool { return a.ID == b.ID }) {
			t.Errorf("the feed has %d events, and its pages %d", len(whole.Items), len(paged))
		}
		if rest := decode[feed.FeedPage](front.call(t, "GET /v1/feed?cursor="+whole.Cursor, ""), 200); len(rest.Items) != 0 || rest.Cursor != whole.Cursor {
			t.Errorf("after its end it gave %+v", rest)
		}
		front.call(t, "GET /v1/feed/events?cursor=999-1", "").text(409)
	})
}

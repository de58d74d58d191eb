package store_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/segmentio/kafka-go"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/internal/guideline/store"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/llm/llmtest"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func add(t *testing.T, s *apptest.System, source []byte) (added store.Added, err error) {
	t.Helper()
	reply, err := s.API.Do(t.Context(), http.MethodPost, "/guideline/editions", nil, "application/octet-stream", bytes.NewReader(source))
	if err != nil {
		return added, err
	}
	defer reply.Close()
	return added, json.NewDecoder(reply).Decode(&added)
}

func mustAdd(t *testing.T, s *apptest.System, source []byte) store.Added {
	t.Helper()
	added, err := add(t, s, source)
	if err != nil {
		t.Fatal(err)
	}
	s.Settle()
	return added
}

func message(conversation, text string) schemas.Request {
	return schemas.Request{Corpus: schemas.CorpusGuideline, SessionID: conversation, Question: text}
}

func statusOf(err error) int {
	if problem := new(apiclient.Error); errors.As(err, &problem) {
		return problem.Status
	}
	return 0
}

// tablesHolding names the tables in which a word occurs, as text or as bytes.
func tablesHolding(t *testing.T, s *apptest.System, word string) (holding []string) {
	t.Helper()
	rows, _ := s.Pool.Query(t.Context(), `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1`)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	for _, table := range tables {
		var found bool
		err = errors.Join(err, s.Pool.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM `+pgx.Identifier{table}.Sanitize()+` r
			WHERE strpos(r::text, $1) > 0 OR strpos(r::text, encode(convert_to($1, 'UTF8'), 'hex')) > 0)`, word).Scan(&found))
		if found {
			holding = append(holding, table)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return holding
}

// published returns the keys, headers and values of all of a topic's records.
func published(t *testing.T, s *apptest.System, topic string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	topic = s.Config.TopicPrefix + topic
	partitions, err := kafka.LookupPartitions(ctx, "tcp", s.Brokers[0], topic)
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, p := range partitions {
		conn, err := kafka.DialLeader(ctx, "tcp", s.Brokers[0], topic, p.ID)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		first, last, err := conn.ReadOffsets()
		for ; first < last && err == nil; first++ {
			var record kafka.Message
			record, err = conn.ReadMessage(1 << 20)
			all.Write(append(record.Key, record.Value...))
			for _, header := range record.Headers {
				all.Write(header.Value)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return all.String()
}

func TestEditions(t *testing.T) {
	s := apptest.Start(t)
	if a := s.Ask(message("", "lung cancer criteria")); a.Status != schemas.StatusError || !strings.Contains(a.Answer, "guideline add") {
		t.Errorf("with nothing loaded: %+v", a)
	}
	if a := s.Ask(message("", "He is not breathing")); a.Reason != schemas.ReasonEmergency {
		t.Errorf("an emergency with nothing loaded: %+v", a)
	}
	if first := mustAdd(t, s, guidelinetest.Edition(1)); !first.New || !first.Current || first.Recommendations != 9 || first.Change != nil {
		t.Fatalf("got %+v", first)
	}
	lung, fit := s.Ask(message("", "What does the guideline say about hoarseness?")), s.Ask(message("", "What about FIT?"))
	dropped, patient := s.Ask(message("", "What does the guideline say about constipation?")), s.Ask(message("", "33M hoarse"))

	second := mustAdd(t, s, guidelinetest.Edition(2))
	if c := second.Change; c == nil || c.Category != schemas.CategorySafety || len(c.Sections) != 4 || !strings.Contains(published(t, s, topics.LabelChanged.Name()), "aged 31 and over") {
		t.Fatalf("got %+v", c)
	}
	for id, want := range map[string]string{lung.ID: schemas.StateSuperseded, fit.ID: schemas.StateReconfirmed, dropped.ID: schemas.StateWithdrawn, patient.ID: schemas.StateLive} {
		if a := s.Answer(id); a.State != want {
			t.Errorf("%q is %s, want %s", a.Question, a.State, want)
		}
	}
	if next := s.Answer(s.Answer(lung.ID).SupersededBy); !strings.Contains(next.Answer, "aged 31") || next.Metadata.GuidelineVersion != "2022-06-09" {
		t.Errorf("the successor is %+v", next)
	}

	if again := mustAdd(t, s, guidelinetest.Edition(1)); again.New || again.Current {
		t.Errorf("the same bytes again: %+v", again)
	}
	if late := mustAdd(t, s, bytes.Replace(guidelinetest.Edition(1), []byte("March 2021"), []byte("March 2020"), 1)); !late.New || late.Current || late.Change != nil {
		t.Errorf("an older edition: %+v", late)
	}
	for want, pin := range map[int]schemas.Request{1: {AsOf: "2022-06-08"}, 2: {}, 3: {Version: 3}} {
		pin.Corpus, pin.Question = schemas.CorpusGuideline, "33M hoarse"
		if got := s.Ask(pin).Metadata.Version; got != want {
			t.Errorf("%+v was answered from version %d", pin, got)
		}
	}
	if _, err := add(t, s, bytes.Replace(guidelinetest.Edition(2), []byte("XG1"), []byte("XG2"), 1)); statusOf(err) != http.StatusConflict {
		t.Errorf("another guideline: %v", err)
	}
	if _, err := add(t, s, []byte("a shopping list")); statusOf(err) != http.StatusUnprocessableEntity {
		t.Errorf("no guideline: %v", err)
	}
}

func TestCaseTextStaysInPostgresUntilItGoes(t *testing.T) {
	// The LLM's reading is one more copy of the words.
	model := llmtest.New(t, llmtest.Say(`{"kind":"case","emergency":"","readings":[{"message":1,"words":"drumstick digits","term":"finger clubbing","status":"present"}]}`))
	s := apptest.Start(t, "--llm-model", "test", "--llm-url", model.URL)
	mustAdd(t, s, guidelinetest.Edition(1))
	words := []string{"drumstick", "breathless", "age 61", "zorbled"}
	describe := func(t *testing.T, conversation string) schemas.Answer {
		s.Ask(message(conversation, "Man with drumstick digits, and breathless"))
		reply := message(conversation, "61")
		reply.Case = &schemas.CaseUpdate{Facts: []schemas.Fact{{Kind: schemas.FactFinding, Text: "zorbled", State: schemas.FactPresent}}}
		a := s.Ask(reply)
		s.Settle()
		if a.Metadata.RuleID != "1.1.1" || a.Method.Extractor != "llm:test" || a.Case.ReferralNote == "" {
			t.Fatalf("got %+v", a)
		}
		return a
	}
	gone := func(t *testing.T, a schemas.Answer, conversation string) {
		if err := s.API.Get(t.Context(), "/guideline/conversations/"+conversation, nil, nil); statusOf(err) != http.StatusNotFound {
			t.Errorf("reading it: %v", err)
		}
		for _, word := range words {
			if tables := tablesHolding(t, s, word); tables != nil {
				t.Errorf("%q is still in %v", word, tables)
			}
		}
		if left := s.Answer(a.ID); left.Case != nil || len(left.Quotes) == 0 {
			t.Errorf("left %+v", left)
		}
	}

	t.Run("erased", func(t *testing.T) {
		a := describe(t, "one")
		var conversation store.Conversation
		if err := s.API.Get(t.Context(), "/guideline/conversations/one", nil, &conversation); err != nil || len(conversation.Answers) != 2 {
			t.Fatalf("got %+v, %v", conversation, err)
		}
		var onTopics string
		for _, topic := range []string{topics.QueryRequested.Name(), topics.QueryRetrieved.Name(), topics.QueryExtracted.Name(), topics.QueryReplied.Name(), topics.AnswerValidated.Name()} {
			onTopics += published(t, s, topic)
		}
		for _, word := range words {
			if tablesHolding(t, s, word) == nil || strings.Contains(onTopics, word) || !strings.Contains(onTopics, a.ID) {
				t.Errorf("%q must be in Postgres, and only its id on topics", word)
			}
		}
		var erased store.Erased
		if err := s.API.Call(t.Context(), http.MethodDelete, "/guideline/conversations/one", nil, nil, &erased); err != nil || erased.Erased != 2 {
			t.Fatalf("got %+v, %v", erased, err)
		}
		gone(t, a, "one")
	})

	t.Run("expired", func(t *testing.T) {
		a, lookup := describe(t, "two"), s.Ask(message("two", "Who should get a FIT?"))
		age := func(by string) {
			if _, err := s.Pool.Exec(t.Context(), `UPDATE guideline_turns SET asked_at = asked_at - $1::interval`, by); err != nil {
				t.Fatal(err)
			}
		}
		if age("23 hours"); s.API.Get(t.Context(), "/guideline/conversations/two", nil, nil) != nil {
			t.Fatal("it expired early")
		}
		age("2 hours")
		if next := s.Ask(message("two", "Should I refer him?")); len(next.Case.Facts) != 1 {
			t.Errorf("expired facts were used: %+v", next.Case.Facts)
		}
		age("25 hours")
		gone(t, a, "two")
		if kept := s.Answer(lookup.ID); kept.Question == "" || kept.State != schemas.StateLive {
			t.Errorf("the lookup is %+v", kept)
		}
	})

	t.Run("each key has its own", func(t *testing.T) {
		caller := func(name string) *apiclient.Client {
			key, err := access.CreateKey(t.Context(), s.Pool, access.KeyOrder{Name: name, Scope: access.Ask, RateLimit: 600})
			if err != nil {
				t.Fatal(err)
			}
			return apiclient.Remote(s.URL, key.Secret, http.DefaultTransport)
		}
		north, south := caller("north"), caller("south")
		var theirs, ours, seen, own schemas.Answer
		err := errors.Join(north.Post(t.Context(), "/questions", message("1", "40M hoarse"), &theirs), south.Post(t.Context(), "/questions", message("1", "Patient with a cough"), &ours))
		err = errors.Join(err, south.Get(t.Context(), "/answers/"+theirs.ID, nil, &seen), north.Get(t.Context(), "/answers/"+theirs.ID, nil, &own))
		if err != nil || len(ours.Case.Facts) != 1 || seen.Case != nil || seen.Question != "" || own.Case == nil {
			t.Fatalf("south has %+v and sees %+v: %v", ours.Case, seen, err)
		}
		var open paging.Page[store.OpenCase]
		if err := north.Get(t.Context(), "/guideline/conversations", nil, &open); err != nil || len(open.Items) != 1 || open.Items[0].Summary != "age 40; male; hoarse" {
			t.Errorf("north's open cases are %+v, %v", open, err)
		}
		for caller, want := range map[*apiclient.Client]bool{north: true, south: false} {
			stream, err := caller.Do(t.Context(), http.MethodGet, "/questions/"+theirs.ID+"/events", nil, "", nil)
			if err != nil {
				t.Fatal(err)
			}
			events, err := io.ReadAll(stream)
			if stream.Close(); err != nil || bytes.Count(events, []byte("event: stage")) != 3 || bytes.Contains(events, []byte("40M hoarse")) != want {
				t.Errorf("the stream is %s, %v", events, err)
			}
		}
	})
}

func TestEachReadOfSomeoneElsesCaseIsAudited(t *testing.T) {
	s := apptest.Start(t)
	mustAdd(t, s, guidelinetest.Edition(1))
	caller := func(name string) *apiclient.Client {
		key, err := access.CreateKey(t.Context(), s.Pool, access.KeyOrder{Name: name, Scope: access.Admin, RateLimit: 600})
		testenv.Must(t, err)
		return apiclient.Remote(s.URL, key.Secret, http.DefaultTransport)
	}
	clinician, admin := caller("clinician"), caller("admin")
	var a schemas.Answer
	testenv.Must(t, clinician.Post(t.Context(), "/questions", message("1", "40M hoarse"), &a))
	paths := []string{"/answers/" + a.ID, "/questions/" + a.ID, "/audit/subjects/" + a.ID}
	for _, path := range paths {
		testenv.Must(t, errors.Join(clinician.Get(t.Context(), path, nil, nil), admin.Get(t.Context(), path, nil, nil)))
	}
	steps, err := audit.Steps(t.Context(), s.Pool, a.ID)
	testenv.Must(t, err)
	steps = slices.DeleteFunc(steps, func(step audit.Step) bool { return step.Kind != "case.read" })
	if len(steps) != len(paths) || slices.ContainsFunc(steps, func(step audit.Step) bool { return !strings.Contains(step.Actor, "admin") }) {
		t.Errorf("got %+v", steps)
	}
}

func TestAServerExpiresCasesByItself(t *testing.T) {
	s := apptest.Start(t, "--case-retention", "2s")
	mustAdd(t, s, guidelinetest.Edition(1))
	a := s.Ask(message("", "40M hoarse"))
	testenv.Eventually(t, "the case has expired", func() bool { return s.Answer(a.ID).Case == nil })
	if a.Case == nil {
		t.Errorf("got %+v", a)
	}
}

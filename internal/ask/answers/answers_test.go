package answers_test

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/ask/answers"
	"github.com/labelwire/labelwire/internal/ask/corpus"
	"github.com/labelwire/labelwire/internal/platform/apierr"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// secret stands for a patient's details.
const secret = "Wilhelmina"

var (
	aboutLabel = schemas.Request{Question: "What dose suits " + secret + "?"}
	aboutCase  = schemas.Request{Question: secret + " is 62 and coughs", Corpus: schemas.CorpusGuideline}
)

type world struct {
	*testing.T
	ctx  context.Context
	pool *pgxpool.Pool
}

func newWorld(t *testing.T) world { return world{t, t.Context(), pgtest.Pool(t)} }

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

func (w world) inTx(apply func(*topics.Tx) error) {
	w.Helper()
	w.must(topics.InTx(w.ctx, w.pool, apply))
}

// column joins the texts that a query returns.
func (w world) column(sql string, args ...any) string {
	w.Helper()
	rows, _ := w.pool.Query(w.ctx, sql, args...)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	w.must(err)
	return strings.Join(texts, " ")
}

// holders names the tables that have the secret.
func (w world) holders() string {
	w.Helper()
	return w.column(`
		SELECT DISTINCT name FROM (
			SELECT 'questions', request || coalesce(state, '') FROM questions UNION ALL SELECT 'answers', body FROM answers
			UNION ALL SELECT 'audit', convert_to(body, 'UTF8') FROM audit_private UNION ALL SELECT 'tasks', value FROM tasks) kept (name, bytes)
		WHERE strpos(convert_from(bytes, 'UTF8'), $1) > 0 ORDER BY 1`, secret)
}

func (w world) submit(id string, request schemas.Request, origin answers.Origin) (fresh bool) {
	w.Helper()
	w.inTx(func(tx *topics.Tx) (err error) {
		fresh, err = answers.Submit(w.ctx, tx, id, request, origin)
		return err
	})
	return fresh
}

func (w world) accept(id string, request schemas.Request) answers.Asked {
	w.Helper()
	_, err := answers.Accept(w.ctx, w.pool, id, request, answers.FromAPI)
	w.must(err)
	q, err := answers.Question(w.ctx, w.pool, id)
	w.must(err)
	return q
}

func (w world) give(q answers.Asked, a schemas.Answer) {
	w.Helper()
	w.inTx(func(tx *topics.Tx) error { return answers.Give(tx, answers.Complete(a, q.Question)) })
}

func (w world) pass(q answers.Asked, stage string) (passed bool, err error) {
	step := corpus.Step{State: json.RawMessage(`"` + secret + `"`), Trace: corpus.Trace{Private: secret}}
	err = topics.InTx(w.ctx, w.pool, func(tx *topics.Tx) (err error) {
		passed, err = answers.Pass(w.ctx, tx, q, stage, step, time.Millisecond)
		return err
	})
	return passed, err
}

func (w world) erase(id string) (stopped []string) {
	w.Helper()
	w.inTx(func(tx *topics.Tx) error {
		return answers.Erase(w.ctx, tx, id, func(id string) error {
			stopped = append(stopped, id)
			return nil
		})
	})
	return stopped
}

func TestSubmitHoldsAllButSingleQuestions(t *testing.T) {
	w := newWorld(t)
	for _, origin := range []answers.Origin{answers.FromBulk, answers.FromRecheck, answers.FromAPI} {
		w.expect("fresh, and then taken", []bool{w.submit(string(origin), aboutLabel, origin), w.submit(string(origin), aboutCase, origin)}, []bool{true, false})
	}
	w.expect("tasks by pace", w.column(`SELECT event_id || ':' || state FROM tasks ORDER BY pace`), "api:sent recheck:held bulk:held")
	w.expect("published", w.column(`SELECT convert_from(key, 'UTF8') FROM outbox`), "api")

	w.inTx(func(tx *topics.Tx) error { return answers.Cancel(w.ctx, tx, []string{"api", "bulk"}) })
	w.expect("questions after a cancellation", w.column(`SELECT id FROM questions ORDER BY id`), "api recheck")
	w.inTx(func(tx *topics.Tx) error { return answers.Abort(w.ctx, tx, "recheck") })
	w.expect("tasks after an abort", w.column(`SELECT event_id FROM tasks`), "api")
	w.expect("the recheck's request", w.column(`SELECT convert_from(request, 'UTF8') FROM questions WHERE id = 'recheck'`), "{}")
}

func TestAStageIsPassedOnce(t *testing.T) {
	w := newWorld(t)
	q := w.accept("q", aboutLabel)
	for _, want := range []bool{true, false} {
		passed, err := w.pass(q, "retrieve")
		w.must(err)
		w.expect("passed", passed, want)
	}
	progress, err := answers.Progress(w.ctx, w.pool, "q")
	if err != nil || len(progress.Stages) != 1 || progress.Stages[0].Stage != "retrieve" {
		t.Errorf("progress: %+v, %v", progress, err)
	}
}

func TestAStageCannotBringBackErasedWords(t *testing.T) {
	w := newWorld(t)
	q := w.accept("q", aboutLabel)
	w.erase("q")
	if _, err := w.pass(q, "retrieve"); err == nil {
		t.Error("a step that was made before the erasure was accepted")
	}
	w.expect("tables with the words", w.holders(), "")
}

func TestOnlyValidatedAnswersReachTheirTopic(t *testing.T) {
	w := newWorld(t)
	w.give(w.accept("good", aboutLabel), schemas.Answer{Status: schemas.StatusValidated, Metadata: schemas.Citation{SetID: "set"}})
	w.give(w.accept("bad", aboutLabel), schemas.Answer{Status: schemas.StatusError})
	w.expect("published", w.column(`SELECT topic || ':' || convert_from(key, 'UTF8') FROM outbox ORDER BY id`),
		"query.replied:good answer.validated:set query.replied:bad")
	if _, err := answers.Get(w.ctx, w.pool, "unasked"); !errors.Is(err, apierr.ErrNotFound) {
		t.Errorf("an unknown id: %v", err)
	}
}

func TestACaseStaysInPostgres(t *testing.T) {
	w := newWorld(t)
	w.submit("q", aboutCase, answers.FromAPI)
	w.give(w.accept("q", aboutCase), schemas.Answer{Status: schemas.StatusValidated, Case: &schemas.Case{}, Notes: []string{secret}})
	w.expect("tables with the words", w.holders(), "answers questions")
	w.expect("records that have them", w.column(`SELECT (strpos(convert_from(value, 'UTF8'), $1) > 0)::text FROM outbox`, secret), "false false false")

	stored, err := answers.Get(w.ctx, w.pool, "q")
	w.must(err)
	for party, sees := range map[string]bool{"": true, "another key": false} {
		w.column(`UPDATE guideline_turns SET party = $1 RETURNING party`, party)
		shown, err := answers.ForCaller(w.ctx, w.pool, stored)
		w.must(err)
		w.expect("what a caller without a key sees of party "+party, []bool{shown.Case != nil, shown.Question != "", len(shown.Notes) > 0}, []bool{sees, sees, sees})
	}
}

func TestEraseFollowsTheLineOfAnswers(t *testing.T) {
	w := newWorld(t)
	w.submit("first", aboutLabel, answers.FromAPI)
	state := func() []bool {
		erased, pending, err := answers.ErasureState(w.ctx, w.pool, "first")
		w.must(err)
		return []bool{erased, pending}
	}
	w.expect("erased and pending, at first", state(), []bool{false, true})
	_, err := backlog.Bury(w.ctx, w.pool, backlog.Task{Stage: "retrieve", EventID: "first", Record: backlog.Record{Headers: []backlog.Header{}}}, "unreadable", false)
	w.must(err)
	first := w.accept("first", aboutLabel)
	_, err = w.pass(first, "retrieve")
	w.must(err)
	w.give(first, schemas.Answer{Status: schemas.StatusValidated, Quotes: []schemas.Quote{{Text: "Take 5 mg."}}})
	w.give(w.accept("second", aboutLabel), schemas.Answer{
		Reason: schemas.ReasonDrugNotFound, Answer: "No label for " + secret,
		FetchCommand: "labelwire poll --once --drug " + secret, SeeAlso: []schemas.Pointer{{SectionPath: secret}},
	})
	w.accept("other", schemas.Request{Question: "What is the dose?"})
	revision, err := answers.Revise(w.ctx, w.pool, "first", schemas.StateSuperseded, "second")
	w.must(err)
	w.expect("revision", revision, 2)
	_, err = answers.Revise(w.ctx, w.pool, "second", schemas.StateWithdrawn, "")
	w.must(err)
	endings, err := answers.Endings(w.ctx, w.pool, []string{"first"})
	if err != nil || len(endings) != 2 || endings[0].SupersededBy != "second" || endings[1].ID != "second" {
		t.Errorf("endings: %+v, %v", endings, err)
	}
	w.expect("tables with the words, before", w.holders(), "answers audit questions tasks")

	w.expect("no longer checked", w.erase("first"), []string{"first", "second"})
	w.expect("tables with the words, after", w.holders(), "")
	w.expect("erased and pending, at last", state(), []bool{true, false})
	kept, err := answers.Get(w.ctx, w.pool, "first")
	w.must(err)
	w.expect("what stays", []string{kept.Quotes[0].Text, kept.State}, []string{"Take 5 mg.", schemas.StateSuperseded})
	left, err := answers.Unerased(w.ctx, w.pool, time.Now().Add(time.Hour), "", 10)
	w.must(err)
	w.expect("left to erase", left, []string{"other"})
}

func TestAConversationExpiresUpToItsLastSilence(t *testing.T) {
	w := newWorld(t)
	for _, id := range []string{"1", "2", "3", "4"} {
		w.accept(id, schemas.Request{Question: "message " + id, Corpus: schemas.CorpusGuideline, SessionID: "talk"})
	}
	w.accept("apart", aboutCase)
	w.must(answers.KeepHelp(w.ctx, w.pool, "2", []byte(`{}`)))
	turns, err := answers.TurnsUntil(w.ctx, w.pool, "3", 2)
	w.must(err)
	var said []string
	for _, turn := range turns {
		said = append(said, turn.Question+" "+string(turn.Help))
	}
	w.expect("the last two turns until the third", said, []string{"message 2 {}", "message 3 null"})

	w.column(`UPDATE guideline_turns SET asked_at = asked_at - interval '2 hours' WHERE question_id IN ('1', '2') RETURNING question_id`)
	expired, err := answers.ExpireTurns(w.ctx, w.pool, time.Hour)
	w.must(err)
	left, _, err := answers.InConversation(w.ctx, w.pool, "talk")
	w.must(err)
	w.expect("expired and left", [][]string{expired, left}, [][]string{{"1", "2"}, {"3", "4"}})
}

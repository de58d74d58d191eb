package recall_test

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// published returns the events that a topic has carried, in order.
func published[T any](t testing.TB, s *apptest.System, topic string) (events []T) {
	t.Helper()
	rows, _ := s.Pool.Query(context.Background(), `SELECT convert_from(value, 'UTF8') FROM `+feed.RecordsSQL+` fed WHERE topic = $1 ORDER BY id`, topic)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range values {
		var event T
		if err := json.Unmarshal([]byte(value), &event); err != nil {
			t.Fatal(err)
		}
		events = append(events, event)
	}
	return events
}

func lastRevision(t *testing.T, s *apptest.System, id string) (last schemas.Revision) {
	t.Helper()
	for _, revision := range published[schemas.Revision](t, s, "answer.revised") {
		if revision.AnswerID == id {
			last = revision
		}
	}
	return last
}

func ask(t *testing.T, s *apptest.System, status string, request schemas.Request) schemas.Answer {
	t.Helper()
	answer := s.Ask(request)
	if answer.Status != status {
		t.Fatalf("%q is %s, want %s: %s", request.Question, answer.Status, status, answer.Answer)
	}
	return answer
}

// ingest returns when the rechecks that the documents cause have ended.
func ingest(t testing.TB, s *apptest.System, documents ...[]byte) {
	t.Helper()
	s.Ingest(documents...)
	if err := recall.Await(context.Background(), s.Pool); err != nil {
		t.Fatal(err)
	}
}

func wantState(t *testing.T, s *apptest.System, id, state string, revision int) schemas.Answer {
	t.Helper()
	answer := s.Answer(id)
	if answer.State != state || answer.Revision != revision {
		t.Fatalf("%q is %s at revision %d, want %s at %d", answer.Question, answer.State, answer.Revision, state, revision)
	}
	if last := lastRevision(t, s, id); revision > 1 && (last.State != state || last.Revision != revision) {
		t.Fatalf("%q: subscribers last heard %s at revision %d", answer.Question, last.State, last.Revision)
	}
	return answer
}

func count(t *testing.T, s *apptest.System, query string) (n int) {
	t.Helper()
	if err := s.Pool.QueryRow(t.Context(), query).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

const (
	renalDose         = "What is the dose of Veltrazor in severe renal impairment?"
	contraindications = "What are the contraindications of Veltrazor?"
)

func TestNewVersionRevisesItsAnswers(t *testing.T) {
	s := apptest.Start(t)
	ingest(t, s, samples.Veltrazor(1), samples.OTC())
	dose := ask(t, s, schemas.StatusValidated, schemas.Request{Question: renalDose, Ref: "ours"})
	twin := ask(t, s, schemas.StatusValidated, schemas.Request{Question: renalDose})
	pinned := ask(t, s, schemas.StatusValidated, schemas.Request{Question: renalDose, Version: 1})
	same := ask(t, s, schemas.StatusValidated, schemas.Request{Question: contraindications})
	other := ask(t, s, schemas.StatusValidated, schemas.Request{Question: "What is Sniffex used for?"})
	standing := ask(t, s, schemas.StatusRefused, schemas.Request{Question: "Does Veltrazor cause pancreatitis?", Standing: true})
	dropped := ask(t, s, schemas.StatusRefused, schemas.Request{Question: "Can Veltrazor cause pancreatitis?"})

	ingest(t, s, samples.Veltrazor(2))

	successor := s.Answer(wantState(t, s, dose.ID, schemas.StateSuperseded, 2).SupersededBy)
	if !strings.Contains(successor.Answer, "| 5 mg every other day") || successor.Supersedes != dose.ID || successor.Ref != "ours" {
		t.Errorf("the successor is %+v", successor)
	}
	revision := lastRevision(t, s, dose.ID)
	if want := published[schemas.Change](t, s, "label.changed"); revision.ChangeID != want[len(want)-1].ID || revision.Ref != "ours" ||
		len(revision.OldQuotes) == 0 || len(revision.NewQuotes) == 0 || revision.SetIDs[0] != samples.VeltrazorSetID {
		t.Errorf("the revision is %+v", revision)
	}
	if second := wantState(t, s, twin.ID, schemas.StateSuperseded, 2).SupersededBy; second == successor.ID {
		t.Error("two askers share one successor")
	}
	wantState(t, s, same.ID, schemas.StateReconfirmed, 2)
	for _, untouched := range []schemas.Answer{pinned, other, dropped} {
		wantState(t, s, untouched.ID, schemas.StateLive, 1)
	}
	if found := s.Answer(wantState(t, s, standing.ID, schemas.StateSuperseded, 2).SupersededBy); !strings.Contains(found.Answer, "pancreatitis") {
		t.Errorf("the standing question got %q", found.Answer)
	}
	if n := count(t, s, `SELECT count(*) FROM questions WHERE origin = 'recheck' AND passed = 'validate'`); n != 3 {
		t.Errorf("%d rechecks were made for 3 distinct questions", n)
	}

	// Version 3 changes nothing that these answers could rest on, so none of them is searched for again.
	const unsearched = `SELECT count(*) FROM audit WHERE body LIKE '%stands_without_search%'`
	before := count(t, s, unsearched)
	ingest(t, s, samples.Veltrazor(3))
	wantState(t, s, successor.ID, schemas.StateReconfirmed, 2)
	wantState(t, s, same.ID, schemas.StateReconfirmed, 3)
	wantState(t, s, dose.ID, schemas.StateSuperseded, 2)
	if n := count(t, s, unsearched) - before; n != 3 {
		t.Errorf("%d of 3 rechecks did without the models", n)
	}
}

func TestVersionsInQuickSuccessionAllExplainARecall(t *testing.T) {
	s := apptest.Start(t)
	ingest(t, s, samples.Veltrazor(1))
	dose := ask(t, s, schemas.StatusValidated, schemas.Request{Question: renalDose})
	s.Ingest(samples.Veltrazor(2))
	ingest(t, s, samples.Veltrazor(3))
	s.Settle()
	recalled, err := recall.Recalled(t.Context(), s.Pool, samples.VeltrazorSetID+"_v1_v2", "", 10)
	if err != nil || len(recalled) != 1 || recalled[0].ID != dose.ID {
		t.Errorf("the new dose recalled %v (%v); the revision is %+v", recalled, err, lastRevision(t, s, dose.ID))
	}
}

func TestNewLabelRevisesAnswers(t *testing.T) {
	s := apptest.Start(t)
	for _, index := range samples.ClassIndexes() {
		ingest(t, s, index.XML)
	}
	ingest(t, s, samples.Veltrazor(1))

	t.Run("a class gains a member", func(t *testing.T) {
		class := ask(t, s, schemas.StatusValidated, schemas.Request{Question: "What are the contraindications of zeta receptor antagonists?"})
		ingest(t, s, samples.Dorvexa())
		successor := s.Answer(wantState(t, s, class.ID, schemas.StateSuperseded, 2).SupersededBy)
		if len(successor.LabelChoices) != 2 || lastRevision(t, s, class.ID).Cause != schemas.EventAdded {
			t.Errorf("the successor searched %+v", successor.LabelChoices)
		}
	})
	t.Run("an unknown drug gets a label", func(t *testing.T) {
		standing := ask(t, s, schemas.StatusRefused, schemas.Request{Question: "What is Sniffex used for?", Standing: true})
		ingest(t, s, samples.OTC())
		if found := s.Answer(wantState(t, s, standing.ID, schemas.StateSuperseded, 2).SupersededBy); found.Metadata.SetID != samples.OTCSetID {
			t.Errorf("it got %q", found.Answer)
		}
	})
	t.Run("a set is replaced", func(t *testing.T) {
		old := testamol("Replacol", 1, 10)
		ingest(t, s, old.XML())
		answer := ask(t, s, schemas.StatusValidated, schemas.Request{Question: "What is the recommended dosage of Replacol?", SetID: samples.SetID("Replacol")})
		next := testamol("Replacol", 1, 20)
		next.SetID, next.Replaces, next.Date = samples.SetID("its successor"), samples.SetID("Replacol"), "2025-01-01"
		ingest(t, s, next.XML())
		if found := s.Answer(wantState(t, s, answer.ID, schemas.StateSuperseded, 2).SupersededBy); found.Metadata.SetID != next.SetID {
			t.Errorf("it got %q", found.Answer)
		}
	})
}

func TestSameWordsUnderAnotherTitle(t *testing.T) {
	titled := func(version int, title string) []byte {
		return samples.Spec{Drug: "Titlol", Version: version, Sections: []samples.Section{{
			Code: samples.Dosage, Title: "2 DOSAGE AND ADMINISTRATION",
			Sections: []samples.Section{{Title: title, Text: "The recommended dosage of Titlol is 10 mg once daily."}},
		}}}.XML()
	}
	s := apptest.Start(t)
	ingest(t, s, titled(1, "2.1 Adults and Children"))
	dose := ask(t, s, schemas.StatusValidated, schemas.Request{Question: "What is the recommended dosage of Titlol?"})
	ingest(t, s, titled(2, "2.2 Adults and Children"))
	wantState(t, s, dose.ID, schemas.StateReconfirmed, 2)
	ingest(t, s, titled(3, "2.2 Adults"))
	adults := wantState(t, s, dose.ID, schemas.StateSuperseded, 3).SupersededBy
	ingest(t, s, titled(4, "12 Years and Older"))
	fromTwelve := wantState(t, s, adults, schemas.StateSuperseded, 2).SupersededBy
	ingest(t, s, titled(5, "18 Years and Older"))
	wantState(t, s, fromTwelve, schemas.StateSuperseded, 2)
}

func TestAnswersThatCannotBeCheckedAreWithdrawn(t *testing.T) {
	s := apptest.Start(t, "--live-for", "1h")
	ingest(t, s, samples.Veltrazor(1))
	expiring := ask(t, s, schemas.StatusValidated, schemas.Request{Question: contraindications})
	erased := ask(t, s, schemas.StatusValidated, schemas.Request{Question: renalDose})
	if expiring.LiveUntil == nil {
		t.Fatal("the answer has no live_until")
	}
	if _, err := s.Pool.Exec(t.Context(), `UPDATE live_answers SET live_until = now() - interval '1 s' WHERE answer_id = $1`, expiring.ID); err != nil {
		t.Fatal(err)
	}
	if err := recall.Expire(t.Context(), s.Pool); err != nil {
		t.Fatal(err)
	}
	ingest(t, s, samples.Veltrazor(2))
	wantState(t, s, expiring.ID, schemas.StateWithdrawn, 2)

	successor := s.Answer(erased.ID).SupersededBy
	if err := topics.InTx(t.Context(), s.Pool, func(tx *topics.Tx) error { return recall.Erase(t.Context(), tx, successor) }); err != nil {
		t.Fatal(err)
	}
	wantState(t, s, successor, schemas.StateWithdrawn, 2)
	for id, cause := range map[string]string{expiring.ID: recall.Expired, successor: recall.Erased} {
		if got := lastRevision(t, s, id).Cause; got != cause {
			t.Errorf("the cause is %q, want %q", got, cause)
		}
	}
	if n := count(t, s, `SELECT (SELECT count(*) FROM questions WHERE position('dose of Veltrazor' IN request) > 0)
		+ (SELECT count(*) FROM answers WHERE position('dose of Veltrazor' IN body) > 0)`); n != 0 {
		t.Errorf("%d copies of the erased question are left", n)
	}
}

func TestDepoMedrol(t *testing.T) {
	version := func(n string) []byte {
		xml, err := os.ReadFile(testenv.LabelFile(t, "9a7b3837*_v"+n))
		if err != nil {
			t.Fatal(err)
		}
		return xml
	}
	v15 := version("15")
	s := apptest.Start(t)
	ingest(t, s, v15)
	standing := ask(t, s, schemas.StatusRefused, schemas.Request{Question: "What does the Depo-Medrol label say about systemic sclerosis?", Standing: true})
	ingest(t, s, version("16"))
	if found := s.Answer(wantState(t, s, standing.ID, schemas.StateSuperseded, 2).SupersededBy); !strings.Contains(found.Answer, "systemic sclerosis") {
		t.Errorf("the standing question got %q", found.Answer)
	}

	ingest(t, s, version("19"))
	const sclerosisDose = "What is the dose of Depo-Medrol for multiple sclerosis?"
	dose := ask(t, s, schemas.StatusValidated, schemas.Request{Question: sclerosisDose})
	pinned := ask(t, s, schemas.StatusValidated, schemas.Request{Question: sclerosisDose, Version: 19})
	same := ask(t, s, schemas.StatusValidated, schemas.Request{Question: "What are the contraindications of Depo-Medrol?"})
	ingest(t, s, version("20"))
	wantState(t, s, dose.ID, schemas.StateWithdrawn, 2)
	wantState(t, s, same.ID, schemas.StateReconfirmed, 2)
	wantState(t, s, pinned.ID, schemas.StateLive, 1)
}

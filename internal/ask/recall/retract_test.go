package recall_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/recall"
	changestore "github.com/labelwire/labelwire/internal/change/store"
	"github.com/labelwire/labelwire/internal/label/samples"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/paging"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

const dosage = "What is the recommended dosage of Testamol?"

var drafted = samples.SetID("Testamol")

func dosed(version int, dose string) []byte {
	return samples.Spec{Version: version, Sections: []samples.Section{
		{Code: "34068-7", Title: "DOSAGE AND ADMINISTRATION", Text: "The recommended dosage of Testamol is " + dose + " once daily."},
	}}.XML()
}

func offer(t *testing.T, s *apptest.System, document []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "label.xml")
	testenv.Must(t, os.WriteFile(path, document, 0o600))
	return s.IngestPaths(path)[0].State
}

func withdraw(t *testing.T, s *apptest.System, setID string, version int) (w labelstore.WithdrawalResult) {
	t.Helper()
	testenv.Must(t, s.API.Post(t.Context(), "/labels/"+setID+"/withdrawals", labelstore.WithdrawalOrder{Version: version, Reason: "a draft"}, &w))
	s.Settle()
	return w
}

func wantListed(t *testing.T, s *apptest.System, want string) {
	t.Helper()
	var page paging.Page[schemas.Change]
	testenv.Must(t, s.API.Get(t.Context(), "/changes", nil, &page))
	var ids []string
	for _, change := range page.Items {
		ids = append(ids, strings.TrimPrefix(change.ID, change.SetID+"_"))
	}
	if got := strings.Join(ids, " "); got != want {
		t.Errorf("the changes are %q, want %q", got, want)
	}
}

func TestAWithdrawnDraftMakesWayForTheRealVersion(t *testing.T) {
	s := apptest.Start(t)
	draft, real, first := dosed(2, "500 mg"), dosed(2, "20 mg"), drafted+"_v1_v2"
	ingest(t, s, dosed(1, "10 mg"))
	ingest(t, s, draft)
	live := ask(t, s, schemas.StatusValidated, schemas.Request{Question: dosage})
	pinned := ask(t, s, schemas.StatusValidated, schemas.Request{Question: dosage, Version: 2})
	refusal := ask(t, s, schemas.StatusRefused, schemas.Request{Question: "What is the boxed warning of Testamol?", Version: 2})
	older := ask(t, s, schemas.StatusValidated, schemas.Request{Question: dosage, Version: 1})
	testenv.Must(t, s.API.Post(t.Context(), "/changes/"+first+"/reviews", changestore.Assessment{Reviewer: "QA", Decision: "no_action"}, nil))
	if state := offer(t, s, real); state != labelstore.Conflict {
		t.Fatalf("beside the draft, the real version is %s", state)
	}

	w := withdraw(t, s, drafted, 2)
	if w.CurrentVersion != 1 || len(w.Unblocked) != 1 {
		t.Errorf("the withdrawal is %+v", w)
	}
	back := s.Answer(wantState(t, s, live.ID, schemas.StateSuperseded, 2).SupersededBy)
	wantState(t, s, refusal.ID, schemas.StateWithdrawn, 2)
	if !wantState(t, s, pinned.ID, schemas.StateWithdrawn, 2).Currency.SourceWithdrawn {
		t.Error("the pinned answer does not say why it is withdrawn")
	}
	wantState(t, s, older.ID, schemas.StateLive, 1)
	if !strings.Contains(back.Answer, "10 mg") || lastRevision(t, s, live.ID).Cause != recall.Retracted || lastRevision(t, s, pinned.ID).Cause != recall.Retracted {
		t.Errorf("the answer went back to %q, for %+v", back.Answer, lastRevision(t, s, live.ID))
	}
	alerts := published[schemas.Change](t, s, "label.changed")
	if n := alerts[len(alerts)-1]; n.WithdrawnVersion != 2 || n.ToVersion != 1 || !strings.Contains(n.Summary, "a draft") || n.ID != lastRevision(t, s, live.ID).ChangeID {
		t.Errorf("subscribers last heard %+v", n)
	}
	wantListed(t, s, "withdrawal_1")
	if state := offer(t, s, draft); state != labelstore.Withdrawn {
		t.Errorf("sent again, the draft is %s", state)
	}

	ingest(t, s, real)
	if now := s.Answer(wantState(t, s, back.ID, schemas.StateSuperseded, 2).SupersededBy); !strings.Contains(now.Answer, " 20 mg") {
		t.Errorf("the real version answers %q", now.Answer)
	}
	wantListed(t, s, "v1_v2_r2 withdrawal_1")
	var retracted, second schemas.Change
	testenv.Must(t, s.API.Get(t.Context(), "/changes/"+first, nil, &retracted))
	testenv.Must(t, s.API.Get(t.Context(), "/changes/"+lastRevision(t, s, back.ID).ChangeID, nil, &second))
	if !retracted.Retracted || len(retracted.Reviews) != 1 || second.Retracted || len(second.Reviews) != 0 || !second.Alerted {
		t.Errorf("the draft's change is %+v, and the real one %+v", retracted, second)
	}
	body, err := s.API.Do(t.Context(), http.MethodGet, "/labels/"+drafted+"/withdrawals/1/source", nil, "", nil)
	testenv.Must(t, err)
	defer body.Close()
	if kept, _ := io.ReadAll(body); string(kept) != string(draft) {
		t.Error("the draft's file is not kept")
	}
	if n := count(t, s, `SELECT count(*) FROM audit WHERE body::json->>'kind' = 'label.withdrawn'`); n != 1 {
		t.Errorf("the withdrawal has %d audit records", n)
	}
}

func TestWithdrawingFromAHistoryClosesTheGap(t *testing.T) {
	s := apptest.Start(t)
	for _, version := range []int{1, 3, 2, 4, 5} {
		ingest(t, s, dosed(version, strings.Repeat("1", version)+" mg"))
	}
	alerts := len(published[schemas.Change](t, s, "label.changed"))
	withdraw(t, s, drafted, 2)
	wantListed(t, s, "v1_v3 v3_v4 v4_v5")
	withdraw(t, s, drafted, 4)
	wantListed(t, s, "v1_v3 v3_v5")
	if n := len(published[schemas.Change](t, s, "label.changed")); n != alerts {
		t.Errorf("the current version stayed, and there are %d more alerts", n-alerts)
	}
	if err := s.API.Post(t.Context(), "/labels/"+drafted+"/withdrawals", labelstore.WithdrawalOrder{Version: 4, Reason: "again"}, nil); err == nil {
		t.Error("a version was withdrawn twice")
	}
	// Each was last named as current by a change that is retracted, or by a notice.
	for i, version := range []int{5, 3, 1} {
		withdraw(t, s, drafted, version)
		if all := published[schemas.Change](t, s, "label.changed"); len(all) != alerts+i+1 || all[len(all)-1].WithdrawnVersion != version {
			t.Errorf("after version %d, subscribers last heard %+v", version, all[len(all)-1])
		}
	}
}

func TestWithdrawingALabelsOnlyVersion(t *testing.T) {
	s := apptest.Start(t)
	successor := samples.Spec{Drug: "Successol", Replaces: drafted, Sections: []samples.Section{{Code: "34067-9", Title: "USES", Text: "Successol treats zeta fever."}}}
	ingest(t, s, dosed(1, "10 mg"))
	// Unlike a first ingest, an upload is announced.
	upload := func() {
		testenv.Must(t, s.API.Upload(t.Context(), "/documents", nil, "application/xml", bytes.NewReader(successor.XML()), new(any)))
		s.Settle()
	}
	upload()
	answer := ask(t, s, schemas.StatusValidated, schemas.Request{Question: "What is Successol used for?"})
	wantListed(t, s, "replaced")

	withdraw(t, s, samples.SetID("Successol"), 1)
	wantState(t, s, answer.ID, schemas.StateWithdrawn, 2)
	wantListed(t, s, "withdrawal_1")
	counts, err := labelstore.Count(t.Context(), s.Pool)
	if err != nil || counts.Labels != 1 || count(t, s, `SELECT count(*) FROM label_replacements`) != 0 {
		t.Errorf("what is left: %+v, %v", counts, err)
	}

	successor.Labeler = "The Real One"
	upload()
	ask(t, s, schemas.StatusValidated, schemas.Request{Question: "What is Successol used for?"})
	if n := count(t, s, `SELECT count(*) FROM changes WHERE alerted AND id LIKE '%\_r2'`); n != 2 {
		t.Errorf("%d alerts followed the real label, want one that it is new and one that it replaces another", n)
	}
}

func TestAQuestionOnItsWayDoesNotOutliveAWithdrawal(t *testing.T) {
	s := apptest.Start(t)
	ingest(t, s, dosed(1, "10 mg"), dosed(2, "500 mg"))
	// With this lock, no question gets past its first stage's commit.
	pooled, err := s.Pool.Acquire(t.Context())
	testenv.Must(t, err)
	hold := pooled.Hijack()
	defer hold.Close(t.Context())
	exec(t, s, `CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END'`)
	exec(t, s, `CREATE TRIGGER hold BEFORE UPDATE ON questions FOR EACH ROW EXECUTE FUNCTION hold()`)
	_, err = hold.Exec(t.Context(), `SELECT pg_advisory_lock(7)`)
	testenv.Must(t, err)
	var answer schemas.Answer
	asked := make(chan error)
	go func() { asked <- s.API.Post(t.Context(), "/questions", schemas.Request{Question: dosage}, &answer) }()
	testenv.Eventually(t, "the draft has been searched", func() bool {
		return count(t, s, `SELECT count(*) FROM pg_locks WHERE objid = 7 AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`) > 0
	})
	testenv.Must(t, s.API.Post(t.Context(), "/labels/"+drafted+"/withdrawals", labelstore.WithdrawalOrder{Version: 2, Reason: "a draft"}, nil))
	testenv.Must(t, hold.Close(t.Context()))
	if err := <-asked; err != nil || !strings.Contains(answer.Answer, "10 mg") {
		t.Errorf("the answer is %q, %v", answer.Answer, err)
	}
}

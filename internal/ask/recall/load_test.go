package recall_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/schemas"
)

func exec(t *testing.T, s *apptest.System, sql string, args ...any) {
	t.Helper()
	_, err := s.Pool.Exec(t.Context(), sql, args...)
	testenv.Must(t, err)
}

func TestRecallGoesOnUnderAFloodOfQuestions(t *testing.T) {
	s := apptest.Start(t)
	ingest(t, s, samples.Veltrazor(1), samples.OTC())
	dose := ask(t, s, schemas.StatusValidated, schemas.Request{Question: renalDose})
	flood, stop := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	defer callers.Wait()
	defer stop()
	for range 12 {
		callers.Go(func() {
			for i := 0; flood.Err() == nil; i++ {
				_ = s.API.Post(flood, "/questions", schemas.Request{Question: fmt.Sprintf("Can Sniffex be used for %d days?", i)}, nil)
			}
		})
	}
	testenv.Eventually(t, "the flood is on", func() bool { return count(t, s, `SELECT count(*) FROM answers`) > 12 })
	s.Ingest(samples.Veltrazor(2))
	testenv.Eventually(t, "the answer is recalled", func() bool { return s.Answer(dose.ID).State == schemas.StateSuperseded })
}

func TestALargeCohortIsRevisedInBatches(t *testing.T) {
	const copies = 450
	s := apptest.Start(t)
	ingest(t, s, samples.Veltrazor(1))
	dose := ask(t, s, schemas.StatusValidated, schemas.Request{Question: renalDose})
	exec(t, s, `
		WITH copies AS (SELECT 'copy' || n AS copy FROM generate_series(1, $2) n),
		q AS (INSERT INTO questions (id, request, origin, passed) SELECT copy, request, origin, passed FROM copies, questions WHERE id = $1),
		a AS (INSERT INTO answers (id, body) SELECT copy, convert_to(replace(convert_from(body, 'UTF8'), id, copy), 'UTF8') FROM copies, answers WHERE id = $1)
		INSERT INTO live_answers SELECT copy, cohort_id FROM copies, live_answers WHERE answer_id = $1`, dose.ID, copies)
	ingest(t, s, samples.Veltrazor(2))
	if n := count(t, s, `SELECT count(*) FROM answers WHERE state = 'superseded' AND revision = 2`); n != copies+1 {
		t.Errorf("%d of %d answers are superseded once", n, copies+1)
	}
	if n := count(t, s, `SELECT max(n) FROM (SELECT count(*) AS n FROM revisions GROUP BY xmin::text) batches`); n > 200 {
		t.Errorf("one transaction revised %d answers", n)
	}
	if cohorts, live := count(t, s, `SELECT count(*) FROM cohorts`), count(t, s, `SELECT count(*) FROM live_answers`); cohorts != 1 || live != copies+1 {
		t.Errorf("%d answers are live, in %d cohorts", live, cohorts)
	}
}

func TestAnAnswerSaysHowItStandsToTodaysLabel(t *testing.T) {
	s := apptest.Start(t)
	ingest(t, s, samples.Veltrazor(1))
	dose := ask(t, s, schemas.StatusValidated, schemas.Request{Question: renalDose})
	same := ask(t, s, schemas.StatusValidated, schemas.Request{Question: contraindications})
	pinned := ask(t, s, schemas.StatusValidated, schemas.Request{Question: renalDose, Version: 1})
	if c := s.Answer(dose.ID).Currency; c != nil || pinned.Currency == nil || !pinned.Currency.Pinned || pinned.Currency.Newer != nil {
		t.Errorf("at first the live answer has %+v, and the pinned one %+v", c, pinned.Currency)
	}

	// Damaged state makes the dose's recheck a dead letter, which must not pass for a check.
	exec(t, s, `UPDATE cohorts SET answer = '{' || answer FROM live_answers WHERE cohort_id = id AND answer_id = $1`, dose.ID)
	ingest(t, s, samples.Veltrazor(2))
	if a := s.Answer(dose.ID); a.State != schemas.StateLive || a.Currency == nil || !a.Currency.Rechecking || !(testutil.ToFloat64(recall.Metrics(s.Pool)) > 0) {
		t.Errorf("with its recheck dead, the answer is %s with %+v", a.State, a.Currency)
	}
	two := schemas.SetVersion{SetID: samples.VeltrazorSetID, Version: 2}
	if c := s.Answer(same.ID).Currency; c.Rechecking || len(c.ConfirmedBy) != 1 || c.ConfirmedBy[0] != two {
		t.Errorf("the reconfirmed answer has %+v", c)
	}
	if c := s.Answer(pinned.ID).Currency; c.Rechecking || len(c.Newer) != 1 || c.Newer[0] != two {
		t.Errorf("the pinned answer has %+v", c)
	}

	// A discarded dead letter does not keep the next version from being checked.
	exec(t, s, `UPDATE cohorts SET answer = substring(answer FROM 2) FROM live_answers WHERE cohort_id = id AND answer_id = $1`, dose.ID)
	exec(t, s, `DELETE FROM tasks WHERE state = 'dead'`)
	ingest(t, s, samples.Veltrazor(3))
	if c := wantState(t, s, dose.ID, schemas.StateSuperseded, 2).Currency; c.Rechecking || c.RevisedAt.IsZero() || c.ChangeID == "" {
		t.Errorf("the superseded answer has %+v", c)
	}
	if age, n := testutil.ToFloat64(recall.Metrics(s.Pool)), count(t, s, `SELECT count(*) FROM questions WHERE origin = 'recheck' AND passed = '' AND request <> '{}' AND id NOT IN (SELECT id FROM answers)`); age != 0 || n > 0 {
		t.Errorf("the oldest recall is %v s old, and %d dead rechecks keep their question", age, n)
	}

	// The new version counts before anything has been queued.
	exec(t, s, `UPDATE label_sets SET current_version = 2`)
	if c := s.Answer(same.ID).Currency; c.Rechecking {
		t.Errorf("an answer whose question names an older version, and which awaits no check, has %+v", c)
	}
	exec(t, s, `INSERT INTO tasks (stage, event_id, correlation_id, state, topic, key, headers) VALUES ('recheck', 'e', 'e', 'dead', '', $1, '[]')`, []byte(samples.VeltrazorSetID))
	if c := s.Answer(same.ID).Currency; !c.Rechecking {
		t.Errorf("with another version current, the answer has %+v", c)
	}
}

package recall_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/recall"
	fake "github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestLabelLeavesDailyMedAndReturns(t *testing.T) {
	dailyMed := fake.New(t)
	label := fake.Version{SetID: fake.SetID(1), Version: 1, Published: "2026-01-01", Title: "EXAMPLOL TABLET [INVENTED LABS]"}
	// An empty catalogue would be taken for an outage.
	dailyMed.Publish(label, fake.Version{SetID: fake.SetID(2), Version: 1, Published: "2026-01-01", Title: "OTHEROL TABLET [INVENTED LABS]"})
	s := apptest.Start(t, "--dailymed-url", dailyMed.URL, "--rxnav-url", "off")
	poll := func() {
		t.Helper()
		lines, err := s.API.Do(t.Context(), http.MethodPost, "/polls", nil, "application/json", strings.NewReader(`{"drugs": ["examplol"]}`))
		if err != nil {
			t.Fatal(err)
		}
		defer lines.Close()
		if report, err := io.ReadAll(lines); err != nil || bytes.Contains(report, []byte(`"error"`)) {
			t.Fatalf("%v: %s", err, report)
		}
		if err := recall.Await(t.Context(), s.Pool); err != nil {
			t.Fatal(err)
		}
	}
	successor := func(old schemas.Answer, cause string, warns bool) schemas.Answer {
		t.Helper()
		next := s.Answer(wantState(t, s, old.ID, schemas.StateSuperseded, 2).SupersededBy)
		if got := lastRevision(t, s, old.ID).Cause; got != cause || strings.Contains(next.LabelChoice.Warning, "no longer lists") != warns {
			t.Errorf("want the cause %s, got %s and the warning %q", cause, got, next.LabelChoice.Warning)
		}
		return next
	}
	dose := schemas.Request{Question: "What is the recommended dose of Examplol?"}

	poll()
	listed := ask(t, s, schemas.StatusValidated, dose)
	dailyMed.Remove(label.SetID)
	poll()
	wantState(t, s, listed.ID, schemas.StateLive, 1)
	poll()
	removed := successor(listed, schemas.EventRemoved, true)
	askedMeanwhile := ask(t, s, schemas.StatusValidated, dose)

	dailyMed.Publish(label)
	poll()
	successor(removed, schemas.EventAdded, false)
	successor(askedMeanwhile, schemas.EventAdded, false)
}

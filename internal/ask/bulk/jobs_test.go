package bulk_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/ask/recall"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/schemas"
	"github.com/labelwire/labelwire/topics"
)

type result struct {
	schemas.Answer
	Input      map[string]string `json:"input"`
	Changed    bool              `json:"changed"`
	PreviousID string            `json:"previous_id"`
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func trySubmit(t *testing.T, api *apiclient.Client, sheet string, query url.Values) (j bulk.Job, err error) {
	reply, err := api.Do(t.Context(), http.MethodPost, "/jobs", query, "application/octet-stream", strings.NewReader(sheet))
	if err != nil {
		return j, err
	}
	defer reply.Close()
	return j, json.NewDecoder(reply).Decode(&j)
}

func submit(t *testing.T, api *apiclient.Client, sheet string, query url.Values) bulk.Job {
	t.Helper()
	j, err := trySubmit(t, api, sheet, query)
	check(t, err)
	return j
}

func await(t *testing.T, api *apiclient.Client, j bulk.Job) bulk.Job {
	t.Helper()
	check(t, api.Get(t.Context(), "/jobs/"+j.ID, url.Values{"wait": {"60"}}, &j))
	if j.State != bulk.Done || j.Settled != j.Questions {
		t.Fatalf("the job has not finished: %+v", j)
	}
	return j
}

func fetch(t *testing.T, api *apiclient.Client, j bulk.Job, query url.Values) (results []result) {
	t.Helper()
	body, err := api.Do(t.Context(), http.MethodGet, "/jobs/"+j.ID+"/results", query, "", nil)
	check(t, err)
	defer body.Close()
	for dec := json.NewDecoder(body); ; {
		var r result
		if err := dec.Decode(&r); errors.Is(err, io.EOF) {
			break
		} else {
			check(t, err)
		}
		results = append(results, r)
	}
	if len(results) != j.Rows {
		t.Fatalf("%d results for %d rows", len(results), j.Rows)
	}
	return results
}

func count(t *testing.T, pool *pgxpool.Pool, from string) (n int) {
	t.Helper()
	check(t, pool.QueryRow(t.Context(), "SELECT count(*) FROM "+from).Scan(&n))
	return n
}

func expectStatus(t *testing.T, err error, status int, text string) {
	t.Helper()
	if problem, ok := errors.AsType[*apiclient.Error](err); !ok || problem.Status != status || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want status %d with %q", err, status, text)
	}
}

func label(drug string, version int, dose string) []byte {
	return samples.Spec{Drug: drug, UNII: strings.ToUpper(drug), Version: version, Sections: []samples.Section{
		{Code: samples.Indications, Title: "1 INDICATIONS AND USAGE", Text: drug + " is indicated for the treatment of night cramps in adults."},
		{Code: samples.Dosage, Title: "2 DOSAGE AND ADMINISTRATION", Text: "The recommended dosage of " + drug + " is " + dose + " once daily."},
		{Code: samples.Contraindications, Title: "4 CONTRAINDICATIONS", Text: drug + " is contraindicated in patients with porphyria."},
	}}.XML()
}

// cheapSheet has distinct questions that need no model.
func cheapSheet(rows int) string {
	var sheet strings.Builder
	sheet.WriteString("id,question\n")
	for i := range rows {
		fmt.Fprintf(&sheet, "%d,Should I stop taking my %d tablets?\n", i, i)
	}
	return sheet.String()
}

func TestEachRowGetsItsAnswerInOrder(t *testing.T) {
	s := apptest.Start(t)
	s.Ingest(label("Zentrafen", 1, "5 mg"), label("Zentrafen", 2, "10 mg"))
	j := submit(t, s.API, `ID;Question;Drug;As of;Owner
a;What is the recommended dosage?;Zentrafen;;Ana
b;What is the recommended dosage?;Zentrafen;1 Jan 2024;
c;What is the recommended dosage?;Zentrafen;03/04/2025;
d; What is the  recommended dosage? ;Zentrafen;;Ben
e;What is the recommended dosage?;Quorbimycin;;
f;;Zentrafen;;
`, nil)
	if j.Rows != 6 || j.BadRows != 2 || j.Questions != 3 || !slices.Equal(j.Reading.MissingDrugs, []string{"Quorbimycin"}) {
		t.Errorf("submitted as %+v", j)
	}
	got := fetch(t, s.API, await(t, s.API, j), nil)
	for i, want := range []struct{ ref, status, text string }{
		{"a", schemas.StatusValidated, "is 10 mg once daily"},
		{"b", schemas.StatusValidated, "is 5 mg once daily"},
		{"c", schemas.StatusError, "row 4, column As of: 03/04/2025 could be"},
		{"d", schemas.StatusValidated, "is 10 mg once daily"},
		{"e", schemas.StatusRefused, "No FDA labeling found"},
		{"f", schemas.StatusError, "row 7: the question is empty"},
	} {
		if r := got[i]; r.Ref != want.ref || r.Status != want.status || !strings.Contains(r.Answer.Answer, want.text) {
			t.Errorf("row %d is %s, %s, %q; want %+v", i, r.Ref, r.Status, r.Answer.Answer, want)
		}
	}
	if got[0].ID != got[3].ID || got[3].Input["Owner"] != "Ben" || count(t, s.Pool, "questions") != 3 {
		t.Errorf("identical rows were not worked out once, with their own cells: %+v", got[3])
	}

	check(t, topics.InTx(t.Context(), s.Pool, func(tx *topics.Tx) error {
		return errors.Join(recall.Forget(t.Context(), tx, got[0].ID), bulk.Erase(t.Context(), tx, got[0].ID))
	}))
	if again := fetch(t, s.API, j, nil); again[3].Question != "" || len(again[3].Input) > 0 || again[3].Ref != "d" || again[1].Input["ID"] != "b" {
		t.Errorf("erasing a question left %+v", again[3])
	}
	if n := count(t, s.Pool, "job_rows WHERE job_rows::text LIKE '%recommended%'"); n != 3 {
		t.Errorf("%d rows hold their question, want the 3 that were not erased", n)
	}
}

func TestMatrix(t *testing.T) {
	s := apptest.Start(t)
	s.Ingest(label("Zentrafen", 1, "5 mg"), label("Borvatin", 1, "20 mg"), label("Quilomab", 1, "1 mg"),
		samples.ClassIndex("zentrafen", "ZENTRAFEN", "Cramp Blocker"), samples.ClassIndex("borvatin", "BORVATIN", "Cramp Blocker"))
	j := submit(t, s.API, "id,question\ndose,What is the recommended dosage of {drug}?\nci,What are the contraindications?\n",
		url.Values{"class": {"cramp blockers"}, "drug": {samples.SetID("Quilomab"), "Zentrafen"}})
	got := fetch(t, s.API, await(t, s.API, j), nil)
	for i, want := range [][2]string{
		{samples.SetID("Quilomab") + "/dose", "Quilomab is 1 mg"}, {samples.SetID("Quilomab") + "/ci", "Quilomab is contraindicated"},
		{"Zentrafen/dose", "Zentrafen is 5 mg"}, {"Zentrafen/ci", "Zentrafen is contraindicated"},
		{"borvatin/dose", "Borvatin is 20 mg"}, {"borvatin/ci", "Borvatin is contraindicated"},
	} {
		if r := got[i]; len(got) != 6 || r.Ref != want[0] || !strings.Contains(r.Answer.Answer, want[1]) {
			t.Errorf("row %d of %d is %s, %q; want %q", i, len(got), r.Ref, r.Answer.Answer, want)
		}
	}
}

func TestWhatIsRefusedLeavesNothingBehind(t *testing.T) {
	s := apptest.Start(t)
	for _, c := range []struct {
		sheet, want string
		query       url.Values
	}{
		{"", "empty", nil},
		{"id,question\n", "no questions", nil},
		{"id,text\n1,Dose?", "no column named", nil},
		{`{"text":"Dose?"}`, `no record has the key "question"`, nil},
		{`[{"question":"Dose?"},{"question"`, "record 2", nil},
		{"Dose?", "no loaded label is in the class", url.Values{"class": {"cramp blockers"}}},
		{"question,drug\nDose?,Borvatin", "row 2 names a drug", url.Values{"drug": {"Zentrafen"}}},
		{cheapSheet(bulk.MaxMatrixQuestions + 1), "more than 1000 questions", url.Values{"drug": {"Zentrafen"}}},
	} {
		_, err := trySubmit(t, s.API, c.sheet, c.query)
		expectStatus(t, err, http.StatusUnprocessableEntity, c.want)
	}
	if j := submit(t, s.API, cheapSheet(3), url.Values{"preview": {"true"}}); j.State != bulk.Previewed || j.Rows != 3 || j.Reading.Used["id"] != "id" {
		t.Errorf("previewed as %+v", j)
	}
	if n := count(t, s.Pool, "jobs") + count(t, s.Pool, "job_rows") + count(t, s.Pool, "questions"); n > 0 {
		t.Errorf("%d rows were stored", n)
	}
}

func TestALargeJobHoldsUpNothingAndCanBeCancelled(t *testing.T) {
	s := apptest.Start(t)
	large := submit(t, s.API, cheapSheet(5000), nil)
	path := "/jobs/" + large.ID
	s.Ask(schemas.Request{Question: "Should I stop taking it?"})
	small := await(t, s.API, submit(t, s.API, cheapSheet(3), nil))
	expectStatus(t, s.API.Get(t.Context(), path+"/results", nil, nil), http.StatusConflict, "partial")
	if n := count(t, s.Pool, "tasks"); n > 100 {
		t.Errorf("%d tasks are waiting, so the sheet is not fed a little at a time", n)
	}
	check(t, s.API.Get(t.Context(), path, nil, &large))
	if large.Settled == 0 || large.Settled > 2500 || large.SecondsLeft == 0 {
		t.Errorf("after a single question and a small job, the large one is at %+v", large)
	}
	if last := fetch(t, s.API, large, url.Values{"partial": {"true"}})[4999]; last.Reason != bulk.ReasonPending {
		t.Errorf("the last row is %+v", last)
	}

	check(t, s.API.Post(t.Context(), path+"/cancel", nil, &large))
	s.Settle()
	got := fetch(t, s.API, large, nil)
	if large.State != bulk.Cancelled || got[0].Status != schemas.StatusRefused || got[4999].Reason != bulk.ReasonCancelled || got[4999].Ref != "4999" {
		t.Errorf("the cancelled job is %+v, from %+v to %+v", large, got[0], got[4999])
	}
	if asked, answered := count(t, s.Pool, "questions"), count(t, s.Pool, "answers"); asked != answered {
		t.Errorf("%d questions are left with %d answers", asked, answered)
	}

	var listed []string
	check(t, apiclient.Each(t.Context(), s.API, "/jobs", url.Values{"limit": {"1"}}, func(j bulk.Job) error {
		listed = append(listed, j.ID)
		return nil
	}))
	if !slices.Equal(listed, []string{small.ID, large.ID}) {
		t.Errorf("listed %q", listed)
	}
	check(t, s.API.Call(t.Context(), http.MethodDelete, path, nil, nil, nil))
	expectStatus(t, s.API.Get(t.Context(), path, nil, nil), http.StatusNotFound, "no job")
	if n := count(t, s.Pool, "job_rows"); n != 3 {
		t.Errorf("%d rows are left, want the small job's 3", n)
	}
}

func TestAStandingJobGivesTodaysAnswers(t *testing.T) {
	s := apptest.Start(t)
	s.Ingest(label("Zentrafen", 1, "5 mg"))
	const sheet = "question,drug\nWhat is the recommended dosage?,Zentrafen\nWhat are the contraindications?,Zentrafen\nWhat are the contraindications?,Borvatin\n"
	standing := await(t, s.API, submit(t, s.API, sheet, url.Values{"standing": {"true"}}))
	once := await(t, s.API, submit(t, s.API, sheet, nil))
	before := fetch(t, s.API, standing, nil)
	for _, document := range [][]byte{label("Zentrafen", 2, "10 mg"), label("Zentrafen", 3, "15 mg"), label("Borvatin", 1, "20 mg")} {
		s.Ingest(document)
		s.Settle()
	}

	got := fetch(t, s.API, standing, nil)
	if r := got[0]; !strings.Contains(r.Answer.Answer, "is 15 mg") || !r.Changed || r.PreviousID != before[0].ID {
		t.Errorf("a dose that changed twice gives %+v", r)
	}
	if r := got[1]; r.Changed || r.Status != schemas.StatusValidated {
		t.Errorf("words that still stand give %+v", r)
	}
	if r := got[2]; !r.Changed || r.Status != schemas.StatusValidated || before[2].Status != schemas.StatusRefused {
		t.Errorf("a drug whose label came later gives %+v", r)
	}
	tomorrow := url.Values{"changed_since": {time.Now().UTC().AddDate(0, 0, 1).Format(time.DateOnly)}}
	if r := fetch(t, s.API, standing, tomorrow)[0]; r.Changed || r.ID != got[0].ID {
		t.Errorf("since tomorrow, the dose gives %+v", r)
	}
	if r := fetch(t, s.API, once, nil)[0]; !strings.Contains(r.Answer.Answer, "is 5 mg") || r.State != schemas.StateSuperseded {
		t.Errorf("a job that is not standing gives %+v", r)
	}
	expectStatus(t, s.API.Get(t.Context(), "/jobs/"+once.ID+"/results", tomorrow, nil), http.StatusConflict, "standing")
}

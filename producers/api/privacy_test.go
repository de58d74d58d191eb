package api_test

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/ask/erasure"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/llm/llmtest"
	"github.com/labelwire/labelwire/schemas"
)

// tablesWith names the tables in which a word stands, as text or as bytes. Its first letter may have either case.
func (s *server) tablesWith(t *testing.T, word string) []string {
	t.Helper()
	testenv.Eventually(t, "all is quiet", func() (quiet bool) {
		must(t, s.Pool.QueryRow(t.Context(), `SELECT NOT EXISTS (SELECT FROM tasks) AND NOT EXISTS (SELECT FROM outbox)`).Scan(&quiet))
		return quiet
	})
	rows, _ := s.Pool.Query(t.Context(), `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1`)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(t, err)
	return slices.DeleteFunc(tables, func(table string) (clean bool) {
		sql := fmt.Sprintf(`SELECT NOT EXISTS (SELECT FROM %s r WHERE r::text ~* $1)`, pgx.Identifier{table}.Sanitize())
		must(t, s.Pool.QueryRow(t.Context(), sql, word[1:]+"|"+hex.EncodeToString([]byte(word[1:]))).Scan(&clean))
		return clean
	})
}

func TestQuestionsStayPrivateAndCanBeErased(t *testing.T) {
	const name, other = "Quixlebarn", "Wrenthopple"
	// The LLM repeats the question twice: in a complaint, which is logged, and as a passage, which is recorded.
	llm := llmtest.New(t,
		llmtest.Raw(400, `{"error": {"message": "invalid input: What is the dose of Veltrazor in severe renal impairment, for the `+name+` review?"}}`),
		llmtest.Say(`{"units": [], "passages": ["`+name+`"]}`),
		llmtest.Say(`{"units": [1, 2, 3], "passages": []}`))
	s := start(t, pgtest.URL(t), nil, "--llm-url", llm.URL, "--llm-model", "mock", "--confidence-threshold", "0.01")
	key, bearer := s.newKey(t, "portal", access.Admin, 10_000)
	document := s.ingest(t, samples.Veltrazor(1), bearer)
	ask := func(format string, args ...any) schemas.Answer {
		return decode[schemas.Answer](s.call(t, "POST /v1/questions", fmt.Sprintf(format, args...), bearer, "Idempotency-Key: "+time.Now().String()), 200)
	}

	ask(`{"question": "What is the dose of Veltrazor in severe renal impairment, for the %s review?", "user_id": "%[1]s", "session_id": "%[1]s"}`, name)
	live := ask(`{"question": "What are the warnings and precautions of Veltrazor?", "user_id": "%s"}`, other)
	ask(`{"question": "What are the contraindications of %s?", "standing": true}`, name)
	ask(`{"question": "What are the contraindications?", "drug": "%s"}`, name)
	ask(`{"question": "Should my patient %s, aged 71, stop Veltrazor?"}`, name)
	ask(`{"question": "%s, a 61 year old man with haemoptysis", "corpus": "guideline", "session_id": "c1"}`, name)
	s.call(t, "POST /v1/questions", `{"question": "`+name+`", "as_of": "never"}`).text(422)
	sheet := fmt.Sprintf("question,as_of,patient\nWhat is the dose of %s?,,%[1]s\nIs %[1]s here?,%[1]s,%[1]s\n", name)
	submitted := decode[bulk.Job](s.call(t, "POST /v1/jobs", sheet, "Idempotency-Key: sheet"), 202)
	s.call(t, "GET /v1/jobs/"+submitted.ID+"?wait=60", "").text(200)
	s.ingest(t, samples.Veltrazor(2))

	holders := s.tablesWith(t, name)
	if !slices.Contains(holders, "audit_private") || !slices.Contains(holders, "answers") || slices.Contains(holders, "audit") || slices.Contains(holders, "feed") {
		t.Errorf("the question is in the tables %v", holders)
	}
	trail := s.call(t, "GET /v1/audit/export", "").text(200)
	for _, want := range []string{
		`"user_id":"` + name, `"passages":["` + name, `"kind":"validate","subject":"` + live.ID + `","actor":"key:portal:` + key.ID,
		`"subject":"` + document + `","actor":"key:portal:`,
	} {
		if !strings.Contains(trail, want) {
			t.Errorf("the export lacks %s", want)
		}
	}
	before := decode[audit.TrailCheck](s.call(t, "GET /v1/audit/verify", ""), 200)

	t.Run("by id, from a whole line of answers", func(t *testing.T) {
		successor := decode[schemas.Answer](s.call(t, "GET /v1/answers/"+live.ID, ""), 200).SupersededBy
		s.call(t, "POST /v1/audit/erase", `{"ids": ["`+successor+`", "unknown"]}`).text(404)
		for _, want := range []int{1, 0} {
			if got := decode[erasure.ErasureCount](s.call(t, "POST /v1/audit/erase", `{"ids": ["`+successor+`"]}`), 200); got.Erased != want {
				t.Errorf("got %+v, want %d erased", got, want)
			}
		}
		if left := s.tablesWith(t, other); len(left) > 0 {
			t.Errorf("it is still in %v", left)
		}
		if got := decode[schemas.Answer](s.call(t, "GET /v1/answers/"+successor, ""), 200); got.State != schemas.StateWithdrawn || len(got.Quotes) == 0 {
			t.Errorf("its answer is %s, with %d quotes", got.State, len(got.Quotes))
		}
	})

	t.Run("by age", func(t *testing.T) {
		erase := func(before time.Time) erasure.ErasureCount {
			return decode[erasure.ErasureCount](s.call(t, "POST /v1/audit/erase", `{"before": "`+before.Format(time.RFC3339Nano)+`"}`), 200)
		}
		if got := erase(time.Now().Add(-time.Hour)); got.Erased != 0 || !slices.Equal(s.tablesWith(t, name), holders) {
			t.Errorf("young questions were erased: %+v", got)
		}
		if got, left := erase(time.Now()), s.tablesWith(t, name); got.Erased != 6 || len(left) > 0 {
			t.Errorf("got %+v, and it is still in %v", got, left)
		}
		if results := s.call(t, "GET /v1/jobs/"+submitted.ID+"/results", "").text(200); strings.Count(results, "\n") != 2 {
			t.Errorf("the job lost a row: %s", results)
		}
	})

	if after := decode[audit.TrailCheck](s.call(t, "GET /v1/audit/verify?head="+before.Head, ""), 200); !before.OK || !after.OK || after.Erased == 0 {
		t.Errorf("the trail was %+v, and after erasure is %+v: %v", before, after, after.Fault)
	}
	if !strings.Contains(s.logged(), "invalid input") {
		t.Error("the LLM's complaint is not in the log, so the log shows nothing about it")
	}
	for place, text := range map[string]string{"log": s.logged(), "metrics": s.call(t, "GET /metrics", "").text(200)} {
		for line := range strings.Lines(strings.ToLower(text)) {
			if strings.Contains(line, strings.ToLower(name)) || strings.Contains(line, strings.ToLower(other)) || strings.Contains(line, key.Secret) {
				t.Errorf("in the %s: %s", place, line)
			}
		}
	}
}

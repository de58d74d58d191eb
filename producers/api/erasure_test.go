package api_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

// Each request puts the marker where one kind of reply repeats it.
var markedRequests = []string{
	`{"question": "What is the dose of Veltrazor for %s?"}`,
	`{"question": "Does Veltrazor cause rash in %s syndrome?", "standing": true}`,
	`{"question": "What is the highest %sinib dose with Veltrazor?", "standing": true}`,
	`{"question": "Does %sinib interact with Veltrazor?"}`,
	`{"question": "Veltrazor %s contraindications", "standing": true}`,
	`{"question": "Compare the contraindications of Veltrazor and %sinib"}`,
	`{"question": "What is the dose, %s?"}`,
	`{"question": "What are the contraindications of Veltrazor, and is it sold in %s?"}`,
	`{"question": "What are the contraindications of Veltrazor made by %s?"}`,
	`{"question": "What are the contraindications?", "drug": "Veltrazor %s", "standing": true}`,
	`{"question": "What are the contraindications?", "set_id": "%s", "standing": true}`,
	`{"question": "What are the contraindications of Veltrazor?", "user_id": "%s", "session_id": "%[1]s"}`,
	`{"question": "What does %s mean for referral?", "corpus": "guideline"}`,
}

func TestErasingByIDLeavesNoWordOfTheAskers(t *testing.T) {
	const marker = "Quixlebarn"
	s := start(t, pgtest.URL(t), nil)
	s.ingest(t, samples.Veltrazor(1))
	var ids []string
	for _, request := range markedRequests {
		ids = append(ids, decode[schemas.Answer](s.call(t, "POST /v1/questions", fmt.Sprintf(request, marker)), 200).ID)
	}
	sheet := fmt.Sprintf("question,drug,set_id,patient\nWhat is the dose?,%s,,%[1]s\nWhat is the dose?,,%[1]s,\nIs it for %[1]s?,Veltrazor,,\n", marker)
	job := decode[bulk.Job](s.call(t, "POST /v1/jobs?standing=true", sheet, "Idempotency-Key: sheet"), 202)
	s.call(t, "GET /v1/jobs/"+job.ID+"?wait=60", "").text(200)
	for line := range strings.Lines(s.call(t, "GET /v1/jobs/"+job.ID+"/results", "").text(200)) {
		var row schemas.Answer
		must(t, json.Unmarshal([]byte(line), &row))
		ids = append(ids, row.ID)
	}
	s.ingest(t, samples.Veltrazor(2))
	if before := s.tablesWith(t, marker); len(before) < 5 {
		t.Fatalf("the marker reached only %v", before)
	}
	s.call(t, "POST /v1/audit/erase", `{"ids": ["`+strings.Join(ids, `", "`)+`"]}`).text(200)
	if left := s.tablesWith(t, marker); len(left) > 0 {
		t.Errorf("it is still in %v", left)
	}
}

func TestAnExpiredAnswerLeavesNoCohortThatErasureWouldMiss(t *testing.T) {
	const marker = "Quixlebarn"
	s := start(t, pgtest.URL(t), nil, "--live-for", "1s")
	id := decode[schemas.Answer](s.call(t, "POST /v1/questions", `{"question": "What is the dose of `+marker+`?", "standing": true}`), 200).ID
	testenv.Eventually(t, "it has expired", func() bool {
		return decode[schemas.Answer](s.call(t, "GET /v1/answers/"+id, ""), 200).State == schemas.StateWithdrawn
	})
	s.call(t, "POST /v1/audit/erase", `{"ids": ["`+id+`"]}`).text(200)
	if left := s.tablesWith(t, marker); len(left) > 0 {
		t.Errorf("it is still in %v", left)
	}
}

package api_test

import (
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/ask/bulk"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestATeamSeesOnlyItsOwnQuestionsAnswersAndJobs(t *testing.T) {
	s := start(t, pgtest.URL(t), nil)
	key := func(name, team string) string {
		order := `{"name": "` + name + `", "scope": "ask", "rate_limit": 100000, "team": "` + team + `"}`
		return "Authorization: Bearer " + decode[access.IssuedKey](s.call(t, "POST /v1/keys", order), 201).Secret
	}
	asker, colleague, rival, teamless := key("a", "safety"), key("b", "Safety"), key("c", "sales"), key("d", "")
	s.call(t, "POST /v1/keys", `{"name": "e", "scope": "admin", "team": "sales"}`).text(422)
	s.ingest(t, samples.Veltrazor(1))
	const question = "What is the dose of Veltrazor in severe renal impairment?"
	id := decode[schemas.Answer](s.call(t, "POST /v1/questions", `{"question": "`+question+`"}`, asker), 200).ID
	job := decode[bulk.Job](s.call(t, "POST /v1/jobs?standing=true", "question\n"+question+"\n", asker), 202).ID
	s.call(t, "GET /v1/jobs/"+job+"?wait=60", "", asker).text(200)
	s.ingest(t, samples.Veltrazor(2))
	testenv.Eventually(t, "both answers are recalled", func() bool {
		return strings.Count(s.call(t, "GET /v1/feed", "").text(200), `"state":"superseded"`) == 2
	})
	old := decode[schemas.Answer](s.call(t, "GET /v1/answers/"+id, ""), 200)

	for header, status := range map[string]int{colleague: 200, teamless: 200, rival: 404} {
		for _, line := range []string{
			"GET /v1/answers/" + id, "GET /v1/answers/" + old.SupersededBy, "GET /v1/questions/" + id, "GET /v1/questions/" + id + "/events",
			"GET /v1/jobs/" + job, "GET /v1/jobs/" + job + "?wait=1", "GET /v1/jobs/" + job + "/results", "GET /v1/jobs/" + job + "/tally", "POST /v1/jobs/" + job + "/cancel",
		} {
			if got := s.call(t, line, "", header).status; got != status {
				t.Errorf("%s gave %d, want %d", line, got, status)
			}
		}
		for path, wanted := range map[string]string{"/jobs": job, "/feed": id, "/changes/" + old.Currency.ChangeID + "/answers": id} {
			if listed := strings.Contains(s.call(t, "GET /v1"+path, "", header).text(200), wanted); listed != (status == 200) {
				t.Errorf("%s lists it: %t, where fetching it gives %d", path, listed, status)
			}
		}
	}
	if !strings.Contains(s.call(t, "GET /v1/feed", "", rival).text(200), `"label.changed"`) {
		t.Error("a team is not told of changes")
	}
	s.call(t, "DELETE /v1/jobs/"+job, "", rival).text(404)
	if got := decode[bulk.Tally](s.call(t, "GET /v1/jobs/"+job+"/tally", "", asker), 200); got != (bulk.Tally{Answered: 1, Changed: 1}) {
		t.Errorf("the job counts %+v", got)
	}
}

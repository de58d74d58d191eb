package llmextract_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/rank"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/llm/llmtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const dose = "The recommended starting dosage is 2.5 mg once daily, taken with water in the morning."

func chooseTheDose(w http.ResponseWriter, r llmtest.Request) {
	var task rank.Task
	_ = json.Unmarshal([]byte(r.User), &task) // with no units, the reply below fails the test
	number := 0
	for _, unit := range task.Units {
		if unit.Text == dose {
			number = unit.Number
		}
	}
	llmtest.Say(fmt.Sprintf(`{"units":[%d],"passages":[]}`, number))(w, r)
}

func writing(text string) llmtest.Reply {
	return llmtest.Say(fmt.Sprintf(`{"units":[],"passages":[%q]}`, text))
}

func TestThroughThePipeline(t *testing.T) {
	noSuchUnit := llmtest.Say(`{"units":[99],"passages":[]}`)
	tooLong := llmtest.Raw(http.StatusBadRequest, `{"error":{"message":"m","code":"context_length_exceeded"}}`)
	cases := []struct {
		name          string
		replies       []llmtest.Reply
		reason, fault string
	}{
		{name: "a good choice", replies: []llmtest.Reply{chooseTheDose}},
		{name: "a tenfold dose only locates the true one", replies: []llmtest.Reply{writing(strings.Replace(dose, "2.5", "25", 1))}},
		{name: "corrected on the retry", replies: []llmtest.Reply{noSuchUnit, chooseTheDose}, fault: "no unit 99"},
		{name: "wrong twice", replies: []llmtest.Reply{writing("Take 25 mg."), noSuchUnit}, reason: schemas.ReasonValidationFailed, fault: "not whole units"},
		{name: "unreadable twice", replies: []llmtest.Reply{llmtest.Say("Take 25 mg."), llmtest.Finish("length", `{"un`)}, reason: schemas.ReasonValidationFailed, fault: "could not be read"},
		{name: "nothing answers", replies: []llmtest.Reply{llmtest.Say(`{"units":[],"passages":[]}`)}, reason: schemas.ReasonLowConfidence},
		{name: "too long, and then less", replies: []llmtest.Reply{tooLong, chooseTheDose}},
		{name: "too long, however little", replies: []llmtest.Reply{tooLong, tooLong}, reason: schemas.ReasonValidationFailed},
		{name: "a fault of the server is no refusal", replies: []llmtest.Reply{llmtest.Raw(http.StatusInternalServerError, "{}"), chooseTheDose}},
	}
	var script []llmtest.Reply
	for _, c := range cases {
		script = append(script, c.replies...)
	}
	server := llmtest.New(t, script[0], script[1:]...)
	s := apptest.Start(t, "--llm-url", server.URL+"/v1", "--llm-model", "test-model")
	s.Ingest(samples.Build("", 1, "Quorvanib",
		samples.Section{Code: samples.Indications, Title: "INDICATIONS", Text: "Quorvanib is indicated for gout."},
		samples.Section{Code: samples.Dosage, Title: "DOSAGE AND ADMINISTRATION", Text: "Swallow whole.\nDo not chew.\nDo not crush.\nTake it upright.\n" + dose}))
	for _, c := range cases {
		before := len(server.Requests())
		answer := s.Ask(schemas.Request{Question: "What is the starting dose of Quorvanib?"})
		calls := server.Requests()[before:]
		if len(calls) != len(c.replies) || !strings.Contains(calls[len(calls)-1].User, c.fault) {
			t.Fatalf("%s: the calls were %+v", c.name, calls)
		}
		quotesTheDose := len(answer.Quotes) == 1 && answer.Quotes[0].Text == dose
		if answer.Reason != c.reason || quotesTheDose != (c.reason == "") || strings.Contains(answer.Answer, "25 mg") {
			t.Errorf("%s: got %s %s: %s", c.name, answer.Status, answer.Reason, answer.Answer)
		}
		if answer.Method.Extractor != "llm:test-model" || answer.Method.Prompt != "extract-v1" || answer.Method.DecidedBy != schemas.DecidedByLLM {
			t.Errorf("%s: the method is %+v", c.name, answer.Method)
		}
	}
}

package llm_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/semantic/llm"
	"github.com/labelwire/labelwire/internal/semantic/llm/llmtest"
)

type verdict struct {
	Units []int `json:"units"`
}

var (
	good    = llmtest.Say(`{"units":[2]}`)
	request = llm.Request{Name: "verdict", System: "rules", User: "question"}
)

func newClient(t *testing.T, config llm.Config) *llm.Client {
	t.Helper()
	client, err := llm.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func mustComplete(t *testing.T, client *llm.Client) {
	t.Helper()
	var got verdict
	if err := client.Complete(t.Context(), request, &got); err != nil || len(got.Units) != 1 || got.Units[0] != 2 {
		t.Fatalf("got %v, %v", got, err)
	}
}

func TestDialects(t *testing.T) {
	const deployment = "/openai/deployments/gpt-3.5:x/chat/completions?api-version="
	for _, test := range []struct{ api, version, path, url, header, value, limit string }{
		{"", "", "/v1/", "/v1/chat/completions", "Authorization", "Bearer k", "max_completion_tokens"},
		{"", "", "/v1/chat/completions", "/v1/chat/completions", "Authorization", "Bearer k", "max_completion_tokens"},
		{llm.Azure, "", "", deployment + "2024-10-21", "Api-Key", "k", "max_completion_tokens"},
		{llm.AzureAD, "2024-08-01-preview", "", deployment + "2024-08-01-preview", "Authorization", "Bearer k", "max_tokens"},
	} {
		server := llmtest.New(t, good)
		mustComplete(t, newClient(t, llm.Config{URL: server.URL + test.path, Model: "gpt-3.5:x", Key: "k", API: test.api, APIVersion: test.version}))
		sent := server.Requests()[0]
		if sent.URL.String() != test.url || sent.Header.Get(test.header) != test.value || sent.Body[test.limit] != 1024.0 {
			t.Errorf("%+v sent %+v", test, sent)
		}
		if temperature, ok := sent.Body["temperature"].(float64); !ok || temperature != 1e-6 {
			t.Errorf("temperature is %v", sent.Body["temperature"])
		}
		format, _ := json.Marshal(sent.Body["response_format"])
		for _, want := range []string{`"strict":true`, `"additionalProperties":false`, `"required":["units"]`} {
			if !strings.Contains(string(format), want) {
				t.Errorf("%s lacks %s", format, want)
			}
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	const local = "http://127.0.0.1"
	for want, config := range map[string]llm.Config{
		"no model":             {URL: local},
		"not both":             {Model: "m", Key: "k", KeyCommand: "true"},
		"give a key":           {Model: "m"},
		"http://":              {Model: "m", URL: "localhost:8080"},
		"resource's address":   {Model: "m", API: llm.Azure, Key: "k"},
		"no structured output": {Model: "m", API: llm.Azure, Key: "k", URL: local, APIVersion: "2023-05-15"},
		`not "other"`:          {Model: "m", API: "other", URL: local},
	} {
		if _, err := llm.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFailuresAreToldApart(t *testing.T) {
	elsewhere := llmtest.New(t, good)
	for name, test := range map[string]struct {
		reply llmtest.Reply
		want  error
		calls int
	}{
		"refusal":         {llmtest.Refuse("no"), llm.ErrDeclined, 1},
		"filtered reply":  {llmtest.Finish("content_filter", `{"units":[2]}`), llm.ErrDeclined, 1},
		"filtered prompt": {llmtest.Raw(400, `{"error":{"message":"m","code":"content_filter","innererror":{"code":"ResponsibleAIPolicyViolation"}}}`), llm.ErrDeclined, 1},
		"cut short":       {llmtest.Finish("length", `{"units":[2]}`), llm.ErrUnusable, 1},
		"prose":           {llmtest.Say("Unit 2."), llm.ErrUnusable, 1},
		"wrong shape":     {llmtest.Say(`{"answer":2}`), llm.ErrUnusable, 1},
		"long prompt":     {llmtest.Raw(400, `{"error":{"message":"m","code":"context_length_exceeded"}}`), llm.ErrTooLong, 1},
		"long for vLLM":   {llmtest.Raw(400, `{"object":"error","message":"This model's maximum context length is 2048 tokens.","code":400}`), llm.ErrTooLong, 1},
		"above the rate":  {llmtest.Raw(429, `{"error":{"message":"Request too large for m: limit 6000","code":"rate_limit_exceeded"}}`), llm.ErrTooLong, 1},
		"throttled":       {llmtest.Raw(429, `{"error":{"message":"Too many tokens, please wait"}}`, "Retry-After", "60"), llm.ErrUnavailable, 1},
		"wrong key":       {llmtest.Raw(401, `{"error":{"message":"bad key s3cret","code":401}}`), llm.ErrRejected, 1},
		"old API":         {llmtest.Raw(400, `{"error":{"message":"needs 2024-08-01-preview","code":"BadRequest"}}`), llm.ErrRejected, 1},
		"no credit":       {llmtest.Raw(429, `{"error":{"message":"m","code":"insufficient_quota"}}`), llm.ErrRejected, 1},
		"redirect":        {llmtest.Raw(307, "", "Location", elsewhere.URL), llm.ErrRejected, 1},
		"long wait":       {llmtest.Down(), llm.ErrUnavailable, 1},
		"wait in message": {llmtest.Raw(429, `{"error":{"code":"429","message":"Please retry after 52 seconds."}}`), llm.ErrUnavailable, 1},
		"gateway page":    {llmtest.Raw(502, "<html>", "Retry-After", "0"), llm.ErrUnavailable, 3},
		"no choices":      {llmtest.Raw(200, "{}", "Retry-After", "0"), llm.ErrUnavailable, 3},
		"endless reply":   {llmtest.Say(strings.Repeat(" ", 5<<20) + `{"units":[2]}`), llm.ErrUnavailable, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := llmtest.New(t, test.reply)
			err := newClient(t, llm.Config{URL: server.URL, Model: "m", Key: "s3cret"}).Complete(t.Context(), request, &verdict{})
			if !errors.Is(err, test.want) || len(server.Requests()) != test.calls || strings.Contains(err.Error(), "s3cret") {
				t.Errorf("got %v after %d calls", err, len(server.Requests()))
			}
		})
	}
}

func TestWaitsAsLongAsAsked(t *testing.T) {
	const limited = `{"error":{"code":"429","message":"slow down"}}`
	for name, test := range map[string]struct {
		reply llmtest.Reply
		wait  time.Duration
	}{
		"seconds":      {llmtest.Raw(429, limited, "Retry-After", "1"), time.Second},
		"milliseconds": {llmtest.Raw(429, limited, "retry-after-ms", "700", "Retry-After", "60"), 700 * time.Millisecond},
		"unsaid":       {llmtest.Raw(429, limited), 500 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client, start := llmtest.New(t, test.reply, good).Client(t), time.Now()
			mustComplete(t, client)
			if took := time.Since(start); took < test.wait {
				t.Errorf("tried again after %s", took)
			}
		})
	}
}

func TestSilentServerIsAnOutage(t *testing.T) {
	t.Parallel()
	server := llmtest.New(t, func(http.ResponseWriter, llmtest.Request) { <-t.Context().Done() })
	client := newClient(t, llm.Config{URL: server.URL, Model: "m", Timeout: 20 * time.Millisecond})
	if err := client.Complete(t.Context(), request, &verdict{}); !errors.Is(err, llm.ErrUnavailable) {
		t.Error(err)
	}
}

func TestRejectedParameterIsDroppedForGood(t *testing.T) {
	const (
		byParam   = `{"error":{"message":"unsupported","param":"temperature","code":"unsupported_value"}}`
		byMessage = `{"detail":"extra field max_completion_tokens"}`
	)
	for _, test := range []struct {
		model, parameter, rejection string
		calls                       int
	}{
		{"o3-mini", "temperature", byParam, 2},
		{"gpt-5", "temperature", byParam, 2},
		{"renamed-reasoner", "temperature", byParam, 3},
		{"old-server", "max_completion_tokens", byMessage, 3},
	} {
		server := llmtest.New(t, func(w http.ResponseWriter, r llmtest.Request) {
			if _, sent := r.Body[test.parameter]; sent {
				llmtest.Raw(400, test.rejection)(w, r)
				return
			}
			good(w, r)
		})
		client := newClient(t, llm.Config{URL: server.URL, Model: test.model})
		mustComplete(t, client)
		mustComplete(t, client)
		if calls := len(server.Requests()); calls != test.calls {
			t.Errorf("%s took %d calls", test.model, calls)
		}
	}
}

func TestFencedJSONIsRead(t *testing.T) {
	mustComplete(t, llmtest.New(t, llmtest.Say("```json\n{\"units\":[2]}\n```\n")).Client(t))
}

func TestOptionalFieldIsRejectedBeforeSending(t *testing.T) {
	server := llmtest.New(t, good)
	var loose struct {
		Units []int `json:"units,omitempty"`
	}
	if err := server.Client(t).Complete(t.Context(), request, &loose); !errors.Is(err, llm.ErrRejected) || len(server.Requests()) > 0 {
		t.Error(err)
	}
}

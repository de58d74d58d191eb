// Package llmtest is a loopback server that speaks the chat API of OpenAI and Azure.
package llmtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/llm"
)

// Request is a call as it arrived.
type Request struct {
	URL    *url.URL
	Header http.Header
	// Body is the whole JSON, of which System and User are the two messages.
	Body         map[string]any
	System, User string
}

// Reply answers one call.
type Reply func(w http.ResponseWriter, r Request)

// Server plays its replies in turn, and repeats the last.
type Server struct {
	URL string

	mu       sync.Mutex
	replies  []Reply
	requests []Request
}

// New starts a server that lasts as long as the test.
func New(tb testing.TB, first Reply, rest ...Reply) *Server {
	s := &Server{replies: append([]Reply{first}, rest...)}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Client returns a client of this server.
func (s *Server) Client(tb testing.TB) *llm.Client {
	tb.Helper()
	client, err := llm.New(llm.Config{URL: s.URL + "/v1", Model: "test-model"})
	testenv.Must(tb, err)
	return client
}

// Requests returns the calls so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	request := Request{URL: r.URL, Header: r.Header}
	if err := json.NewDecoder(r.Body).Decode(&request.Body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	messages, _ := request.Body["messages"].([]any)
	for _, item := range messages {
		message, _ := item.(map[string]any)
		text, _ := message["content"].(string)
		if message["role"] == "system" {
			request.System = text
		} else {
			request.User = text
		}
	}
	s.mu.Lock()
	reply := s.replies[min(len(s.requests), len(s.replies)-1)]
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	reply(w, request)
}

// Say completes with this content.
func Say(content string) Reply { return Finish("stop", content) }

// Finish completes with a finish_reason such as "length" or "content_filter".
func Finish(reason, content string) Reply {
	return completion(reason, map[string]any{"role": "assistant", "content": content})
}

// Refuse answers with the model's own refusal.
func Refuse(why string) Reply {
	return completion("stop", map[string]any{"role": "assistant", "content": nil, "refusal": why})
}

func completion(reason string, message map[string]any) Reply {
	return func(w http.ResponseWriter, _ Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{
			"object":  "chat.completion",
			"choices": []any{map[string]any{"index": 0, "finish_reason": reason, "message": message}},
		})
	}
}

// Raw answers with a status and a body as given, and headers as pairs of name and value.
func Raw(status int, body string, header ...string) Reply {
	return func(w http.ResponseWriter, _ Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

// Down is an outage that asks to be left alone for longer than a client waits.
func Down() Reply {
	return Raw(http.StatusServiceUnavailable, `{"error":{"message":"overloaded"}}`, "Retry-After", "60")
}

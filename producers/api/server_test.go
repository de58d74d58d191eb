package api_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/label/ingest"
	"github.com/labelwire/labelwire/internal/platform/access"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// server is a running `up`, called over loopback. Unlike apptest's, it may run only some stages, and it keeps its log.
type server struct {
	*app.App
	http *http.Client

	mu  sync.Mutex
	log bytes.Buffer
}

func (s *server) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

func (s *server) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

var apiOnly = []string{"api"}

func start(t *testing.T, database string, only []string, flags ...string) *server {
	t.Helper()
	if only == nil {
		modeltest.Open(t)
	}
	config := app.Config{Listen: "127.0.0.1:0", KafkaListen: "127.0.0.1:0"}
	set := pflag.NewFlagSet("test", pflag.ContinueOnError)
	config.Bind(set)
	must(t, set.Parse(append(flags, "--data", pgtest.DataDir(t), "--postgres", database)))
	s := &server{http: &http.Client{Timeout: 2 * time.Minute, Transport: &http.Transport{}}}
	var err error
	s.App, err = app.Start(t.Context(), config, app.Serving(only), slog.New(slog.NewTextHandler(s, &slog.HandlerOptions{Level: slog.LevelDebug})))
	must(t, err)
	t.Cleanup(func() { s.http.CloseIdleConnections(); s.Close() })
	return s
}

// reply is a response whose body is closed when the test ends.
type reply struct {
	t      *testing.T
	status int
	header http.Header
	body   *bufio.Reader
}

// call sends a request such as "GET /v1/labels". Each header is written "Name: value".
func (s *server) call(t *testing.T, line, body string, headers ...string) reply {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+path, strings.NewReader(body))
	must(t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := s.http.Do(request)
	must(t, err)
	t.Cleanup(func() { response.Body.Close() })
	return reply{t, response.StatusCode, response.Header, bufio.NewReader(response.Body)}
}

func (r reply) text(status int) string {
	r.t.Helper()
	body, err := io.ReadAll(r.body)
	if err != nil || r.status != status {
		r.t.Fatalf("got %d %s (%v), want %d", r.status, body, err, status)
	}
	return string(body)
}

func decode[T any](r reply, status int) (value T) {
	r.t.Helper()
	must(r.t, json.Unmarshal([]byte(r.text(status)), &value))
	return value
}

// event reads the next server-sent event into data. At the end of the stream its name is "".
func (r reply) event(data any) (name, id string) {
	r.t.Helper()
	for {
		line, err := r.body.ReadString('\n')
		if err == io.EOF {
			return "", ""
		}
		must(r.t, err)
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "id":
			id = value
		case "event":
			name = value
		case "data":
			must(r.t, json.Unmarshal([]byte(value), data))
			return name, id
		}
	}
}

func (s *server) ingest(t *testing.T, xml []byte, headers ...string) (sha256 string) {
	t.Helper()
	receipt := decode[ingest.Receipt](s.call(t, "POST /v1/documents", string(xml), headers...), 202)
	wait, err := json.Marshal(ingest.Wait{SHA256: []string{receipt.SHA256}})
	must(t, err)
	s.call(t, "POST /v1/documents/wait", string(wait), headers...).text(200)
	return receipt.SHA256
}

func (s *server) newKey(t *testing.T, name string, scope access.Scope, rateLimit int) (key access.IssuedKey, header string) {
	t.Helper()
	owner := s.Client()
	defer owner.Close()
	must(t, owner.Post(t.Context(), "/keys", access.KeyOrder{Name: name, Scope: scope, RateLimit: rateLimit}, &key))
	return key, "Authorization: Bearer " + key.Secret
}

package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/tlstest"
)

const secretWord = "opensesame0123456789"

// refuser turns every caller away and, as some providers do, repeats the key in its reason.
func refuser(t *testing.T) (host string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error":{"message":"Incorrect API key: %s"}}`, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// secretsInFiles returns an environment that gives each setting through a file.
func secretsInFiles(t *testing.T, settings map[string]string) []string {
	env := os.Environ()
	for name, value := range settings {
		env = append(env, "LABELWIRE_"+name+"_FILE="+sampleFile(t, []byte(value+"\n")))
	}
	return env
}

func wantNoSecret(t *testing.T, where, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		for _, form := range []string{secretWord, base64.StdEncoding.EncodeToString([]byte("user:" + secretWord)), "PRIVATE KEY"} {
			if strings.Contains(line, form) {
				t.Errorf("a secret is in %s: %s", where, line)
				return
			}
		}
	}
}

func TestNoSecretIsInErrorsOrHelp(t *testing.T) {
	in, host := newInstall(t), refuser(t)
	pair, err := os.ReadFile(tlstest.New(t).Issue("server"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		command, want string
		settings      map[string]string
	}{
		{"help settings", "--kafka-password", map[string]string{"KAFKA_PASSWORD": secretWord, "LLM_KEY": secretWord, "KEY": secretWord}},
		{"up --help", "--listen", map[string]string{"POSTGRES": "postgres://user:" + secretWord + "@" + host}},
		{"status", "connect to Postgres", map[string]string{"POSTGRES": "postgres://user:" + secretWord + "@" + host + "/db?connect_timeout=1"}},
		{"status", "not valid", map[string]string{"POSTGRES": "postgres://user:" + secretWord + "%@" + host}},
		{"status", "not a valid int", map[string]string{"WORKERS": secretWord}},
		{"status", "not its content", map[string]string{"TLS_KEY": string(pair)}},
		{"status", "401", map[string]string{"SERVER": "http://user:" + secretWord + "@" + host, "KEY": secretWord}},
		{"status", "--server", map[string]string{"SERVER": "http://user:" + secretWord + "@" + host + "/%"}},
		{"status", "Qdrant address", map[string]string{"QDRANT": "https://user:" + secretWord + "@" + host}},
		{"dlq redrive", "reach Kafka", map[string]string{"KAFKA": host, "KAFKA_TLS": "true", "KAFKA_SASL": "plain", "KAFKA_USER": "user", "KAFKA_PASSWORD": secretWord}},
	} {
		cmd := exec.Command("labelwire", append(strings.Fields(c.command), "--data", in.dir, "--log-level", "debug")...)
		cmd.Env = secretsInFiles(t, c.settings)
		out, _ := cmd.CombinedOutput()
		if !strings.Contains(string(out), c.want) {
			t.Errorf("%s: want %q, got %s", c.command, c.want, out)
		}
		wantNoSecret(t, c.command, string(out))
	}
}

func TestNoSecretIsInTheReportsOfAnOutage(t *testing.T) {
	host := refuser(t)
	signedIn := "http://user:" + secretWord + "@" + host
	for name, c := range map[string]struct {
		settings map[string]string
		failing  []string
	}{
		"LLM, Qdrant and DailyMed": {map[string]string{
			"LLM_MODEL": "m", "LLM_URL": signedIn, "LLM_KEY": secretWord, "QDRANT": host, "QDRANT_KEY": secretWord,
			"POLL": "true", "DAILYMED_URL": signedIn, "RXNAV_URL": signedIn,
		}, []string{"stage=extract", "stage=upsert", "poll"}},
		"embeddings": {map[string]string{"EMBEDDER": "m", "EMBEDDINGS_URL": signedIn, "EMBEDDINGS_KEY": secretWord}, []string{"stage=embed"}},
	} {
		t.Run(name, func(t *testing.T) {
			in := newInstall(t)
			url, log := in.upWithLog(secretsInFiles(t, c.settings))
			in.run("ingest", sampleFile(t, samples.OTC()))
			fetch(t, http.MethodPost, url+"/v1/questions", `{"question":"Can Sniffex make a person drowsy?"}`)
			for _, part := range c.failing {
				warning := regexp.MustCompile(`level=(WARN|ERROR) .*` + part)
				testenv.Eventually(t, part+" has failed", func() bool { return warning.MatchString(log()) })
			}
			wantNoSecret(t, "status", string(in.run("status")))
			wantNoSecret(t, "the audit trail", string(in.run("audit", "export")))
			wantNoSecret(t, "the metrics", fetch(t, http.MethodGet, url+"/metrics", ""))
			wantNoSecret(t, "the log", log())
		})
	}
}

// upWithLog starts a server that logs all it can, and returns its address and a reader of its log.
func (in install) upWithLog(env []string) (url string, log func() string) {
	t := in.t
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	log = func() string { text, _ := os.ReadFile(file.Name()); return string(text) }
	server := exec.Command("labelwire", "up", "--json", "--data", in.dir, "--listen", "127.0.0.1:0", "--kafka-listen", "127.0.0.1:0", "--log-level", "debug")
	server.Env, server.Stderr = env, file
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
		if t.Failed() {
			t.Log(log())
		}
	})
	var addresses struct{ URL string }
	if err := json.NewDecoder(stdout).Decode(&addresses); err != nil {
		t.Fatal(err)
	}
	return addresses.URL, log
}

// fetch returns the body of a reply, and does not wait for a question's answer.
func fetch(t *testing.T, method, url, body string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Prefer": {"respond-async"}}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode >= 300 {
		t.Fatalf("%s: %s, %v: %s", url, reply.Status, err, text)
	}
	return string(text)
}

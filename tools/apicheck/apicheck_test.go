// Package apicheck has Schemathesis check the API against its OpenAPI file. `make apicheck` runs it.
package apicheck

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/guideline/guidelinetest"
	"github.com/labelwire/labelwire/internal/label/dailymed/dailymedtest"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/schemas"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// checks leaves out those that expect every request that fits the schema to succeed: a sheet must also be a sheet.
const checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance," +
	"response_schema_conformance,unsupported_method,use_after_free"

type object = map[string]any

func TestSchemathesis(t *testing.T) {
	program := os.Getenv("LABELWIRE_TEST_SCHEMATHESIS")
	if program == "" {
		t.Skip("run by `make apicheck`")
	}
	s := apptest.Start(t, "--dailymed-url", dailymedtest.New(t).URL, "--rxnav-url", "off")
	examples := seed(t, s)
	var spec object
	must(t, s.API.Get(t.Context(), "/openapi.json", nil, &spec))

	// The feed's stream never ends.
	args := []string{
		"run", "openapi.json", "--url", s.URL, "--checks", checks, "--exclude-operation-id", "stream-feed", "--continue-on-failure",
		"--max-examples", cmp.Or(os.Getenv("LABELWIRE_TEST_EXAMPLES"), "50"), "--request-timeout", "120",
		"--suppress-health-check", "all", "--generation-database", "none", "--no-color",
	}
	for path, methods := range spec["paths"].(object) {
		for method, value := range methods.(object) {
			operation := value.(object)
			if takesAddress(spec, []any{operation["parameters"], operation["requestBody"]}) {
				t.Logf("left out, since the server might call a generated address: %s %s", method, path)
				args = append(args, "--exclude-operation-id", operation["operationId"].(string))
			}
			dropKeys(operation)
			if method != "delete" {
				addExamples(operation, path, examples)
			}
		}
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "schemathesis.toml"), []byte("[warnings]\nfail-on = [\"missing_auth\"]\n"), 0o600))
	encoded, err := json.Marshal(spec)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "openapi.json"), encoded, 0o600))

	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, t.Output(), t.Output(), append(os.Environ(), "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
	if err := cmd.Run(); err != nil {
		t.Errorf("schemathesis: %v", err)
	}
	var trail struct{ OK bool }
	if must(t, s.API.Get(t.Context(), "/audit/verify", nil, &trail)); !trail.OK {
		t.Error("the audit trail does not verify afterwards")
	}
}

var addressName = regexp.MustCompile(`(?i)(^|_)(url|uri|host|address|endpoint)s?$`)

// takesAddress reports whether part of the spec has a field or parameter that is named like an address.
func takesAddress(spec object, part any) bool {
	switch part := part.(type) {
	case []any:
		for _, item := range part {
			if takesAddress(spec, item) {
				return true
			}
		}
	case object:
		for key, value := range part {
			text, _ := value.(string)
			if key == "$ref" {
				value = spec["components"].(object)["schemas"].(object)[filepath.Base(text)]
			}
			if addressName.MatchString(key) || key == "name" && addressName.MatchString(text) || takesAddress(spec, value) {
				return true
			}
		}
	}
	return false
}

// dropKeys removes what would stop most requests at the door: a generated API key, where loopback needs none, and
// generated idempotency keys, which repeat.
func dropKeys(operation object) {
	delete(operation, "security")
	if parameters, ok := operation["parameters"].([]any); ok {
		operation["parameters"] = slices.DeleteFunc(parameters, func(p any) bool { return p.(object)["name"] == "Idempotency-Key" })
	}
}

// addExamples gives required parameters values that exist, so that successes are checked and not only 404s.
func addExamples(operation object, path string, examples object) {
	parameters, _ := operation["parameters"].([]any)
	for _, value := range parameters {
		parameter := value.(object)
		if example, ok := examples[strings.Split(path, "/")[2]+" "+parameter["name"].(string)]; ok && parameter["required"] == true {
			parameter["example"] = example
		}
	}
}

// seed stores one of everything, and returns its ids by the first step of the path and the parameter's name.
func seed(t *testing.T, s *apptest.System) object {
	// A conversation belongs to its caller, so this goes the way that Schemathesis will.
	loopback := apiclient.Remote(s.URL, "", &http.Transport{})
	defer loopback.Close()
	post := func(method, path string, body []byte, contentType string) string {
		response, err := loopback.Do(t.Context(), method, path, nil, contentType, bytes.NewReader(body))
		must(t, err)
		defer response.Close()
		var made struct{ ID any }
		must(t, json.NewDecoder(response).Decode(&made))
		id, _ := made.ID.(string)
		return id
	}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	t.Cleanup(receiver.Close)

	s.Ingest(samples.Veltrazor(1), samples.Generic(), samples.Dorvexa())
	post(http.MethodPatch, "/watchlists/renal", []byte(`{"add": [{"kind": "drug", "value": "zelvaprant"}]}`), "application/json")
	post(http.MethodPost, "/webhooks", []byte(`{"name": "team", "url": "`+receiver.URL+`"}`), "application/json")
	post(http.MethodPost, "/guideline/editions", guidelinetest.Edition(1), "application/octet-stream")
	answer := s.Ask(schemas.Request{Question: "What is the dose of Veltrazor in severe renal impairment?"})
	post(http.MethodPost, "/questions", []byte(`{"question": "A 61 year old man with haemoptysis", "corpus": "guideline", "session_id": "clinic"}`), "application/json")
	job := post(http.MethodPost, "/jobs", []byte("What are the contraindications of Veltrazor?\n"), "application/octet-stream")
	s.Ingest(samples.Veltrazor(2))
	s.Settle()
	return object{
		"labels set_id": samples.VeltrazorSetID, "labels from": 1, "labels to": 2, "labels phrase": "pancreatitis", "search phrase": "pancreatitis",
		"changes id": samples.VeltrazorSetID + "_v1_v2", "questions id": answer.ID, "answers id": answer.ID, "audit id": answer.ID,
		"jobs id": job, "guideline id": "clinic", "watchlists name": "renal", "webhooks name": "team",
		"keys id": post(http.MethodPost, "/keys", []byte(`{"name": "portal", "scope": "read"}`), "application/json"),
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

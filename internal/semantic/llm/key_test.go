package llm_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/llm"
	"github.com/labelwire/labelwire/internal/semantic/llm/llmtest"
)

var expired = llmtest.Raw(401, `{"statusCode":401,"message":"Access token second has expired"}`)

func TestAnExpiredTokenIsRenewed(t *testing.T) {
	file, server := filepath.Join(t.TempDir(), "token"), llmtest.New(t, good, good, expired, good, expired)
	client := newClient(t, llm.Config{URL: server.URL, Model: "m", API: llm.AzureAD, KeyCommand: "cat " + file})
	for _, token := range []string{"first\n", "second\n", "second\n"} {
		testenv.Must(t, os.WriteFile(file, []byte(token), 0o600))
		mustComplete(t, client)
	}
	var sent []string
	for _, r := range server.Requests() {
		sent = append(sent, r.Header.Get("Authorization")+" "+r.User)
	}
	const first, second = "Bearer first question", "Bearer second question"
	if diff := cmp.Diff([]string{first, first, first, second}, sent); diff != "" {
		t.Error(diff)
	}
	if err := client.Complete(t.Context(), request, &verdict{}); !errors.Is(err, llm.ErrRejected) || strings.Contains(err.Error(), "second") {
		t.Errorf("when the new token is rejected too: %v", err)
	}
}

func TestAFailedKeyCommandIsNamed(t *testing.T) {
	for command, want := range map[string]string{"echo log in first >&2; exit 1": "log in first", "echo 'Bearer s3cret'": "printed 2 words"} {
		server := llmtest.New(t, good)
		err := newClient(t, llm.Config{URL: server.URL, Model: "m", KeyCommand: command}).Complete(t.Context(), request, &verdict{})
		if !errors.Is(err, llm.ErrRejected) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") || len(server.Requests()) > 0 {
			t.Errorf("%s: got %v", command, err)
		}
	}
}

package download

import (
	"crypto/sha256"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"
)

const content = "the whole file"

var digest = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))

func whole(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) }

func half(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	_, _ = io.WriteString(w, content[:5])
	w.(http.Flusher).Flush()
}

func TestFetchRecoversAndThenKeepsTheFile(t *testing.T) {
	for name, first := range map[string]http.HandlerFunc{
		"cut short": half,
		"stalled":   func(w http.ResponseWriter, r *http.Request) { half(w, r); <-r.Context().Done() },
		"overload":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if requests.Add(1) == 1 {
					first(w, r)
					return
				}
				whole(w, r)
			}))
			defer server.Close()
			file := File{URL: server.URL, Path: filepath.Join(t.TempDir(), "new", "file"), SHA256: digest}
			for range 2 {
				if err := (Fetcher{Stall: time.Second}).Fetch(t.Context(), file); err != nil {
					t.Fatal(err)
				}
			}
			if got, _ := os.ReadFile(file.Path); string(got) != content || requests.Load() != 2 {
				t.Errorf("got %q after %d requests", got, requests.Load())
			}
		})
	}
}

func TestFailedFetchLeavesNothing(t *testing.T) {
	rejected := errors.New("rejected")
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		file    File
		want    error
	}{
		"missing":      {http.NotFound, File{}, ErrNotFound},
		"wrong digest": {whole, File{SHA256: "00"}, ErrChecksum},
		"failed check": {whole, File{Check: func(string) error { return rejected }}, rejected},
		"always cut":   {half, File{}, io.ErrUnexpectedEOF},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(test.handler)
			defer server.Close()
			dir := t.TempDir()
			test.file.URL, test.file.Path = server.URL, filepath.Join(dir, "file")
			if err := (Fetcher{}).Fetch(t.Context(), test.file); !errors.Is(err, test.want) {
				t.Errorf("got %v, want %v", err, test.want)
			}
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("left %v behind", left)
			}
		})
	}
}

func TestCertificateVariableIsTrusted(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(whole))
	defer server.Close()
	bundle := filepath.Join(t.TempDir(), "ca.pem")
	block := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(bundle, block, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CURL_CA_BUNDLE", bundle)
	if err := (Fetcher{}).Fetch(t.Context(), File{URL: server.URL, Path: bundle + ".out"}); err != nil {
		t.Fatal(err)
	}
}

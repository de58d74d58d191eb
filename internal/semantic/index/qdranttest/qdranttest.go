// Package qdranttest gives tests a Qdrant: the server that LABELWIRE_TEST_QDRANT names, or else the stand-in in
// tools/qdrant, run by the Python that LABELWIRE_TEST_QDRANT_PYTHON names. With neither, the test is skipped.
package qdranttest

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/qdrant/go-client/qdrant"

	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/semantic/index"
)

// Open returns settings with an alias of the test's own, and a plain client with which to look behind the index.
func Open(tb testing.TB) (index.QdrantConfig, *qdrant.Client) {
	tb.Helper()
	config := index.QdrantConfig{
		URL: os.Getenv("LABELWIRE_TEST_QDRANT"), Key: os.Getenv("LABELWIRE_TEST_QDRANT_KEY"), Alias: "labelwire-test-" + rand.Text(),
	}
	if config.URL == "" {
		config.URL = "http://" + StandIn(tb)
	}
	u, err := url.Parse(config.URL)
	testenv.Must(tb, err)
	port, _ := strconv.Atoi(cmp.Or(u.Port(), "6334"))
	client, err := qdrant.NewClient(&qdrant.Config{
		Host: u.Hostname(), Port: port, UseTLS: u.Scheme == "https", APIKey: config.Key, PoolSize: 1, SkipCompatibilityCheck: true,
	})
	testenv.Must(tb, err)
	tb.Cleanup(func() {
		defer client.Close()
		names, err := client.ListCollections(context.Background())
		for _, name := range names {
			if strings.HasPrefix(name, config.Alias) {
				err = cmp.Or(err, client.DeleteCollection(context.Background(), name))
			}
		}
		if err != nil {
			tb.Errorf("remove the test's collections: %v", err)
		}
	})
	return config, client
}

// StandIn starts tools/qdrant/standin.py with the given flags, and returns its host and port.
func StandIn(tb testing.TB, flags ...string) string {
	tb.Helper()
	python := os.Getenv("LABELWIRE_TEST_QDRANT_PYTHON")
	if python == "" {
		if os.Getenv("LABELWIRE_TEST_QDRANT") != "" {
			tb.Skip("this test needs a server of its own")
		}
		testenv.Missing(tb, "no Qdrant to test against: see docs/models.md")
	}
	cmd := exec.Command(python, append([]string{filepath.Join(testenv.Root(tb), "tools/qdrant/standin.py"), tb.TempDir()}, flags...)...)
	cmd.Stderr = os.Stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	testenv.Must(tb, cmp.Or(inErr, outErr, cmd.Start()))
	tb.Cleanup(func() {
		stdin.Close()
		_ = cmd.Wait()
	})
	port, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		tb.Fatalf("the Qdrant stand-in did not start: %v", err)
	}
	return "127.0.0.1:" + strings.TrimSpace(port)
}

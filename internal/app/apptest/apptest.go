// Package apptest starts the whole of labelwire inside a test. The package's TestMain must call pgtest.Main.
package apptest

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/labelwire/labelwire/internal/app"
	"github.com/labelwire/labelwire/internal/platform/apiclient"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/backlog"
	"github.com/labelwire/labelwire/internal/platform/feed"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
	"github.com/labelwire/labelwire/producers/files"
	"github.com/labelwire/labelwire/schemas"
)

// System is a running server, as under `up`, on a database of its own.
type System struct {
	*app.App
	API *apiclient.Client
	tb  testing.TB
}

// Start starts every stage, with the given flags. It uses the embedded broker, or the Kafka that
// LABELWIRE_TEST_KAFKA names.
func Start(tb testing.TB, flags ...string) *System {
	tb.Helper()
	return StartOnly(tb, nil, flags...)
}

// StartOnly is Start with only the named stages, as under `up --only`.
func StartOnly(tb testing.TB, stages []string, flags ...string) *System {
	tb.Helper()
	modeltest.Open(tb)
	args := []string{"--data", pgtest.DataDir(tb), "--postgres", pgtest.URL(tb)}
	if kafka := os.Getenv("LABELWIRE_TEST_KAFKA"); kafka != "" {
		args = append(args, "--kafka", kafka, "--partitions", "2", "--topic-prefix", strings.ToLower(rand.Text()[:8])+".")
	}
	config := app.Config{Listen: "127.0.0.1:0", KafkaListen: "127.0.0.1:0"}
	set := pflag.NewFlagSet("test", pflag.ContinueOnError)
	config.Bind(set)
	if err := set.Parse(append(args, flags...)); err != nil {
		tb.Fatal(err)
	}
	log := slog.New(slog.NewTextHandler(tb.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	running, err := app.Start(tb.Context(), config, app.Serving(stages), log)
	if err != nil {
		tb.Fatal(err)
	}
	s := &System{App: running, API: running.Client(), tb: tb}
	tb.Cleanup(func() { s.API.Close(); running.Close() })
	return s
}

// Ingest takes in documents, as one `ingest`, and returns when they are answerable.
func (s *System) Ingest(documents ...[]byte) {
	s.tb.Helper()
	dir := s.tb.TempDir()
	for i, document := range documents {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%04d.xml", i)), document, 0o600); err != nil {
			s.tb.Fatal(err)
		}
	}
	for _, result := range s.IngestPaths(dir) {
		if result.Failed() {
			s.tb.Fatalf("%s: %s", result.File, result.Detail)
		}
	}
}

// IngestPaths takes in files, folders and ZIPs, and returns what became of each file.
func (s *System) IngestPaths(paths ...string) (results []files.Result) {
	s.tb.Helper()
	ingest := files.Ingest{Client: s.API, Report: func(r files.Result) error { results = append(results, r); return nil }}
	if err := ingest.Run(s.tb.Context(), paths); err != nil {
		s.tb.Fatal(err)
	}
	return results
}

// Ask returns the answer to a request.
func (s *System) Ask(request schemas.Request) (answer schemas.Answer) {
	s.tb.Helper()
	if err := s.API.Post(s.tb.Context(), "/questions", request, &answer); err != nil {
		s.tb.Fatal(err)
	}
	return answer
}

// Answer returns a stored answer, with its present state.
func (s *System) Answer(id string) (answer schemas.Answer) {
	s.tb.Helper()
	if err := s.API.Get(s.tb.Context(), "/answers/"+id, nil, &answer); err != nil {
		s.tb.Fatal(err)
	}
	return answer
}

// Settle waits until every stage has finished its work, and every event is on Kafka and in the feed.
func (s *System) Settle() {
	s.tb.Helper()
	testenv.Eventually(s.tb, "all is quiet", func() bool {
		var busy bool
		err := s.Pool.QueryRow(s.tb.Context(), `SELECT `+backlog.BusySQL+` OR `+audit.UnsealedSQL+` OR `+feed.UnnumberedSQL).Scan(&busy)
		if err != nil {
			s.tb.Fatal(err)
		}
		return !busy
	})
}

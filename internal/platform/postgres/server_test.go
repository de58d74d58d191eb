package postgres_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestServerKeepsDataAcrossAKillInADeepFolder(t *testing.T) {
	dir := filepath.Join(pgtest.DataDir(t), strings.Repeat("a long name ", 12))
	if err := os.Mkdir(dir, 0o711); err != nil {
		t.Fatal(err)
	}
	server, err := postgres.Start(t.Context(), dir, pgtest.Cache())
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()

	// Several first starts at once must not trip over each other's migrations.
	var starts sync.WaitGroup
	for range 3 {
		starts.Go(func() {
			pool, err := postgres.Connect(t.Context(), server.URL("postgres"))
			if err != nil {
				t.Error(err)
				return
			}
			pool.Close()
		})
	}
	starts.Wait()

	pool, err := postgres.Connect(t.Context(), server.URL("postgres"))
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	if _, err := pool.Exec(t.Context(), `CREATE TABLE kept AS SELECT 42 AS n`); err != nil {
		t.Fatal(err)
	}
	pidFile, err := os.ReadFile(filepath.Join(dir, "postgres", "postmaster.pid"))
	if err != nil {
		t.Fatal(err)
	}
	pid, _ := strconv.Atoi(strings.Fields(string(pidFile))[0])
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	pool.Reset()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		var n int
		err := pool.QueryRow(t.Context(), `SELECT n FROM kept`).Scan(&n)
		if err == nil && n == 42 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the server did not come back: %d, %v", n, err)
		}
	}
}

func TestDataOfAnotherMajorVersionIsLeftAlone(t *testing.T) {
	dir := pgtest.DataDir(t)
	stamp := filepath.Join(dir, "postgres", "PG_VERSION")
	if err := os.Mkdir(filepath.Dir(stamp), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(stamp, []byte("99\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := postgres.Start(t.Context(), dir, pgtest.Cache()); err == nil || !strings.Contains(err.Error(), "Postgres 99") {
		t.Fatalf("got %v", err)
	}
	if _, err := os.Stat(stamp); err != nil {
		t.Fatal(err)
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	url := pgtest.URL(t)
	pool, err := postgres.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	if _, err := pool.Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`); err != nil {
		t.Fatal(err)
	}
	if _, err := postgres.Connect(t.Context(), url); err == nil || !strings.Contains(err.Error(), "upgrade labelwire") {
		t.Fatalf("got %v", err)
	}
}

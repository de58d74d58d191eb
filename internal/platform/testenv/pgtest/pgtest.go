// Package pgtest gives each test a database of its own on a real Postgres.
package pgtest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/postgres"
	"github.com/labelwire/labelwire/internal/platform/testenv"
)

// shared is the one server of a test binary, started on first use.
var shared struct {
	sync.Mutex
	dir       string
	server    *postgres.Server
	databases int
}

// Main runs a package's tests and then removes the server. Call it from TestMain.
func Main(m *testing.M) {
	status := m.Run()
	if shared.server != nil {
		shared.server.Stop()
	}
	if shared.dir != "" {
		os.RemoveAll(shared.dir)
	}
	os.Exit(status)
}

// URL returns the address of a new, migrated database.
func URL(tb testing.TB) string {
	tb.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil {
		testenv.Must(tb, start(tb.Context()))
	}
	shared.databases++
	name := fmt.Sprintf("test%d", shared.databases)
	conn, err := pgx.Connect(tb.Context(), shared.server.URL("postgres"))
	testenv.Must(tb, err)
	defer conn.Close(tb.Context())
	_, err = conn.Exec(tb.Context(), "CREATE DATABASE "+name)
	testenv.Must(tb, err)
	return shared.server.URL(name)
}

// Pool returns a pool on a new, migrated database.
func Pool(tb testing.TB) *pgxpool.Pool {
	tb.Helper()
	pool, err := postgres.Connect(tb.Context(), URL(tb))
	testenv.Must(tb, err)
	tb.Cleanup(pool.Close)
	return pool
}

// DataDir returns a temporary folder that a managed Postgres can reach, which under root tb.TempDir is not.
func DataDir(tb testing.TB) string {
	tb.Helper()
	dir, err := openTempDir()
	testenv.Must(tb, err)
	tb.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// Cache returns the folder in which setup put the models and programs.
func Cache() string {
	if dir := os.Getenv("LABELWIRE_CACHE"); dir != "" {
		return dir
	}
	dir, _ := os.UserCacheDir()
	return filepath.Join(dir, "labelwire")
}

func openTempDir() (string, error) {
	dir, err := os.MkdirTemp("", "labelwire-test-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o711)
}

func start(ctx context.Context) (err error) {
	if shared.dir, err = openTempDir(); err != nil {
		return err
	}
	if shared.server, err = postgres.Start(ctx, shared.dir, Cache(), "fsync=off", "max_connections=300"); err != nil {
		return err
	}
	// New databases are copies of template1.
	pool, err := postgres.Connect(ctx, shared.server.URL("template1"))
	if err != nil {
		return err
	}
	pool.Close()
	return nil
}

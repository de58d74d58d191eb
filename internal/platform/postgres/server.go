package postgres

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/labelwire/labelwire/internal/platform/private"
	"github.com/labelwire/labelwire/internal/platform/wait"
)

// startLimit allows for crash recovery of a large database.
const startLimit = 5 * time.Minute

// maxEarlyExits bounds the tries to start. After a kill, the last server may hold the data for a moment more.
const maxEarlyExits = 25

// Server is a managed Postgres that listens on a private Unix socket only, and dies with this process.
type Server struct {
	cluster
	socketDir string
	log       *os.File
	settings  []string
	exits     chan struct{}
	stop      context.CancelFunc
	stopped   chan struct{}
}

// Start runs the server whose data is under dataDir, making it first if need be. The caller must own dataDir.
// Each of settings is a server setting such as "fsync=off".
func Start(ctx context.Context, dataDir, cache string, settings ...string) (*Server, error) {
	dataDir, err := filepath.Abs(dataDir)
	if err != nil {
		return nil, err
	}
	c, err := openCluster(ctx, dataDir, cache)
	if err != nil {
		return nil, err
	}
	s := &Server{cluster: c, settings: settings, exits: make(chan struct{}, 1), stopped: make(chan struct{})}
	if s.socketDir, err = private.SocketDir(filepath.Join(dataDir, "postgres-socket")); err != nil {
		return nil, err
	}
	if err := c.give(s.socketDir); err != nil {
		return nil, err
	}
	if s.log, err = os.OpenFile(filepath.Join(dataDir, "postgres.log"), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.Background())
	s.stop = stop
	go s.supervise(life)
	if err := s.awaitReady(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// URL returns the address of a database on this server. The default one is "postgres".
func (s *Server) URL(database string) string {
	query := url.Values{"host": {s.socketDir}, "port": {"5432"}, "sslmode": {"disable"}}
	return "postgres://" + role + "@/" + database + "?" + strings.ReplaceAll(query.Encode(), "+", "%20")
}

// OpenRunning opens a pool on the server that another process manages under dataDir.
func OpenRunning(ctx context.Context, dataDir string) (*pgxpool.Pool, error) {
	const socketLine = 4
	notice, _ := os.ReadFile(filepath.Join(dataDir, "postgres", "postmaster.pid"))
	lines := strings.Split(string(notice), "\n")
	if len(lines) <= socketLine || lines[socketLine] == "" {
		return nil, fmt.Errorf("no managed Postgres is running in %s", dataDir)
	}
	return Open(ctx, (&Server{socketDir: lines[socketLine]}).URL("postgres"))
}

// Stop shuts the server down cleanly.
func (s *Server) Stop() {
	s.stop()
	<-s.stopped
	s.log.Close()
	os.RemoveAll(s.socketDir)
}

// supervise runs the server, and runs it again whenever it exits, until life ends.
func (s *Server) supervise(life context.Context) {
	// The death signal is sent when the thread that started the child ends, not the process.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(s.stopped)
	args := []string{"-D", s.dir, "-p", "5432"}
	for _, setting := range append([]string{
		"listen_addresses=", `unix_socket_directories="` + strings.ReplaceAll(s.socketDir, `"`, `""`) + `"`,
		"jit=off", "random_page_cost=1.1", "max_wal_size=512MB", "autovacuum_naptime=10s", "log_checkpoints=off",
		// The system's own cache lies behind these buffers, so more would mostly hold the same pages twice.
		"shared_buffers=48MB",
		// Statements and error details can hold the text of questions.
		"log_min_error_statement=panic", "log_error_verbosity=terse",
	}, s.settings...) {
		args = append(args, "-c", setting)
	}
	for life.Err() == nil {
		cmd := s.command(life, "postgres", args...)
		cmd.Stdout, cmd.Stderr = s.log, s.log
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
		if err := cmd.Run(); err != nil && life.Err() == nil {
			fmt.Fprintln(s.log, "postgres ended:", err)
		}
		select {
		case s.exits <- struct{}{}:
		default:
		}
		_ = wait.For(life, 400*time.Millisecond)
	}
}

func (s *Server) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for exits := 0; exits < maxEarlyExits; {
		if conn, err := pgx.Connect(ctx, s.URL("postgres")); err == nil {
			return conn.Close(ctx)
		}
		select {
		case <-s.exits:
			exits++
		case <-ctx.Done():
			return fmt.Errorf("start Postgres: %w (its log is %s)", ctx.Err(), s.log.Name())
		case <-time.After(10 * time.Millisecond):
		}
	}
	log, _ := os.ReadFile(s.log.Name())
	return fmt.Errorf("start Postgres: it keeps exiting. The end of %s:\n%s", s.log.Name(), log[max(0, len(log)-600):])
}

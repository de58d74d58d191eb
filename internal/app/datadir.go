package app

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/labelwire/labelwire/internal/platform/wait"
)

// serverFile holds the path of the socket on which `up` serves the data directory's owner.
const serverFile = "server"

// The socket is in socketFolder, or else in a temporary folder, where servedLink leads back to the data directory.
const socketFolder, servedLink = "api-socket", "data"

// RunningError says that a server owns the data directory.
type RunningError struct {
	DataDir, Socket string
}

func (e *RunningError) Error() string {
	return fmt.Sprintf("a server is already running on %s", e.DataDir)
}

// embedded reports whether this process keeps anything in the data directory.
func (a *App) embedded() bool {
	return a.Config.Postgres == "" || len(a.Config.Kafka) == 0 && a.needs.Broker
}

// claimDataDir makes this process the directory's one owner. With outside services, several may name one directory:
// the first server owns it, and the others do without.
func (a *App) claimDataDir(ctx context.Context) error {
	dir := a.Config.DataDir
	if !a.embedded() && !a.needs.Serve {
		return runningServer(dir)
	}
	if err := prepareDataDir(dir); err != nil {
		if !a.embedded() {
			return nil
		}
		return fmt.Errorf("use the data directory: %w (choose another with --data)", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	for tries := 0; ; tries++ {
		locked, err := lock.TryLock()
		if locked {
			a.ownsDataDir = true
			a.onClose(func() { _ = lock.Unlock() })
			return nil
		}
		if !a.embedded() {
			return nil
		}
		if err != nil {
			return fmt.Errorf("lock the data directory: %w", err)
		}
		if err := runningServer(dir); err != nil {
			return err
		}
		if tries == 40 {
			a.log.WarnContext(ctx, "waiting for another labelwire command to finish; with `labelwire up` running, commands can work side by side", "data", dir)
		}
		if err := wait.For(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
}

func prepareDataDir(dir string) error {
	if err := os.MkdirAll(dir, 0o711); err != nil {
		return err
	}
	info, err := os.Stat(dir)
	if err != nil || os.Geteuid() != 0 || info.Mode()&0o011 == 0o011 {
		return err
	}
	// Under root, Postgres runs as another user, who must be able to pass through.
	return os.Chmod(dir, info.Mode()|0o011)
}

// isServedBy reports whether the server on a socket has this directory, and not the one that it was copied from.
func isServedBy(dir, socket string) bool {
	link := servedLink
	if filepath.Base(filepath.Dir(socket)) == socketFolder {
		link = ".."
	}
	served, err := os.Stat(filepath.Join(filepath.Dir(socket), link))
	if err != nil {
		return true // the first release left no link
	}
	own, err := os.Stat(dir)
	return err == nil && os.SameFile(served, own)
}

// runningServer returns a *RunningError if a server answers on the directory's socket, and otherwise nil.
func runningServer(dir string) error {
	socket, _ := os.ReadFile(filepath.Join(dir, serverFile))
	if len(socket) == 0 || !isServedBy(dir, string(socket)) {
		return nil
	}
	if conn, err := net.Dial("unix", string(socket)); err == nil {
		conn.Close()
		return &RunningError{DataDir: dir, Socket: string(socket)}
	}
	return nil
}

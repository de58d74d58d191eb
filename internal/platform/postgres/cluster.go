package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

const role = "labelwire"

// cluster is a Postgres data folder, with the programs and the user that may open it.
type cluster struct {
	dir   string
	bin   Binaries
	owner *syscall.Credential // nil unless we are root, whom Postgres refuses
}

// openCluster finds or makes the cluster under dataDir. It never removes one that exists.
func openCluster(ctx context.Context, dataDir, cache string) (cluster, error) {
	c := cluster{dir: filepath.Join(dataDir, "postgres")}
	stamp, err := os.ReadFile(filepath.Join(c.dir, "PG_VERSION"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return c, fmt.Errorf("open the database: %w", err)
	}
	if original := c.runningOriginal(); original != "" {
		return c, fmt.Errorf("%s is a copy of %s, whose server was running and still is, so it may be damaged: copy a running system with `labelwire backup` and `restore`",
			dataDir, filepath.Dir(original))
	}
	major, _ := strconv.Atoi(strings.TrimSpace(string(stamp)))
	if c.bin, err = Find(cache, major); err != nil {
		return c, err
	}
	if os.Geteuid() == 0 {
		if c.owner, err = unprivileged(c.dir); err != nil {
			return c, err
		}
		for _, path := range []string{dataDir, c.bin.Dir} {
			if blocked := blockedFolder(path); blocked != "" {
				return c, fmt.Errorf("under root, Postgres runs as another user, who cannot reach %s because %s is closed to others: run `chmod o+x %[2]s`, or choose another folder", path, blocked)
			}
		}
	}
	if major == 0 {
		err = c.create(ctx)
	}
	return c, err
}

// runningOriginal returns the folder of a running cluster that this one was copied from, or "".
func (c cluster) runningOriginal() string {
	notice, _ := os.ReadFile(filepath.Join(c.dir, "postmaster.pid"))
	lines := strings.Split(string(notice), "\n")
	if len(lines) < 2 {
		return ""
	}
	theirs, _ := os.ReadFile(filepath.Join(lines[1], "postmaster.pid"))
	named, namedErr := os.Stat(lines[1])
	own, ownErr := os.Stat(c.dir)
	if namedErr != nil || ownErr != nil || os.SameFile(named, own) || !bytes.Equal(theirs, notice) {
		return ""
	}
	return lines[1]
}

// unprivileged returns the user who owns the cluster already, or else one to give it to.
func unprivileged(dir string) (*syscall.Credential, error) {
	if info, err := os.Stat(dir); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Uid != 0 {
			return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}, nil
		}
	}
	for _, name := range []string{"postgres", "nobody"} {
		if account, err := user.Lookup(name); err == nil {
			uid, _ := strconv.ParseUint(account.Uid, 10, 32)
			gid, _ := strconv.ParseUint(account.Gid, 10, 32)
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New("Postgres cannot run as root, and there is no user `postgres` or `nobody`: run labelwire as an ordinary user") //nolint:staticcheck // a proper noun
}

// create builds the cluster beside its place and then moves it there, so that a kill leaves no half of one.
func (c cluster) create(ctx context.Context) error {
	draft := c.dir + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := os.Mkdir(draft, 0o700); err != nil {
		return err
	}
	if err := c.give(draft); err != nil {
		return err
	}
	initdb := c.command(ctx, "initdb", "-D", draft, "-U", role, "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
	if out, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("create the database: %w: %s", err, out)
	}
	return os.Rename(draft, c.dir)
}

func (c cluster) give(path string) error {
	if c.owner == nil {
		return nil
	}
	return os.Chown(path, int(c.owner.Uid), int(c.owner.Gid))
}

func (c cluster) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(c.bin.Dir, program), args...)
	cmd.Dir = "/"
	// In a group of its own, Postgres outlasts a Ctrl-C for as long as the stages need to stop.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.owner, Setpgid: true, Pdeathsig: syscall.SIGINT}
	return cmd
}

// Exists reports whether dataDir may hold a database.
func Exists(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, "postgres", "PG_VERSION"))
	return !errors.Is(err, os.ErrNotExist)
}

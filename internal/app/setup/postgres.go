package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/labelwire/labelwire/internal/platform/download"
	"github.com/labelwire/labelwire/internal/platform/postgres"
)

const (
	condaPostgres = "postgresql=17"
	// Releases up to 16 build with a C compiler and make alone. Later ones need bison, flex and Perl too.
	sourceVersion = "15.20"
	sourceSHA256  = "30e65cbbb771a39b553ed2df7e65622e65647aed55dbc19bd0fe853ff0a08442"
)

// unpacker puts a Postgres under prefix, with its programs in prefix/bin.
type unpacker func(ctx context.Context, prefix string) error

func (in *installer) postgres() need {
	n := need{
		name: "Postgres",
		find: func() (string, error) {
			found, err := postgres.Find(in.Cache, 0)
			return found.Dir, err
		},
		advice: "Install Postgres 14 or later yourself (LABELWIRE_POSTGRES_BIN can name its bin folder), or name a running server with --postgres.",
	}
	if named := os.Getenv("LABELWIRE_POSTGRES_BIN"); named != "" {
		n.advice = "LABELWIRE_POSTGRES_BIN names " + named + ", which holds no Postgres 14 or later. Correct it, or unset it."
		return n
	}
	by := func(name string, unpack unpacker) route {
		return route{name, func(ctx context.Context) error { return in.installPostgres(ctx, name, unpack) }}
	}
	source := download.File{
		URL:    "https://ftp.postgresql.org/pub/source/v" + sourceVersion + "/postgresql-" + sourceVersion + ".tar.bz2",
		SHA256: sourceSHA256,
	}
	n.routes = []route{
		by(apt, in.postgresFromApt),
		by(conda, func(ctx context.Context, prefix string) error { return in.condaCreate(ctx, prefix, condaPostgres) }),
		by(release, func(ctx context.Context, prefix string) error { return in.postgresFromSource(ctx, source, prefix) }),
	}
	return n
}

// installPostgres unpacks into a folder of the route's own, and only then makes the link by which it is found.
func (in *installer) installPostgres(ctx context.Context, name string, unpack unpacker) (err error) {
	home := postgres.InstallDir(in.Cache)
	prefix, bin := filepath.Join(home, name), filepath.Join(home, "bin")
	if err := emptyDir(prefix); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			os.Remove(bin)
			os.RemoveAll(prefix)
		}
	}()
	if err := unpack(ctx, prefix); err != nil {
		return err
	}
	if err := openToAll(home); err != nil {
		return err
	}
	if err := link(filepath.Join(name, "bin"), bin); err != nil {
		return err
	}
	return in.tryPostgres(ctx)
}

// tryPostgres makes a database and starts it, which is the only proof that no library or data file is missing.
func (in *installer) tryPostgres(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "labelwire-setup")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o711); err != nil {
		return err
	}
	server, err := postgres.Start(ctx, dir, in.Cache, "fsync=off")
	if err != nil {
		return fmt.Errorf("it was unpacked but does not run: %w", err)
	}
	server.Stop()
	return nil
}

// openToAll undoes a strict umask: under root, the server runs as another user.
func openToAll(home string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	open := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		mode := info.Mode().Perm() | 0o044
		if mode&0o100 != 0 {
			mode |= 0o011
		}
		return os.Chmod(path, mode)
	}
	parent, err := os.Stat(filepath.Dir(home))
	if err != nil {
		return err
	}
	return errors.Join(os.Chmod(filepath.Dir(home), parent.Mode()|0o011), filepath.WalkDir(home, open))
}

// postgresFromSource is the last resort, since the project publishes no programs for Linux.
func (in *installer) postgresFromSource(ctx context.Context, source download.File, prefix string) error {
	if err := requirePrograms("cc", "make", "tar"); err != nil {
		return err
	}
	archive, err := in.fetch(ctx, source)
	if err != nil {
		return err
	}
	dir := filepath.Join(in.scratch, "postgres-source")
	if err := emptyDir(dir); err != nil {
		return err
	}
	in.say("building Postgres %s, which takes a few minutes", sourceVersion)
	for _, step := range [][]string{
		{"tar", "--extract", "--strip-components=1", "--file", archive},
		{filepath.Join(dir, "configure"), "--prefix=" + prefix, "--without-readline", "--without-zlib"},
		// Under `make demo`, an inherited MAKELEVEL would make the build skip its generated headers.
		{"env", "-u", "MAKELEVEL", "-u", "MAKEFLAGS", "make", "--jobs=" + strconv.Itoa(runtime.NumCPU()), "install"},
	} {
		if _, err := in.run(ctx, dir, step[0], step[1:]...); err != nil {
			return err
		}
	}
	return nil
}

package setup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/download"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
)

func started(t *testing.T) *installer {
	t.Helper()
	// The space and the quote would break a path that reached a shell bare.
	in := &installer{Options: Options{Cache: filepath.Join(pgtest.DataDir(t), "user's cache"), Progress: io.Discard}}
	if err := in.begin(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(in.close)
	return in
}

// onPath puts shell scripts ahead of the real programs of those names.
func onPath(t *testing.T, scripts map[string]string) {
	t.Helper()
	dir := t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func tarball(t *testing.T, name, content string) []byte {
	t.Helper()
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))})
	_, writeErr := io.WriteString(archive, content)
	if err := errors.Join(err, writeErr, archive.Close(), zipper.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func TestNothingIsFetchedWhenAllIsThere(t *testing.T) {
	models := modeltest.Open(t)
	t.Setenv("PATH", "")
	cache, _ := model.DefaultCache()
	pieces, err := Run(t.Context(), Options{Cache: cache, Models: models, SkipPostgres: true, ModelFolder: t.TempDir(), Via: []string{npm}})
	if err != nil || len(pieces) != 2 || pieces[0].State != "present" || pieces[1].State != "present" {
		t.Errorf("got %v, %v", pieces, err)
	}
}

func TestRoutesAreTriedInTurnAndEachFailureIsNamed(t *testing.T) {
	in, there := started(t), false
	n := need{
		name: "Thing",
		find: func() (string, error) {
			if !there {
				return "", os.ErrNotExist
			}
			return "/thing", nil
		},
		routes: []route{
			{apt, func(context.Context) error { return requirePrograms("no-such-tool") }},
			{conda, func(context.Context) error { return errors.New("no network") }},
			{release, func(context.Context) error { there = true; return nil }},
		},
		advice: "Get it by hand.",
	}
	in.Via = []string{apt, conda}
	_, err := in.provide(t.Context(), n)
	for _, want := range []string{"could not get Thing", "apt: no-such-tool", "conda: no network", "Get it by hand."} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
	in.Via = []string{npm}
	if _, err := in.provide(t.Context(), n); err == nil || !strings.Contains(err.Error(), "none of its routes: apt, conda, release") {
		t.Errorf("with no route allowed, got %v", err)
	}
	var progress strings.Builder
	in.Via, in.Progress = nil, &progress
	if piece, err := in.provide(t.Context(), n); err != nil || piece.Via != release {
		t.Errorf("got %v, %v", piece, err)
	}
	if !strings.Contains(progress.String(), "through conda: no network") {
		t.Errorf("a later route's success hid why an earlier one failed: %s", &progress)
	}
}

func TestFailedProgramSaysWhy(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'critical libmamba no such package' >&2; seq 30; echo; exit 1": "no such package",
		"kill -KILL $$": "signal: killed\nit printed nothing",
	} {
		onPath(t, map[string]string{micromamba: script})
		in := started(t)
		if err := in.condaCreate(t.Context(), filepath.Join(in.Cache, "env"), "thing"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}

func TestSetupsAtOnceInstallOnce(t *testing.T) {
	cache := t.TempDir()
	target := filepath.Join(cache, "thing")
	var installs atomic.Int32
	var looked, done sync.WaitGroup
	looked.Add(3)
	for range 3 {
		done.Go(func() {
			in := &installer{Options: Options{Cache: cache, Progress: io.Discard}}
			defer in.close()
			allLook := sync.OnceFunc(func() { looked.Done(); looked.Wait() })
			_, err := in.provide(t.Context(), need{
				find:   func() (string, error) { _, err := os.Stat(target); allLook(); return target, err },
				routes: []route{{npm, func(context.Context) error { installs.Add(1); return os.Mkdir(target, 0o755) }}},
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	done.Wait()
	if _, err := os.Stat(filepath.Join(cache, "setup.tmp")); installs.Load() != 1 || err == nil {
		t.Errorf("%d installs; scratch folder: %v", installs.Load(), err)
	}
}

func TestAlteredPackageIsRefused(t *testing.T) {
	in := started(t)
	onPath(t, map[string]string{"npm": "echo altered > " + runtimePackage + "-" + runtimeVersion + ".tgz"})
	if err := in.runtimeFromNPM(t.Context(), "any", filepath.Join(in.Cache, "library")); !errors.Is(err, download.ErrChecksum) {
		t.Error(err)
	}
}

func TestLibraryAppearsOnlyIfItLoads(t *testing.T) {
	dir := t.TempDir()
	archive, library := filepath.Join(t.TempDir(), "release.tgz"), filepath.Join(dir, "library")
	if err := os.WriteFile(archive, tarball(t, "./lib/a.so", "code"), 0o600); err != nil {
		t.Fatal(err)
	}
	wrongMember := extract(archive, "lib/b.so", library, nil)
	unloadable := extract(archive, "lib/a.so", library, func(string) error { return errors.New("does not load") })
	if left, _ := os.ReadDir(dir); wrongMember == nil || unloadable == nil || len(left) > 0 {
		t.Errorf("got %v and %v, leaving %v", wrongMember, unloadable, left)
	}
	err := extract(archive, "lib/a.so", library, nil)
	if got, _ := os.ReadFile(library); err != nil || string(got) != "code" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPostgresThatDoesNotRunIsRemoved(t *testing.T) {
	in := started(t)
	// It claims a version above any installed one, so that it is the one tried.
	err := in.installPostgres(t.Context(), conda, func(_ context.Context, prefix string) error {
		return errors.Join(os.Mkdir(filepath.Join(prefix, "bin"), 0o755),
			os.WriteFile(filepath.Join(prefix, "bin", "postgres"), []byte("#!/bin/sh\necho 'postgres (PostgreSQL) 99.1'"), 0o755),
			os.WriteFile(filepath.Join(prefix, "bin", "initdb"), []byte("#!/bin/sh\necho lacks a library; exit 1"), 0o755))
	})
	left, _ := os.ReadDir(filepath.Join(in.Cache, "postgres"))
	if err == nil || !strings.Contains(err.Error(), "lacks a library") || len(left) > 0 {
		t.Errorf("got %v, leaving %v", err, left)
	}
}

func TestAptUnpacksTheServerAndOnlyTheLibrariesThatAreLacking(t *testing.T) {
	in := started(t)
	onPath(t, map[string]string{
		"apt-cache": `printf 'postgresql\n  Depends: postgresql-16\n'`,
		"apt-get": `case "$*" in
			*" update") exit 100;;
			*--simulate*) printf 'Inst %s\n' 'libpq5 (16)' 'libssl3 [3.0] (3.1)' 'libllvm17 (17)' 'libjson-perl (4)' 'locales (2)';;
			*" download "*) all="$*"; for name in ${all##* download }; do touch $name.deb; done;;
			*) exit 1;;
			esac`,
		"dpkg-deb": `bin="$3/usr/lib/postgresql/16/bin"; mkdir -p "$bin" "$3/usr/lib/any-linux-gnu"
			printf 'echo "$1 $LD_LIBRARY_PATH"; ' > "$bin/next"; [ -e "$bin/initdb" ] || mv "$bin/next" "$bin/initdb"
			echo "echo $2" >> "$bin/initdb"; chmod +x "$bin/initdb"`,
	})
	prefix := filepath.Join(in.Cache, apt)
	if err := in.postgresFromApt(t.Context(), prefix); err != nil {
		t.Fatal(err)
	}
	got, err := in.run(t.Context(), "/", filepath.Join(prefix, "bin", "initdb"), "two words")
	if want := "two words " + prefix + "/root/usr/lib/any-linux-gnu\nlibpq5.deb\npostgresql-16.deb\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestSourceIsBuiltAsATopLevelMake(t *testing.T) {
	in := started(t)
	t.Setenv("MAKELEVEL", "2")
	archive := tarball(t, "postgresql/configure", `#!/bin/sh
		printf 'install:\n\techo $(MAKELEVEL) > "%s/built"\n' "${1#--prefix=}" > Makefile`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) }))
	defer server.Close()
	source := download.File{URL: server.URL + "/source.tar.gz", SHA256: fmt.Sprintf("%x", sha256.Sum256(archive))}
	err := in.postgresFromSource(t.Context(), source, in.Cache)
	if built, _ := os.ReadFile(filepath.Join(in.Cache, "built")); err != nil || string(built) != "0\n" {
		t.Errorf("got %q, %v", built, err)
	}
}

package postgres

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

const oldestMajor = 14

// ErrNotInstalled means that no usable Postgres was found.
var ErrNotInstalled = errors.New("no Postgres server is installed: run `labelwire setup`, or name a running one with --postgres")

// Binaries is an installed Postgres.
type Binaries struct {
	Dir   string
	Major int
}

// InstallDir returns the prefix under which setup installs Postgres, with the programs in its bin folder.
// Root's is outside the cache folder, because the server runs as another user, who cannot enter root's home.
func InstallDir(cache string) string {
	if os.Geteuid() == 0 && blockedFolder(cache) != "" {
		return "/var/cache/labelwire/postgres"
	}
	return filepath.Join(cache, "postgres")
}

// Find returns the newest installed Postgres, or the one of the given major version if that is not zero.
func Find(cache string, major int) (Binaries, error) {
	var best Binaries
	for _, dir := range candidateDirs(cache) {
		found := majorOf(dir)
		if found >= oldestMajor && found > best.Major && (major == 0 || found == major) {
			best = Binaries{Dir: dir, Major: found}
		}
	}
	switch {
	case best.Dir != "":
		return best, nil
	case major != 0:
		return best, fmt.Errorf("the data was written by Postgres %d, which is not installed: install it, or name its bin folder in LABELWIRE_POSTGRES_BIN", major)
	default:
		return best, ErrNotInstalled
	}
}

func candidateDirs(cache string) []string {
	if dir := os.Getenv("LABELWIRE_POSTGRES_BIN"); dir != "" {
		return []string{dir}
	}
	dirs := []string{filepath.Join(InstallDir(cache), "bin")}
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin"} {
		found, _ := filepath.Glob(pattern)
		dirs = append(dirs, found...)
	}
	if path, err := exec.LookPath("postgres"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	return dirs
}

var versionPattern = regexp.MustCompile(`\) (\d+)`)

// majorOf returns the major version of the server in dir, or zero if there is none that runs.
func majorOf(dir string) int {
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return 0
	}
	out, _ := exec.Command(filepath.Join(dir, "postgres"), "--version").Output()
	match := versionPattern.FindSubmatch(out)
	if match == nil {
		return 0
	}
	major, _ := strconv.Atoi(string(match[1]))
	return major
}

// blockedFolder returns the first folder on the way to path that other users cannot enter, or "".
func blockedFolder(path string) string {
	blocked := ""
	for dir, _ := filepath.Abs(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.Mode().Perm()&0o001 == 0 {
			blocked = dir
		}
	}
	return blocked
}

package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	serverPackage = regexp.MustCompile(`Depends: postgresql-(\d+)\n`)
	// The lines of a simulated install that name a library which the system lacks. An upgrade has [old version] here.
	absentLibrary = regexp.MustCompile(`(?m)^Inst ((?:lib|zlib)\S+) \(`)
	// These serve the JIT compiler, which is switched off, and Debian's cluster scripts.
	unneeded = regexp.MustCompile(`^lib(llvm|z3|edit|perl|gdbm|c-l10n|c6|c-bin)|-perl$`)
)

// postgresFromApt unpacks the distribution's packages instead of installing them. That needs no root,
// and starts no system service.
func (in *installer) postgresFromApt(ctx context.Context, prefix string) error {
	if err := requirePrograms("apt-get", "apt-cache", "dpkg-deb"); err != nil {
		return err
	}
	in.say("getting Postgres with apt")
	dir := filepath.Join(in.scratch, apt)
	major, err := in.aptDownload(ctx, dir)
	if err != nil {
		return err
	}
	packages, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, file := range packages {
		if filepath.Ext(file.Name()) != ".deb" {
			continue
		}
		if _, err := in.run(ctx, dir, "dpkg-deb", "--extract", file.Name(), filepath.Join(prefix, "root")); err != nil {
			return err
		}
	}
	return writeLaunchers(prefix, major)
}

// aptDownload saves the server's package in dir, with the libraries that it needs and the system lacks.
func (in *installer) aptDownload(ctx context.Context, dir string) (major string, err error) {
	// Package lists of our own: the system's are often absent or stale, and only root may renew them.
	lists := filepath.Join(dir, "lists")
	if err := emptyDir(filepath.Join(lists, "partial")); err != nil {
		return "", err
	}
	call := func(program string, args ...string) (string, error) {
		own := []string{"-q", "-o", "Dir::State::Lists=" + lists, "-o", "Dir::Cache=" + dir, "-o", "Dir::Cache::pkgcache=pkgcache.bin"}
		return in.run(ctx, dir, program, append(own, args...)...)
	}
	// One broken source fails the update, though the rest may serve.
	_, updateErr := call("apt-get", "update")
	depends, err := call("apt-cache", "depends", "postgresql")
	match := serverPackage.FindStringSubmatch(depends)
	if match == nil {
		return "", errors.Join(errors.New("apt offers no postgresql package"), updateErr, err)
	}
	wanted := []string{"postgresql-" + match[1]}
	plan, err := call("apt-get", "install", "--simulate", "--no-install-recommends", wanted[0])
	if err != nil {
		return "", err
	}
	for _, line := range absentLibrary.FindAllStringSubmatch(plan, -1) {
		if !unneeded.MatchString(line[1]) {
			wanted = append(wanted, line[1])
		}
	}
	_, err = call("apt-get", append([]string{"download"}, wanted...)...)
	return match[1], err
}

// writeLaunchers fills prefix/bin with scripts that run the unpacked programs on the unpacked libraries.
func writeLaunchers(prefix, major string) error {
	root := filepath.Join(prefix, "root")
	var libraries []string
	for _, parent := range []string{"usr/lib", "lib"} {
		entries, _ := os.ReadDir(filepath.Join(root, parent))
		for _, entry := range entries {
			if strings.Contains(entry.Name(), "-linux-") {
				libraries = append(libraries, filepath.Join(root, parent, entry.Name()))
			}
		}
	}
	if err := emptyDir(filepath.Join(prefix, "bin")); err != nil {
		return err
	}
	for _, program := range []string{"postgres", "initdb"} {
		script := fmt.Sprintf("#!/bin/sh\nexport LD_LIBRARY_PATH=%s\nexec %s \"$@\"\n",
			shellQuote(strings.Join(libraries, ":")), shellQuote(filepath.Join(root, "usr/lib/postgresql", major, "bin", program)))
		if err := os.WriteFile(filepath.Join(prefix, "bin", program), []byte(script), 0o755); err != nil {
			return err
		}
	}
	return nil
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Package compat compares what labelwire offers now with the records of its releases.
package compat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/platform/testenv"
)

// Check fails a test for each break that it finds against each release's copy of a file.
// Under `make record-release` it then stores now as the new release's copy.
func Check(tb testing.TB, file, now string, breaks func(released string) []string) {
	tb.Helper()
	dir := filepath.Join(testenv.Root(tb), "tools", "compat", "testdata")
	next := os.Getenv("LABELWIRE_TEST_RECORD")
	releases, err := os.ReadDir(dir)
	if err != nil || len(releases) == 0 {
		tb.Fatalf("there is no release to compare with: %v", err)
	}
	for _, release := range releases {
		if release.Name() == next {
			continue
		}
		released, err := os.ReadFile(filepath.Join(dir, release.Name(), file))
		if err != nil {
			tb.Fatal(err)
		}
		for _, fault := range breaks(string(released)) {
			tb.Errorf("release %s: %s", release.Name(), fault)
		}
	}
	if next != "" && !tb.Failed() {
		if err := Store(filepath.Join(dir, next, file), []byte(now)); err != nil {
			tb.Fatal(err)
		}
	}
}

// Store writes a release's record, and refuses to replace one.
func Store(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	if _, err := file.Write(content); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

// Lines makes a record of facts that a caller may rely on, one on each line.
func Lines(facts []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(facts))), "\n") + "\n"
}

// Lost returns the facts of a release that no longer hold.
func Lost(released, now string) (lost []string) {
	holds := slices.Collect(strings.Lines(now))
	for fact := range strings.Lines(released) {
		if !slices.Contains(holds, fact) {
			lost = append(lost, "gone or changed: "+strings.TrimSpace(fact))
		}
	}
	return lost
}

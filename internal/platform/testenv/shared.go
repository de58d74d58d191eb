// Package testenv gives tests the real things that they run against.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Root returns the top folder of the checkout.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	Must(tb, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatal("no go.mod above the working directory")
	return ""
}

// Shared returns the path of real data, which is kept in ../shared/data because it is not ours to publish.
// Without that folder the test is skipped, unless LABELWIRE_TEST_STRICT is set.
func Shared(tb testing.TB, path string) string {
	tb.Helper()
	data := filepath.Join(Root(tb), "..", "shared", "data")
	if _, err := os.Stat(data); err != nil {
		Missing(tb, "the real labels are not in "+data)
	}
	return filepath.Join(data, path)
}

// LabelFile returns the real label whose file name matches a pattern such as "e9481622*_v30".
func LabelFile(tb testing.TB, pattern string) string {
	tb.Helper()
	found, err := filepath.Glob(filepath.Join(Shared(tb, "spl/labels"), pattern+".xml"))
	if err != nil || len(found) != 1 {
		tb.Fatalf("%s matches %d labels (%v)", pattern, len(found), err)
	}
	return found[0]
}

// Must ends the test if a step of its setup has failed.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Missing skips a test that lacks something, or fails it where LABELWIRE_TEST_STRICT is set, as in CI.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("LABELWIRE_TEST_STRICT") != "" {
		tb.Fatal(what)
	}
	tb.Skip(what)
}

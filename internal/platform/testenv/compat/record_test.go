package compat

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestARecordIsNeverReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "v1", "commands.txt")
	if err := Store(path, []byte("first")); err != nil {
		t.Fatal(err)
	}
	err := Store(path, []byte("second"))
	if kept, _ := os.ReadFile(path); !errors.Is(err, fs.ErrExist) || string(kept) != "first" {
		t.Errorf("got %v, and the record holds %q", err, kept)
	}
}

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func generated(t *testing.T) map[string][]byte {
	t.Helper()
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestFilesMatchTheGoTypes(t *testing.T) {
	for name, want := range generated(t) {
		if !bytes.Equal(read(t, "../..", name), want) {
			t.Errorf("schemas/%s is out of date: run go generate ./schemas", name)
		}
	}
}

// Each folder in testdata holds the files of one release, and is never edited afterwards.
func TestNothingBreaksAProgramWrittenForARelease(t *testing.T) {
	files := generated(t)
	now := decode(t, files[asyncAPIFile])
	releases, _ := filepath.Glob("testdata/*")
	if len(releases) == 0 {
		t.Fatal("no release to compare with")
	}
	for _, release := range releases {
		then := decode(t, read(t, release, asyncAPIFile))
		for name := range child(then, "channels") {
			old, next := child(child(then, "channels"), name), child(child(now, "channels"), name)
			incoming := child(then, "operations")["receive."+name] != nil
			if next == nil || old["address"] != next["address"] {
				t.Errorf("%s: the topic %s is gone", release, name)
				continue
			}
			old, next = child(child(old, "messages"), "event"), child(child(next, "messages"), "event")
			headers := func(api, message object) object {
				return child(child(child(api, "components"), "schemas"), filepath.Base(child(message, "headers")["$ref"].(string)))
			}
			breaks := schemaBreaks(headers(then, old), headers(now, next), incoming)
			if file, ok := child(old, "payload")["$ref"].(string); ok {
				nextFile := filepath.Clean(child(next, "payload")["$ref"].(string))
				breaks = append(breaks, schemaBreaks(decode(t, read(t, release, file)), decode(t, files[nextFile]), incoming)...)
			}
			for _, fault := range breaks {
				t.Errorf("%s, %s: %s", release, name, fault)
			}
		}
	}
}

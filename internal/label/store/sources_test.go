package store_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestAVersionIsStoredOnceAndACopyIsToldFromAConflict(t *testing.T) {
	xml := func(text string) []byte {
		return samples.Build("", 1, "Quorvanib", samples.Section{Code: samples.Dosage, Title: "DOSAGE", XML: "<paragraph>" + text + "</paragraph>"})
	}
	original := xml("Give 5 µg daily.")
	for name, firstFile := range map[string][]byte{
		"a first file that can be read again":     append([]byte("\ufeff"), original...),
		"a first file whose encoding was guessed": bytes.ReplaceAll(original, []byte("µ"), []byte("\xb5")),
	} {
		pool := pgtest.Pool(t)
		add := func(file, readAs []byte) string {
			label, err := spl.Parse(readAs)
			testenv.Must(t, err)
			label.SourceSHA256 = fmt.Sprintf("%x", sha256.Sum256(file))
			_, err = store.PutSource(t.Context(), pool, label.SourceSHA256, "label.xml", "", file)
			testenv.Must(t, err)
			labels := store.New(pool, nil) // with nothing cached
			text, err := labels.Prepare(label)
			testenv.Must(t, err)
			outcome, err := labels.Add(t.Context(), pool, text)
			testenv.Must(t, err)
			return outcome.State
		}
		edited := xml("Give 50 µg daily.")
		got := []string{add(firstFile, original), add(original, original), add(edited, edited)}
		if want := []string{store.Stored, store.Duplicate, store.Conflict}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

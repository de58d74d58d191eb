package uptake_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/change/uptake"
	"github.com/labelwire/labelwire/internal/label/ingest"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestUptakeOfIbuprofenInTheRelease(t *testing.T) {
	if testing.Short() {
		t.Skip("loads 2,700 labels")
	}
	paths := []string{testenv.Shared(t, "spl/labels"), testenv.Shared(t, "spl/release.zip")}
	s := apptest.StartOnly(t, ingest.Answerable)
	s.IngestPaths(paths...)
	var u uptake.Uptake
	if err := s.API.Get(t.Context(), "/changes/9ce036ef_v7_v9/uptake", nil, &u); err != nil {
		t.Fatal(err)
	}
	const repackager = "1a02fa34-b5ae-7183-e063-6294a90a3ae4"
	for words, has := range map[string]bool{"at about 20 weeks": true, "bullous fixed drug eruption": false} {
		found := 0
		for _, e := range u.Edits {
			if !strings.Contains(e.New, words) {
				continue
			}
			found++
			// It is the only other label that is younger than either warning.
			if has && !slices.Equal(e.Has, []string{repackager}) || !has && (len(e.Has) > 0 || !slices.Contains(e.Lacks, repackager)) {
				t.Errorf("edit %d, on %q: %v have it", e.Number, words, e.Has)
			}
			if len(e.Lacks) < 100 || len(e.Has)+len(e.Lacks)+len(e.NotJudged) != len(u.Labels) {
				t.Errorf("edit %d: %d have it, %d lack it and %d are not judged, of %d", e.Number, len(e.Has), len(e.Lacks), len(e.NotJudged), len(u.Labels))
			}
		}
		if found == 0 {
			t.Errorf("no edit has %q", words)
		}
	}
	if !slices.ContainsFunc(u.Labels, func(l uptake.PeerLabel) bool { return l.NotJudged == uptake.Stub && l.Date != "" }) {
		t.Error("no stub is listed")
	}
}

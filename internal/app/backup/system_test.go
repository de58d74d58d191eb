package backup_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/qdrant/go-client/qdrant"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/ask/quote"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/label/spl"
	labelstore "github.com/labelwire/labelwire/internal/label/store"
	"github.com/labelwire/labelwire/internal/platform/audit"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/compat"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/index/qdranttest"
	"github.com/labelwire/labelwire/schemas"
)

var update = flag.String("update", "", "store a backup under this name in testdata")

const renalDose = "What is the dose of Veltrazor in severe renal impairment?"

// held is what a system held when it was backed up, with version 2 of Veltrazor stored and not yet compared or rechecked.
type held struct {
	Head string `json:"head"`
	// Version 2 outdates the first answer, and leaves the second alone.
	Outdated  schemas.Answer `json:"outdated"`
	Untouched schemas.Answer `json:"untouched"`
}

func submit(t *testing.T, s *apptest.System, document []byte) {
	t.Helper()
	reply, err := s.API.Do(t.Context(), http.MethodPost, "/documents", url.Values{"name": {"sample.xml"}}, "application/xml", bytes.NewReader(document))
	must(t, err)
	reply.Close()
}

func verifyTrail(t *testing.T, s *apptest.System, head string) string {
	t.Helper()
	var check audit.TrailCheck
	must(t, s.API.Get(t.Context(), "/audit/verify", url.Values{"head": {head}}, &check))
	if !check.OK || check.Records == 0 {
		t.Fatalf("the trail: %+v", check)
	}
	return check.Head
}

// verifyQuotes does what `labelwire verify` does, with the source file that the backup holds.
func verifyQuotes(t *testing.T, s *apptest.System, answer schemas.Answer) {
	t.Helper()
	source, err := labelstore.Source(t.Context(), s.Pool, answer.Metadata.SourceSHA256)
	must(t, err)
	label, err := spl.ParseBy(source, answer.Method.Renderer)
	must(t, err)
	if v := quote.VerifyAnswer(answer, []*spl.Label{label}); !v.Verified || v.Quotes == 0 {
		t.Errorf("the answer to %q does not match its source: %+v", answer.Question, v)
	}
}

func backUpInMidWork(t *testing.T) ([]byte, held) {
	t.Helper()
	database := pgtest.URL(t)
	s := apptest.Start(t, "--postgres", database)
	submit(t, s, samples.Veltrazor(1))
	submit(t, s, samples.OTC())
	s.Settle()
	was := held{
		Outdated:  s.Ask(schemas.Request{Question: renalDose}),
		Untouched: s.Ask(schemas.Request{Question: "What is Sniffex used for?"}),
	}
	if was.Outdated.Status != schemas.StatusValidated || was.Untouched.Status != schemas.StatusValidated {
		t.Fatalf("the questions were not answered: %+v", was)
	}
	s.Settle()
	was.Head = verifyTrail(t, s, "")
	s.Close()

	s = apptest.StartOnly(t, []string{"parse", "chunk"}, "--postgres", database)
	submit(t, s, samples.Veltrazor(2))
	testenv.Eventually(t, "only the broker and the tasks know of version 2", func() bool {
		return value[bool](t, s.Pool, `SELECT EXISTS (SELECT FROM tasks WHERE stage = 'recheck') AND NOT EXISTS (SELECT FROM outbox)`)
	})
	return take(t, s.Pool), was
}

// goesOn restores a backup beside a broker that has never seen its events.
func goesOn(t *testing.T, file []byte, was held) {
	t.Helper()
	pool, database := blank(t)
	summary, err := restore(t, pool, file)
	if err != nil || len(summary.LeftOut) > 0 {
		t.Fatalf("%v; tables left out: %v", err, summary.LeftOut)
	}
	s := apptest.Start(t, "--postgres", database)
	s.Settle()

	untouched, outdated := s.Answer(was.Untouched.ID), s.Answer(was.Outdated.ID)
	if diff := cmp.Diff(was.Untouched, untouched); diff != "" {
		t.Error(diff)
	}
	if outdated.State != schemas.StateSuperseded || !cmp.Equal(was.Outdated.Quotes, outdated.Quotes) {
		t.Errorf("the answer that version 2 outdates is %s, and quotes %+v", outdated.State, outdated.Quotes)
	}
	verifyQuotes(t, s, untouched)
	verifyQuotes(t, s, outdated)
	if n := value[int](t, s.Pool, `SELECT count(*) FROM feed WHERE type = 'labelwire.label.changed'`); n != 1 {
		t.Errorf("the change was announced %d times", n)
	}
	for version, want := range map[int]int{0: 2, 1: 1} {
		if a := s.Ask(schemas.Request{Question: renalDose, Version: version}); len(a.Quotes) == 0 || a.Quotes[0].Metadata.Version != want {
			t.Errorf("want a quote of version %d, got %+v", want, a)
		}
	}
	s.Settle()
	verifyTrail(t, s, was.Head)
}

func TestARestoredSystemFinishesItsWork(t *testing.T) {
	file, was := backUpInMidWork(t)
	goesOn(t, file, was)
	if *update != "" && !t.Failed() {
		facts, err := json.MarshalIndent(was, "", "  ")
		must(t, err)
		name := filepath.Join("testdata", *update)
		must(t, compat.Store(name+".backup", file))
		must(t, compat.Store(name+".json", append(facts, '\n')))
	}
}

// Once a stored backup is in a release, it is never written again or removed.
func TestStoredBackupsStillOpen(t *testing.T) {
	stored, err := filepath.Glob("testdata/*.backup")
	if err != nil || len(stored) == 0 {
		t.Fatalf("there is no stored backup: %v", err)
	}
	for _, path := range stored {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := os.ReadFile(path)
			must(t, err)
			facts, err := os.ReadFile(strings.TrimSuffix(path, ".backup") + ".json")
			must(t, err)
			var was held
			must(t, json.Unmarshal(facts, &was))
			goesOn(t, file, was)
		})
	}
}

func TestQdrantGoesBackWithTheDatabase(t *testing.T) {
	config, behind := qdranttest.Open(t)
	withQdrant := []string{"--qdrant", config.URL, "--qdrant-key", config.Key, "--qdrant-alias", config.Alias}
	indexed := func(s *apptest.System) {
		testenv.Eventually(t, "the index is complete", func() bool {
			return value[bool](t, s.Pool, `SELECT coalesce(bool_and(complete), false) AND NOT EXISTS (SELECT FROM tasks) FROM index_targets`)
		})
	}
	points := func(version int64) uint64 {
		n, err := behind.Count(t.Context(), &qdrant.CountPoints{
			CollectionName: config.Alias, Exact: new(true), Filter: &qdrant.Filter{Must: []*qdrant.Condition{qdrant.NewMatchInt("version", version)}},
		})
		must(t, err)
		return n
	}
	s := apptest.Start(t, withQdrant...)
	s.Ingest(samples.Veltrazor(1))
	indexed(s)
	file, want := take(t, s.Pool), points(1)
	s.Ingest(samples.Veltrazor(2))
	s.Settle()
	s.Close()
	if want == 0 || points(2) < want {
		t.Fatalf("a count alone would tell version 1's %d points from version 2's %d", want, points(2))
	}

	pool, database := blank(t)
	_, err := restore(t, pool, file)
	must(t, err)
	indexed(apptest.Start(t, append(withQdrant, "--postgres", database)...))
	if points(1) != want || points(2) != 0 {
		t.Errorf("Qdrant has %d of version 1's %d points, and %d of version 2", points(1), want, points(2))
	}
}

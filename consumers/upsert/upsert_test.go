package upsert_test

import (
	"testing"

	"github.com/qdrant/go-client/qdrant"

	"github.com/labelwire/labelwire/internal/app/apptest"
	"github.com/labelwire/labelwire/internal/app/status"
	"github.com/labelwire/labelwire/internal/label/samples"
	"github.com/labelwire/labelwire/internal/platform/testenv"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/index/qdranttest"
	"github.com/labelwire/labelwire/internal/semantic/reindex"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func dosed(name string, version int, dose string) []byte {
	return samples.Build(samples.SetID(name), version, name,
		samples.Section{Code: samples.Dosage, Title: "Dosage", Text: "The recommended dose is " + dose + " once daily."},
		samples.Section{Code: "34070-3", Title: "Contraindications", Text: "Do not use in patients with a history of angioedema."})
}

func count(t *testing.T, s *apptest.System, sql string, args ...any) (n int) {
	t.Helper()
	must(t, s.Pool.QueryRow(t.Context(), sql, args...).Scan(&n))
	return n
}

// indexed waits until the pass is complete and all the labels are indexed.
func indexed(t *testing.T, s *apptest.System, labels int) (state reindex.State) {
	t.Helper()
	testenv.Eventually(t, "the labels are indexed", func() bool {
		must(t, s.API.Get(t.Context(), "/index", nil, &state))
		return state.Complete && state.Indexed == labels
	})
	return state
}

func TestRepeatedTextIsEmbeddedOnceAndAnotherModelCatchesUp(t *testing.T) {
	db := pgtest.URL(t)
	s := apptest.Start(t, "--postgres", db)
	s.Ingest(dosed("Alphex", 3, "10 mg"), dosed("Betrix", 1, "10 mg"))
	s.Ingest(dosed("Alphex", 2, "5 mg"))
	s.Settle()
	first := indexed(t, s, 2)
	if n := count(t, s, `SELECT count(*) FROM vectors`); n != 3 {
		t.Errorf("%d vectors for 3 distinct passages", n)
	}
	if v := count(t, s, `SELECT version FROM indexed_sets WHERE set_id = $1`, samples.SetID("Alphex")); v != 3 {
		t.Errorf("the late version took the mark: v%d", v)
	}
	var report status.Report
	must(t, s.API.Get(t.Context(), "/status", nil, &report))
	if report.Embedder != first.Embedder || report.Reranker == "" || report.Index != first {
		t.Errorf("status is %+v", report)
	}
	s.Close()

	s = apptest.Start(t, "--postgres", db, "--precision", "fp32")
	second := indexed(t, s, 2)
	if n := count(t, s, `SELECT count(*) FROM vectors WHERE model = $1`, second.Embedder); n != 2 || second.Embedder == first.Embedder {
		t.Errorf("%s has %d vectors for 2 current passages", second.Embedder, n)
	}
}

func TestQdrantFollowsPostgres(t *testing.T) {
	config, client := qdranttest.Open(t)
	flags := []string{"--postgres", pgtest.URL(t), "--qdrant", config.URL, "--qdrant-key", config.Key, "--qdrant-alias", config.Alias}
	expectPoints := func(want uint64, conditions ...*qdrant.Condition) {
		t.Helper()
		testenv.Eventually(t, "the alias has the points", func() bool {
			got, _ := client.Count(t.Context(), &qdrant.CountPoints{CollectionName: config.Alias, Exact: new(true), Filter: &qdrant.Filter{Must: conditions}})
			return got == want
		})
	}

	// More labels than the keeper sends at a time are loaded before Qdrant is configured.
	const labels = 70
	s := apptest.Start(t, flags[:2]...)
	var documents [][]byte
	for i := range labels - 1 {
		documents = append(documents, dosed("Drug"+string(rune('a'+i/26))+string(rune('a'+i%26)), 1, "10 mg"))
	}
	s.Ingest(append(documents, dosed("Alphex", 1, "10 mg"))...)
	s.Settle()
	s.Close()
	s = apptest.Start(t, flags...)
	first := indexed(t, s, labels)
	expectPoints(2 * labels)

	t.Log("a new version replaces the old one")
	s.Ingest(dosed("Alphex", 4, "20 mg"))
	s.Settle()
	expectPoints(2, qdrant.NewMatchInt("version", 4))
	expectPoints(2 * labels)

	t.Log("reindex writes every point again")
	pass := count(t, s, `SELECT max(pass) FROM index_targets`)
	must(t, s.API.Post(t.Context(), "/reindex", nil, new(reindex.State)))
	indexed(t, s, labels)
	expectPoints(2*labels, qdrant.NewRange("pass", &qdrant.Range{Gt: new(float64(pass))}))

	t.Log("a lost collection comes back, and an RxCUI that was found later is added")
	_, err := s.Pool.Exec(t.Context(), `
		INSERT INTO rxnav_lookups (key, rxcui, version, next_due) SELECT 'drug:' || drug, '9001', 0, 'infinity' FROM catalog_entries WHERE set_id = $1`,
		samples.SetID("Alphex"))
	must(t, err)
	s.Close()
	must(t, client.DeleteCollection(t.Context(), first.Collection))
	s = apptest.Start(t, flags...)
	expectPoints(2 * labels)
	expectPoints(2, qdrant.NewMatch("rxcui", "9001"))
	s.Close()

	t.Log("another model takes the alias once it is complete")
	s = apptest.Start(t, append(flags, "--precision", "fp32")...)
	second := indexed(t, s, labels)
	if aliases, err := client.ListCollectionAliases(t.Context(), second.Collection); err != nil || len(aliases) != 1 || second.Collection == first.Collection {
		t.Errorf("%s has the aliases %v (%v)", second.Collection, aliases, err)
	}
	expectPoints(2 * labels)
}

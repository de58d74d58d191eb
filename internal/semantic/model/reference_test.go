package model_test

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/labelwire/labelwire/internal/semantic/model"
	"github.com/labelwire/labelwire/internal/semantic/model/modeltest"
)

// reference is what sentence-transformers gave, as recorded by tools/reference/record.py.
type reference struct {
	Texts, Odd []string
	Pairs      [][2]string
	Embedders  map[string]struct {
		Vectors [][]float32
		Tokens  [][]int32
	}
	Rerankers map[string][]float32
}

const (
	miniEmbedder = "sentence-transformers/all-MiniLM-L6-v2"
	miniReranker = "cross-encoder/ms-marco-MiniLM-L6-v2"
)

func readReference(tb testing.TB) (ref reference) {
	tb.Helper()
	data, err := os.ReadFile("testdata/reference.json")
	must(tb, err)
	must(tb, json.Unmarshal(data, &ref))
	return ref
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func open(tb testing.TB, config model.Config) *model.Set {
	tb.Helper()
	set, err := model.Open(config)
	must(tb, err)
	tb.Cleanup(set.Close)
	return set
}

// userCache returns the cache that holds the runtime and the default models.
func userCache(tb testing.TB) string {
	tb.Helper()
	modeltest.Open(tb)
	cache, err := model.DefaultCache()
	must(tb, err)
	return cache
}

// tinyConfig names the tiny checkpoints, in an empty cache.
func tinyConfig(tb testing.TB) model.Config {
	return model.Config{Cache: tb.TempDir(), Runtime: model.RuntimePath(userCache(tb)), Embedder: "tiny/plain", Reranker: "tiny/pickled"}
}

// withModel returns a set that holds the named model: a default one, or one of the tiny checkpoints.
func withModel(t *testing.T, name string) *model.Set {
	if !strings.HasPrefix(name, "tiny/") {
		return open(t, model.Config{Cache: userCache(t), Untrained: true})
	}
	config := tinyConfig(t)
	if name != config.Reranker {
		config.Embedder = name
	}
	set := open(t, config)
	must(t, set.Fetch(t.Context(), model.Source{Folder: "testdata"}))
	return set
}

func scorePairs(t *testing.T, set *model.Set, pairs [][2]string) (scores []float32) {
	for _, pair := range pairs {
		score, err := set.Reranker.Score(t.Context(), pair[0], pair[1:])
		must(t, err)
		scores = append(scores, score...)
	}
	return scores
}

func TestEmbeddersMatchTheReference(t *testing.T) {
	ref := readReference(t)
	for _, name := range slices.Sorted(maps.Keys(ref.Embedders)) {
		t.Run(name, func(t *testing.T) {
			set, want := withModel(t, name), ref.Embedders[name]
			tokenizer, err := set.Window()
			must(t, err)
			for i, text := range slices.Concat(ref.Texts, ref.Odd) {
				if got := tokenizer.Append(nil, text); !slices.Equal(got, want.Tokens[i]) || tokenizer.Count(text) != len(got) {
					t.Errorf("tokens of %q:\n got %v\nwant %v", text, got, want.Tokens[i])
				}
			}
			got, err := set.Embedder.Embed(t.Context(), ref.Texts)
			must(t, err)
			if diff := cmp.Diff(want.Vectors, got, cmpopts.EquateApprox(0, 1e-5)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRerankersMatchTheReference(t *testing.T) {
	ref := readReference(t)
	for name, want := range ref.Rerankers {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, scorePairs(t, withModel(t, name), ref.Pairs), cmpopts.EquateApprox(0, 1e-4)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestInt8IsCloseAndHasItsOwnIDs(t *testing.T) {
	ref, full := readReference(t), withModel(t, miniReranker)
	set := open(t, model.Config{Cache: userCache(t), Precision: model.Int8, Untrained: true})
	if set.Embedder.ID() == full.Embedder.ID() || set.Reranker.ID() == full.Reranker.ID() {
		t.Errorf("int8 shares an id with fp32: %s, %s", set.Embedder.ID(), set.Reranker.ID())
	}
	vectors, err := set.Embedder.Embed(t.Context(), ref.Texts)
	must(t, err)
	for i, want := range ref.Embedders[miniEmbedder].Vectors {
		var cosine float32
		for j := range want {
			cosine += want[j] * vectors[i][j]
		}
		if cosine < 0.98 {
			t.Errorf("text %d: the cosine with the reference is %f", i, cosine)
		}
	}
	for i, score := range scorePairs(t, set, ref.Pairs) {
		if want := ref.Rerankers[miniReranker][i]; math.Abs(float64(score-want)) > 0.5 {
			t.Errorf("pair %d: score %f, want about %f", i, score, want)
		}
	}
}

func TestResultsDoNotDependOnTheBatchOrTheThreads(t *testing.T) {
	texts := readReference(t).Texts[:5]
	for _, precision := range []string{model.FP32, model.Int8} {
		together := open(t, model.Config{Cache: userCache(t), Precision: precision, Threads: 4})
		alone := open(t, model.Config{Cache: userCache(t), Precision: precision, Threads: 1})
		vectors, err := together.Embedder.Embed(t.Context(), texts)
		must(t, err)
		scores, err := together.Reranker.Score(t.Context(), "the dose", texts)
		must(t, err)
		for i := range texts {
			vector, err := alone.Embedder.Embed(t.Context(), texts[i:i+1])
			must(t, err)
			score, err := alone.Reranker.Score(t.Context(), "the dose", texts[i:i+1])
			must(t, err)
			if !slices.Equal(vector[0], vectors[i]) || score[0] != scores[i] {
				t.Errorf("%s: text %d differs when it is computed alone", precision, i)
			}
		}
	}
}

// Stored vectors are keyed by these ids, so a change would make every installation embed everything again.
func TestDefaultIDsAreStable(t *testing.T) {
	set := withModel(t, miniReranker)
	window, err := set.Window()
	must(t, err)
	got := []string{set.Embedder.ID(), set.Reranker.ID(), window.ID()}
	want := []string{miniEmbedder + ":0a19879eda4b:fp32", miniReranker + ":e599b7478c6c:fp32", "wordpiece-cefdae6acf38-256"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextCannotSpellASpecialToken(t *testing.T) {
	tokenizer, err := modeltest.Open(t).Window()
	must(t, err)
	ids := tokenizer.Single("a [SEP] b [CLS]")
	if inner := ids[1 : len(ids)-1]; slices.Contains(inner, ids[0]) || slices.Contains(inner, ids[len(ids)-1]) {
		t.Errorf("special tokens inside %v", ids)
	}
}

func TestKeysDifferJustWhenTheTokensDo(t *testing.T) {
	embedder := modeltest.Open(t).Embedder.(interface{ Key(string) (string, error) })
	key := func(text string) string {
		key, err := embedder.Key(text)
		must(t, err)
		return key
	}
	if key("Take 5 mg (one tablet)") != key("TAKE 5 mg\n( one tablet )") {
		t.Error("case and spacing changed the key")
	}
	if key("Take 5 mg") == key("Take 0.5 mg") {
		t.Error("two doses have one key")
	}
}

// BenchmarkModels times one core on passages of 128 tokens.
func BenchmarkModels(b *testing.B) {
	passage := []string{strings.Repeat("take one tablet with food each day. ", 16)}
	for _, precision := range []string{model.FP32, model.Int8} {
		set := open(b, model.Config{Cache: userCache(b), Precision: precision, Threads: 1})
		for name, run := range map[string]func() error{
			"embed": func() error { _, err := set.Embedder.Embed(b.Context(), passage); return err },
			"rerank": func() error {
				_, err := set.Reranker.Score(b.Context(), "What is the daily dose?", passage)
				return err
			},
		} {
			b.Run(name+"/"+precision, func(b *testing.B) {
				must(b, run())
				for b.Loop() {
					must(b, run())
				}
			})
		}
	}
}

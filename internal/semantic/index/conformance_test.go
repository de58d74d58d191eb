package index_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/label/spl"
	"github.com/labelwire/labelwire/internal/semantic/index"
	"github.com/labelwire/labelwire/internal/semantic/index/qdranttest"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
	"github.com/labelwire/labelwire/internal/text/bm25"
)

// scatter gives each text a random direction. Like a real model, it gives some different texts the same one:
// it reads only as far as a "#".
type scatter string

func (s scatter) ID() string { return string(s) }

func (s scatter) vector(text string) []float32 {
	text, _, _ = strings.Cut(text, "#")
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(string(s) + text))))
	vector := make([]float32, 24)
	for i := range vector {
		vector[i] = float32(random.NormFloat64())
	}
	length := float32(math.Sqrt(dot(vector, vector)))
	for i := range vector {
		vector[i] /= length
	}
	return vector
}

func (s scatter) Embed(_ context.Context, texts []string) (all [][]float32, _ error) {
	for _, text := range texts {
		all = append(all, s.vector(text))
	}
	return all, nil
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func numbered(format string, n int) (texts []string) {
	for i := range n {
		texts = append(texts, fmt.Sprintf(format, i))
	}
	return texts
}

func (s scatter) version(setID string, number int, texts []string) index.Version {
	v := index.Version{Pass: 1, RxCUI: "9001", Label: &spl.Label{
		SetID: setID, Version: number, DrugName: "Veltrazor", GenericName: "ZELVAPRANT", EffectiveDate: "2024-03-09",
		Sections: []spl.Section{{ID: "s", LOINCCode: "42229-5", TopLOINCCode: "34068-7"}},
	}}
	for _, text := range texts {
		v.Chunks = append(v.Chunks, chunk.Chunk{ID: chunk.ID(text), Text: text})
		v.Vectors = append(v.Vectors, s.vector(text))
	}
	return v
}

// search checks a search against brute force, and returns the name of the index that served it.
func (s scatter) search(t *testing.T, preferred index.Index, v index.Version, text string, limit int) string {
	t.Helper()
	// Callers put the chunks in an order of their own.
	chunks := slices.Clone(v.Chunks)
	slices.Reverse(chunks)
	want := []bm25.Hit{}
	for i, one := range chunks {
		want = append(want, bm25.Hit{Doc: i, Score: dot(s.vector(text), s.vector(one.Text))})
	}
	got, err := index.NewSearcher(vectors.New(s, nil), preferred).Search(t.Context(), index.Query{
		Text: text, SetID: v.Label.SetID, Version: v.Label.Version, Chunks: chunks, Budget: vectors.All, Limit: limit,
	})
	must(t, err)
	if diff := cmp.Diff(bm25.Top(want, limit), got.Hits); diff != "" || got.Missing != 0 || got.Embedder != s.ID() {
		t.Errorf("%q in %s v%d: missing %d, embedder %q\n%s", text, v.Label.SetID, v.Label.Version, got.Missing, got.Embedder, diff)
	}
	return got.Index
}

const model scatter = "model-a"

// conform is what every index must do. put tells the index of a version.
func conform(t *testing.T, x index.Index, put func(index.Version)) {
	served := func(t *testing.T, v index.Version, text string, limit int) {
		t.Helper()
		if name := model.search(t, x, v, text, limit); name != x.Name() {
			t.Errorf("%q was served by %s", text, name)
		}
	}
	t.Run("finds the nearest at any limit", func(t *testing.T) {
		v := model.version("long", 20191111, numbered("passage %d", 300))
		put(v)
		for _, limit := range []int{1, 5, 50, 290, 300, 1000} {
			for _, text := range numbered("question %d", 5) {
				served(t, v, text, limit)
			}
		}
	})
	t.Run("keeps labels apart", func(t *testing.T) {
		mine, other := model.version("mine", 1, numbered("mine %d", 40)), model.version("other", 1, numbered("other %d", 40))
		put(mine)
		put(other)
		served(t, mine, "other 7", 3)
		served(t, other, "mine 7", 3)
	})
	t.Run("keeps versions apart in any order", func(t *testing.T) {
		versions := []index.Version{model.version("set", 2, numbered("two %d", 30)), model.version("set", 5, numbered("five %d", 30)), model.version("set", 3, numbered("three %d", 30))}
		for _, v := range slices.Concat(versions, versions) {
			put(v)
		}
		served(t, versions[1], "three 4", 3)
		model.search(t, x, versions[0], "five 4", 3)
		model.search(t, x, versions[2], "five 4", 3)
	})
	t.Run("gives each place of a repeated passage", func(t *testing.T) {
		v := model.version("repeats", 1, append(numbered("passage %d", 60), "passage 7", "passage 7"))
		put(v)
		served(t, v, "passage 7", 2)
		served(t, v, "passage 7", 5)
	})
	t.Run("breaks a long tie by position", func(t *testing.T) {
		v := model.version("ties", 1, slices.Concat(numbered("same#%d", 80), numbered("passage %d", 10)))
		put(v)
		model.search(t, x, v, "same", 4)
	})
	t.Run("takes a label with no chunks", func(t *testing.T) {
		v := model.version("empty", 1, nil)
		put(v)
		model.search(t, x, v, "anything", 4)
	})
	t.Run("covers a label that it was never given", func(t *testing.T) {
		model.search(t, x, model.version("unknown", 1, numbered("passage %d", 10)), "anything", 4)
	})
	t.Run("covers a label that has been cut anew", func(t *testing.T) {
		put(model.version("recut", 1, numbered("before %d", 30)))
		model.search(t, x, model.version("recut", 1, numbered("after %d", 30)), "after 3", 4)
	})
	t.Run("covers a label that is half written", func(t *testing.T) {
		put(model.version("half", 1, numbered("passage %d", 30)))
		model.search(t, x, model.version("half", 1, numbered("passage %d", 60)), "passage 55", 4)
	})
}

func TestExactConforms(t *testing.T) {
	conform(t, index.Exact{Vectors: vectors.New(model, nil)}, func(index.Version) {})
}

func TestQdrantConforms(t *testing.T) {
	config, _ := qdranttest.Open(t)
	x := openQdrant(t, config, model)
	conform(t, x, func(v index.Version) { must(t, x.Put(t.Context(), v)) })
}

func TestSearchKeepsToItsBudget(t *testing.T) {
	v := model.version("set", 1, numbered("passage %d", 100))
	searcher := index.NewSearcher(vectors.New(model, nil), nil)
	for _, wantMissing := range []int{36, 0} {
		got, err := searcher.Search(t.Context(), index.Query{Text: "passage 99", Chunks: v.Chunks, Budget: 64, Limit: 1})
		must(t, err)
		if got.Missing != wantMissing || (got.Hits[0].Doc == 99) != (wantMissing == 0) {
			t.Errorf("got %+v, want %d missing", got, wantMissing)
		}
	}
}

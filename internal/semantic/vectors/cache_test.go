package vectors_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/platform/testenv/pgtest"
	"github.com/labelwire/labelwire/internal/semantic/vectors"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// recorder notes what it embeds. before, if set, can hold up or fail a call.
type recorder struct {
	id     string
	before func(ctx context.Context) error

	mu    sync.Mutex
	texts []string
}

func (r *recorder) ID() string { return r.id }

func (r *recorder) vector(text string) []float32 {
	var vector []float32
	for _, letter := range r.id + text {
		vector = append(vector, -1/float32(letter))
	}
	return vector
}

func (r *recorder) Embed(ctx context.Context, texts []string) (all [][]float32, _ error) {
	if r.before != nil {
		if err := r.before(ctx); err != nil {
			return nil, err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.texts = append(r.texts, texts...)
	for _, text := range texts {
		all = append(all, r.vector(text))
	}
	return all, nil
}

func chunksOf(texts ...string) (chunks []chunk.Chunk) {
	for _, text := range texts {
		chunks = append(chunks, chunk.Chunk{ID: chunk.ID(text), Text: text})
	}
	return chunks
}

func many(n int) []chunk.Chunk {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprint(i)
	}
	return chunksOf(texts...)
}

// expect gets vectors, and checks that they are right and that just those at the given positions are missing.
func (r *recorder) expect(ctx context.Context, t *testing.T, cache *vectors.Cache, chunks []chunk.Chunk, budget int, missing ...int) {
	t.Helper()
	want := make([][]float32, len(chunks))
	for i, one := range chunks {
		if !slices.Contains(missing, i) {
			want[i] = r.vector(one.Text)
		}
	}
	got, err := cache.Get(ctx, chunks, budget)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestTheBudgetGoesToTheFirstMissingChunks(t *testing.T) {
	r := &recorder{id: "m"}
	cache := vectors.New(r, nil)
	chunks := chunksOf("a", "b", "a", "c", "d", "e")
	r.expect(t.Context(), t, cache, chunksOf("b"), vectors.All)
	r.expect(t.Context(), t, cache, chunks, 0, 0, 2, 3, 4, 5)
	r.expect(t.Context(), t, cache, chunks, 2, 4, 5)
	r.expect(t.Context(), t, cache, chunks, vectors.All)
	if want := []string{"b", "a", "c", "d", "e"}; !slices.Equal(r.texts, want) {
		t.Errorf("embedded %q, want %q", r.texts, want)
	}
}

func TestPostgresKeepsEachModelsVectorsAndNoQuestion(t *testing.T) {
	pool := pgtest.Pool(t)
	store, chunks := vectors.Postgres{DB: pool}, many(70)
	first, restarted, other := &recorder{id: "m"}, &recorder{id: "m"}, &recorder{id: "other"}
	for _, r := range []*recorder{first, restarted, other} {
		r.expect(t.Context(), t, vectors.New(r, store), chunks, vectors.All)
	}
	if got := []int{len(first.texts), len(restarted.texts), len(other.texts)}; !slices.Equal(got, []int{70, 0, 70}) {
		t.Errorf("embedded %v texts", got)
	}
	if _, err := vectors.New(first, store).Query(t.Context(), "a question"); err != nil {
		t.Fatal(err)
	}
	var rows int
	if err := pool.QueryRow(t.Context(), `SELECT count(*) FROM vectors`).Scan(&rows); err != nil || rows != 140 {
		t.Errorf("%d rows (%v)", rows, err)
	}
}

type flakyStore struct {
	vectors.Store
	down bool
}

func (s *flakyStore) Save(ctx context.Context, model string, all map[string][]float32) error {
	if s.down {
		return errors.New("down")
	}
	return s.Store.Save(ctx, model, all)
}

func TestAVectorThatCouldNotBeStoredIsStoredLater(t *testing.T) {
	r, chunks := &recorder{id: "m"}, many(3)
	store := &flakyStore{vectors.Postgres{DB: pgtest.Pool(t)}, true}
	cache := vectors.New(r, store)
	if _, err := cache.Get(t.Context(), chunks, vectors.All); err == nil {
		t.Fatal("the outage was not reported")
	}
	store.down = false
	r.expect(t.Context(), t, cache, chunks, vectors.All)
	r.expect(t.Context(), t, vectors.New(r, store), chunks, 0)
}

// held returns an embedder whose calls wait until release is closed, if hold says so.
func held(hold func(context.Context) bool) (r *recorder, release chan struct{}) {
	release = make(chan struct{})
	return &recorder{id: "m", before: func(ctx context.Context) error {
		if hold(ctx) {
			select {
			case <-release:
			case <-ctx.Done():
			}
		}
		return ctx.Err()
	}}, release
}

func TestConcurrentCallersShareTheWorkEvenIfOneGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, release := held(func(context.Context) bool { return true })
		cache, chunks := vectors.New(r, nil), many(100)
		var callers sync.WaitGroup
		impatient, giveUp := context.WithCancel(t.Context())
		callers.Go(func() {
			if _, err := cache.Get(impatient, chunks, vectors.All); !errors.Is(err, context.Canceled) {
				t.Errorf("the caller that gave up got %v", err)
			}
		})
		synctest.Wait()
		for range 8 {
			callers.Go(func() { r.expect(t.Context(), t, cache, chunks, vectors.All) })
		}
		synctest.Wait()
		giveUp()
		synctest.Wait()
		close(release)
		callers.Wait()
		if len(r.texts) != len(chunks) {
			t.Errorf("embedded %d texts for %d chunks", len(r.texts), len(chunks))
		}
	})
}

func TestAQuestionDoesNotWaitForBackgroundWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, release := held(cores.IsBackground)
		cache, chunks := vectors.New(r, nil), many(10)
		go r.expect(cores.Background(t.Context()), t, cache, chunks, vectors.All)
		synctest.Wait()
		r.expect(t.Context(), t, cache, chunks, vectors.All)
		close(release)
		synctest.Wait()
	})
}

// caseless cannot tell upper case from lower.
type caseless struct{ *recorder }

func (caseless) Key(text string) (string, error) { return strings.ToLower(text), nil }

func TestTextsThatAModelCannotTellApartAreEmbeddedOnce(t *testing.T) {
	r, store := &recorder{id: "a"}, vectors.Postgres{DB: pgtest.Pool(t)}
	r.expect(t.Context(), t, vectors.New(caseless{r}, store), chunksOf("dose"), vectors.All)
	chunks := chunksOf("DOSE", "dose 2")
	got, err := vectors.New(caseless{r}, store).Get(t.Context(), chunks, vectors.All)
	if want := [][]float32{r.vector("dose"), r.vector("dose 2")}; err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
	if want := []string{"dose", "dose 2"}; !slices.Equal(r.texts, want) {
		t.Errorf("embedded %q, want %q", r.texts, want)
	}
	if !cmp.Equal(chunks, chunksOf("DOSE", "dose 2")) {
		t.Errorf("the caller's chunks became %v", chunks)
	}
}

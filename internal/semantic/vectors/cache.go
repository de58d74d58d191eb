// Package vectors caches the vectors of chunks, by model and content, so that each is computed once.
package vectors

import (
	"context"
	"maps"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/labelwire/labelwire/internal/label/chunk"
	"github.com/labelwire/labelwire/internal/platform/cores"
	"github.com/labelwire/labelwire/internal/semantic/model"
)

const (
	// All is the budget that computes every missing vector.
	All = -1
	// batch is how many vectors are computed before they are stored, and so the most that a crash loses.
	batch = 32
	// recentChunks take 25 MB at 384 dimensions.
	recentChunks  = 16384
	recentQueries = 256
)

// Store keeps vectors by model and chunk id. Load leaves out those that it lacks.
type Store interface {
	Load(ctx context.Context, model string, chunkIDs []string) (map[string][]float32, error)
	Save(ctx context.Context, model string, vectors map[string][]float32) error
}

// Cache is safe for concurrent use. The vectors that it returns are shared, and must not be changed.
type Cache struct {
	embedder model.Embedder
	store    Store
	recent   *lru.Cache[string, []float32]
	queries  *lru.Cache[string, []float32]
	keys     *lru.Cache[string, string]

	mu      sync.Mutex
	flights map[string]*flight
}

// flight is a batch that some caller is computing.
type flight struct {
	background bool
	done       chan struct{}
	// vectors is set before done is closed, unless the caller failed.
	vectors map[string][]float32
}

// New returns a cache of one embedder's vectors. With a nil store it keeps only the recent ones, in memory.
func New(embedder model.Embedder, store Store) *Cache {
	recent, _ := lru.New[string, []float32](recentChunks)
	queries, _ := lru.New[string, []float32](recentQueries)
	keys, _ := lru.New[string, string](recentChunks)
	return &Cache{embedder: embedder, store: store, recent: recent, queries: queries, keys: keys, flights: map[string]*flight{}}
}

// Model returns the embedder's id.
func (c *Cache) Model() string { return c.embedder.ID() }

// Query returns the vector of a question. It is never stored, since a question may hold patient details.
func (c *Cache) Query(ctx context.Context, text string) ([]float32, error) {
	if vector, ok := c.queries.Get(text); ok {
		return vector, nil
	}
	vectors, err := c.embedder.Embed(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	c.queries.Add(text, vectors[0])
	return vectors[0], nil
}

// Get returns the chunks' vectors, in order. Of those that are not cached it computes the first budget,
// or all if budget is negative, and leaves the rest nil.
func (c *Cache) Get(ctx context.Context, chunks []chunk.Chunk, budget int) ([][]float32, error) {
	chunks, err := c.keyed(chunks)
	if err != nil {
		return nil, err
	}
	found := make(map[string][]float32, len(chunks))
	var missing []chunk.Chunk
	for _, one := range chunks {
		if _, seen := found[one.ID]; !seen {
			if found[one.ID], _ = c.recent.Get(one.ID); found[one.ID] == nil {
				missing = append(missing, one)
			}
		}
	}
	if missing, err = c.load(ctx, missing, found); err != nil {
		return nil, err
	}
	if budget >= 0 {
		missing = missing[:min(len(missing), budget)]
	}
	for len(missing) > 0 {
		if err := c.advance(ctx, missing, found); err != nil {
			return nil, err
		}
		missing = without(missing, found)
	}
	vectors := make([][]float32, len(chunks))
	for i, one := range chunks {
		vectors[i] = found[one.ID]
	}
	return vectors, nil
}

// keyed returns the chunks under the ids by which their vectors are kept. An embedder that knows which texts are
// the same to it gives its own, so that a change of case or spacing costs nothing.
func (c *Cache) keyed(chunks []chunk.Chunk) (_ []chunk.Chunk, err error) {
	embedder, ok := c.embedder.(interface{ Key(string) (string, error) })
	if !ok {
		return chunks, nil
	}
	chunks = slices.Clone(chunks)
	for i, one := range chunks {
		if chunks[i].ID, ok = c.keys.Get(one.ID); !ok {
			if chunks[i].ID, err = embedder.Key(one.Text); err != nil {
				return nil, err
			}
			c.keys.Add(one.ID, chunks[i].ID)
		}
	}
	return chunks, nil
}

func without(chunks []chunk.Chunk, found map[string][]float32) []chunk.Chunk {
	return slices.DeleteFunc(chunks, func(one chunk.Chunk) bool { return found[one.ID] != nil })
}

// load adds the stored vectors to found, and returns the chunks that have none.
func (c *Cache) load(ctx context.Context, chunks []chunk.Chunk, found map[string][]float32) ([]chunk.Chunk, error) {
	if c.store == nil || len(chunks) == 0 {
		return chunks, nil
	}
	ids := make([]string, len(chunks))
	for i, one := range chunks {
		ids[i] = one.ID
	}
	stored, err := c.store.Load(ctx, c.Model(), ids)
	if err != nil {
		return nil, err
	}
	for id, vector := range stored {
		found[id] = vector
		c.recent.Add(id, vector)
	}
	return without(chunks, found), nil
}

// advance computes a batch that nobody else is computing or, if there is none, waits for somebody else's.
func (c *Cache) advance(ctx context.Context, missing []chunk.Chunk, found map[string][]float32) error {
	mine := &flight{background: cores.IsBackground(ctx), done: make(chan struct{})}
	claimed, other := c.claim(mine, missing, found)
	landed := mine
	switch {
	case len(claimed) > 0:
		defer c.release(mine, claimed)
		var err error
		if mine.vectors, err = c.compute(ctx, claimed); err != nil {
			return err
		}
	case other != nil:
		select {
		case <-other.done:
			landed = other
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	maps.Copy(found, landed.vectors)
	return nil
}

// claim takes the first batch of free chunks for mine, and returns a flight that holds one of the others.
// Urgent work takes over from background work, which can be kept from the cores for any length of time.
func (c *Cache) claim(mine *flight, missing []chunk.Chunk, found map[string][]float32) (claimed []chunk.Chunk, other *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, one := range missing {
		if vector, ok := c.recent.Peek(one.ID); ok {
			found[one.ID] = vector
		} else if holder := c.flights[one.ID]; holder != nil && (mine.background || !holder.background) {
			other = holder
		} else {
			c.flights[one.ID] = mine
			if claimed = append(claimed, one); len(claimed) == batch {
				break
			}
		}
	}
	return claimed, other
}

func (c *Cache) release(mine *flight, claimed []chunk.Chunk) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, one := range claimed {
		if c.flights[one.ID] == mine {
			delete(c.flights, one.ID)
		}
	}
	close(mine.done)
}

func (c *Cache) compute(ctx context.Context, chunks []chunk.Chunk) (map[string][]float32, error) {
	// With the shortest last, the cores finish together.
	slices.SortStableFunc(chunks, func(a, b chunk.Chunk) int { return len(b.Text) - len(a.Text) })
	texts := make([]string, len(chunks))
	for i, one := range chunks {
		texts[i] = one.Text
	}
	computed, err := c.embedder.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	vectors := make(map[string][]float32, len(chunks))
	for i, one := range chunks {
		vectors[one.ID] = computed[i]
	}
	if c.store != nil {
		if err := c.store.Save(ctx, c.Model(), vectors); err != nil {
			return nil, err
		}
	}
	// Only now are they remembered, so that whatever is in memory is known to be stored.
	for id, vector := range vectors {
		c.recent.Add(id, vector)
	}
	return vectors, nil
}

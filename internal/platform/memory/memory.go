// Package memory keeps a process near 1 GiB when its inputs are large.
package memory

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/semaphore"
)

// TuneCollector sets Go's collector for the life of the process, unless the environment does.
func TuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// Reading XML makes much garbage beside a small heap.
	debug.SetGCPercent(200)
	// The models take some 200 MiB more, outside Go's heap. A fixed limit would have a larger heap collected without pause.
	const limit = 640 << 20
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for ; ; time.Sleep(time.Second) {
			metrics.Read(live)
			debug.SetMemoryLimit(max(limit, int64(live[0].Value.Uint64())/2*3))
		}
	}()
}

// Room lets work run side by side only while its sizes fit together. Work that is larger than all of it runs alone.
type Room struct {
	size int64
	free *semaphore.Weighted
}

// NewRoom returns a room of a size, in the unit that its users measure by.
func NewRoom(size int) *Room { return &Room{int64(size), semaphore.NewWeighted(int64(size))} }

// Enter waits until there is room, and returns the function that gives it back.
func (r *Room) Enter(ctx context.Context, size int) (leave func(), err error) {
	taken := min(int64(size), r.size)
	return func() { r.free.Release(taken) }, r.free.Acquire(ctx, taken)
}

// Cache keeps the values that were used last, up to a count and a total size. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	mu         sync.Mutex
	entries    *simplelru.LRU[K, sized[V]]
	used, size int
}

type sized[V any] struct {
	value V
	size  int
}

// NewCache returns a cache. count must be positive.
func NewCache[K comparable, V any](count, size int) *Cache[K, V] {
	c := &Cache[K, V]{size: size}
	c.entries, _ = simplelru.NewLRU(count, func(_ K, e sized[V]) { c.used -= e.size })
	return c
}

// Get returns a key's value, if it is there.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, ok := c.entries.Get(key)
	return e.value, ok
}

// Add keeps a value, even one that is too large to share the cache with any other.
func (c *Cache[K, V]) Add(key K, value V, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, sized[V]{value, size})
	for c.used += size; c.used > c.size && c.entries.Len() > 1; {
		c.entries.RemoveOldest()
	}
}

package topics

import "sync"

// keyOrder runs jobs side by side, but those that share a key one after another.
type keyOrder struct {
	mu      sync.Mutex
	waiting map[string][]func()
}

func newKeyOrder() *keyOrder {
	return &keyOrder{waiting: map[string][]func(){}}
}

func (o *keyOrder) run(key string, job func()) {
	if key == "" {
		go job()
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if queue, busy := o.waiting[key]; busy {
		o.waiting[key] = append(queue, job)
		return
	}
	o.waiting[key] = nil
	go func() {
		for ; job != nil; job = o.next(key) {
			job()
		}
	}()
}

func (o *keyOrder) next(key string) func() {
	o.mu.Lock()
	defer o.mu.Unlock()
	queue := o.waiting[key]
	if len(queue) == 0 {
		delete(o.waiting, key)
		return nil
	}
	o.waiting[key] = queue[1:]
	return queue[0]
}

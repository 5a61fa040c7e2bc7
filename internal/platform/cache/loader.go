package cache

import (
	"context"
	"sync"

	"github.com/pet-home/pethome/internal/platform/reads"
)

// Loader batches lookups by id as Records does, but keeps nothing beyond the request. It is for what
// depends on the caller, or changes too often to be worth caching.
type Loader[V any] struct {
	load func(context.Context, []int64) (map[int64]V, error)
}

type expectation[V any] struct {
	mu     sync.Mutex
	ids    []int64
	values map[int64]V
}

// NewLoader makes a loader. Its load function leaves out the ids that it does not find.
func NewLoader[V any](load func(context.Context, []int64) (map[int64]V, error)) *Loader[V] {
	return &Loader[V]{load}
}

// Expect says that this request may ask for these ids. It loads nothing.
func (l *Loader[V]) Expect(ctx context.Context, ids ...int64) {
	e := reads.Scratch[expectation[V]](reads.From(ctx), l)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.ids = append(e.ids, ids...)
	for _, id := range ids {
		delete(e.values, id) // an earlier mutation in this request may have changed it
	}
}

// Get returns the value, or the zero value when there is none. Only what was expected is remembered.
func (l *Loader[V]) Get(ctx context.Context, id int64) (value V, err error) {
	e := reads.Scratch[expectation[V]](reads.From(ctx), l)
	e.mu.Lock()
	defer e.mu.Unlock()
	if known, ok := e.values[id]; ok {
		return known, nil
	}
	expected := e.ids
	found, err := l.load(ctx, append(expected, id))
	if err != nil {
		return value, err
	}
	if e.ids = nil; e.values == nil {
		e.values = map[int64]V{}
	}
	for _, id := range expected {
		e.values[id] = found[id]
	}
	return found[id], nil
}

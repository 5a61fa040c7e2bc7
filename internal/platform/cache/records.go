package cache

import (
	"context"
	"sync"

	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/reads"
)

// Records caches values by id. They are shared between requests and must not be changed.
//
// It is also the request's data loader, and needs no timer for that: whoever returns a list says
// which ids its items refer to, and the first of those to be asked for brings in all the others.
type Records[V any] struct {
	table
	source source
	screen *screen
	// Refers, when set, calls Expect for the records that a value refers to.
	Refers func(context.Context, V)
}

// AlsoRefers lets a higher package add to Refers.
func (r *Records[V]) AlsoRefers(more func(context.Context, V)) {
	earlier := r.Refers
	r.Refers = func(ctx context.Context, value V) {
		earlier(ctx, value)
		more(ctx, value)
	}
}

// batch is what one request expects of a table, and what it has fetched.
type batch struct {
	mu      sync.Mutex
	fetched map[int64]*entry
	// This has a lock of its own, because tables expect each other's records while they fetch theirs.
	expecting sync.Mutex
	expected  []int64
}

// NewRecords makes a table. Its load function leaves out the ids that it does not find.
func NewRecords[V any](c *Cache, name string, load func(context.Context, []int64) (map[int64]V, error)) *Records[V] {
	loadKeys := func(ctx context.Context, keys []key) (map[key]any, error) {
		found, err := load(ctx, db.Map(keys, func(k key) int64 { return k.Owner }))
		values := make(map[key]any, len(found))
		for id, value := range found {
			values[key{group: group{name, id}}] = value
		}
		return values, err
	}
	return &Records[V]{table: table{c, name}, source: source{loadKeys, decode[V], newLanes()}}
}

// Expect says that this request may ask for these ids. It loads nothing.
func (r *Records[V]) Expect(ctx context.Context, ids ...int64) {
	b := reads.Scratch[batch](reads.From(ctx), r)
	b.expecting.Lock()
	defer b.expecting.Unlock()
	b.expected = append(b.expected, ids...)
}

// Get returns the value, or the zero value when there is none.
func (r *Records[V]) Get(ctx context.Context, id int64) (value V, err error) {
	values, err := r.GetMany(ctx, []int64{id})
	if len(values) == 1 {
		value = values[0]
	}
	return value, err
}

// GetMany returns the values that exist, in the order of their ids.
func (r *Records[V]) GetMany(ctx context.Context, ids []int64) ([]V, error) {
	log := reads.From(ctx)
	b := reads.Scratch[batch](log, r)
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := r.fetch(ctx, b, ids); err != nil {
		return nil, err
	}
	values, missing := make([]V, 0, len(ids)), 0
	for _, id := range ids {
		if e := b.fetched[id]; e != nil {
			r.cache.note(log, e)
			if e.value != nil {
				values = append(values, e.value.(V))
			} else if !e.counted.Swap(true) {
				missing++
			}
		}
	}
	r.screen.missed(ctx, missing)
	return values, nil
}

func (r *Records[V]) fetch(ctx context.Context, b *batch, ids []int64) error {
	var keys []key
	var wanted map[int64]bool
	want := func(ids []int64) {
		for _, id := range ids {
			if e := b.fetched[id]; id > 0 && !wanted[id] && (e == nil || !e.version.Current()) && !r.screen.rejects(id) {
				if wanted == nil {
					wanted = make(map[int64]bool, len(ids))
				}
				wanted[id], keys = true, append(keys, key{group: group{r.name, id}})
			}
		}
	}
	if want(ids); keys == nil {
		return nil
	}
	b.expecting.Lock()
	expected := b.expected
	b.expected = nil
	b.expecting.Unlock()
	want(expected)

	entries, err := r.cache.fetch(ctx, r.source, keys...)
	if b.fetched == nil {
		b.fetched = make(map[int64]*entry, len(entries))
	}
	for _, e := range entries {
		b.fetched[e.key.Owner] = e
		if e.value != nil && r.Refers != nil {
			r.Refers(ctx, e.value.(V))
		}
	}
	return err
}

package cache

import (
	"context"

	"github.com/pet-home/pethome/internal/platform/reads"
)

// Everyone owns the queries that belong to no one store or person.
const Everyone int64 = 0

// Queries caches answers under an owner, whose id is their membership key: Changed drops them all.
type Queries[V any] struct{ table }

// NewQueries makes a table of answers.
func NewQueries[V any](c *Cache, name string) *Queries[V] { return &Queries[V]{table{c, name}} }

// Get returns the owner's answer to the question, which must spell out all that load depends on.
// The load function may be called again later, to refresh the answer.
func (q *Queries[V]) Get(ctx context.Context, owner int64, question string, load func(context.Context) (V, error)) (V, error) {
	k := key{group{q.name, owner}, question}
	loadKey := func(ctx context.Context, _ []key) (map[key]any, error) {
		answer, err := load(ctx)
		return map[key]any{k: answer}, err
	}
	entries, err := q.cache.fetch(ctx, source{loadKey, decode[V]}, k)
	if err != nil {
		var none V
		return none, err
	}
	q.cache.note(reads.From(ctx), entries[0])
	return entries[0].value.(V), nil
}

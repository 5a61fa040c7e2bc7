package cache

import (
	"context"
	"crypto/rand"

	"github.com/pet-home/pethome/internal/platform/reads"
)

// Everyone owns the queries that belong to no one store or person.
const Everyone int64 = 0

// Queries caches answers under an owner, whose id is their membership key: Changed drops them all.
type Queries[V any] struct{ table }

// NewQueries makes a table of answers.
func NewQueries[V any](c *Cache, name string) *Queries[V] { return &Queries[V]{table{c, name}} }

// Alongside holds answers of another type under q's membership keys. Their questions must differ from q's.
func Alongside[W, V any](q *Queries[V]) *Queries[W] { return &Queries[W]{q.table} }

// Get returns the owner's answer to the question, which must spell out all that load depends on.
// The load function may be called again later, to refresh the answer.
func (q *Queries[V]) Get(ctx context.Context, owner int64, question string, load func(context.Context) (V, error)) (V, error) {
	k := key{group{q.name, owner}, question}
	loadKey := func(ctx context.Context, _ []key) (map[key]any, error) {
		answer, err := load(ctx)
		return map[key]any{k: answer}, err
	}
	entries, err := q.cache.fetch(ctx, source{load: loadKey, decode: decode[V]}, k)
	if err != nil {
		var none V
		return none, err
	}
	q.cache.note(reads.From(ctx), entries[0])
	return entries[0].value.(V), nil
}

// Stamp is a word that changes whenever the owner's answers are dropped. Another table's answer comes to
// depend on them by having it in its question.
func (q *Queries[V]) Stamp(ctx context.Context, owner int64) (string, error) {
	return Alongside[string](q).Get(ctx, owner, "stamp", func(context.Context) (string, error) { return rand.Text(), nil })
}

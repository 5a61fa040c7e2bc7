// Package page turns ent queries into Relay connections.
package page

import (
	"context"
	"slices"

	"github.com/pet-home/pethome/internal/platform/db"
)

// Page is a connection. Cursors and the total are worked out only when they are asked for.
type Page[T any] struct {
	Nodes []T

	cursor               func(T) string
	total                func(context.Context) (int, error)
	hasNext, hasPrevious bool
}

// Edge is a node with its cursor.
type Edge[T any] struct {
	Cursor string
	Node   T
}

// Info is the schema's PageInfo.
type Info struct {
	HasNextPage, HasPreviousPage bool
	StartCursor, EndCursor       *string
}

// Edges pairs each node with its cursor.
func (p *Page[T]) Edges() []Edge[T] {
	return db.Map(p.Nodes, func(node T) Edge[T] { return Edge[T]{p.cursor(node), node} })
}

// PageInfo says how to go on.
func (p *Page[T]) PageInfo() Info {
	info := Info{HasNextPage: p.hasNext, HasPreviousPage: p.hasPrevious}
	if len(p.Nodes) > 0 {
		info.StartCursor, info.EndCursor = new(p.cursor(p.Nodes[0])), new(p.cursor(p.Nodes[len(p.Nodes)-1]))
	}
	return info
}

// TotalCount is the length of the whole list.
func (p *Page[T]) TotalCount(ctx context.Context) (int, error) { return p.total(ctx) }

// Of is a page of a list that has its own kind of cursor.
func Of[T any](nodes []T, hasPrevious, hasNext bool, cursor func(T) string, total func(context.Context) (int, error)) *Page[T] {
	return &Page[T]{Nodes: nodes, cursor: cursor, total: total, hasNext: hasNext, hasPrevious: hasPrevious}
}

// Convert is the same page with other nodes, one for each of its own.
func Convert[T, U any](p *Page[T], nodes []*U) *Page[*U] {
	return Of(nodes, p.hasPrevious, p.hasNext, func(node *U) string { return p.cursor(p.Nodes[slices.Index(nodes, node)]) }, p.total)
}

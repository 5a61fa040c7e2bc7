package page

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/internal/platform/cache"
)

// Query is any of ent's query builders.
type Query[Q any, P ~func(*sql.Selector), R any] interface {
	Clone() Q
	Where(...P) Q
	All(context.Context) ([]R, error)
	IDs(context.Context) ([]int64, error)
	Count(context.Context) (int, error)
}

// Rows reads a page straight from the database.
func Rows[Q Query[Q, P, R], P ~func(*sql.Selector), R any](ctx context.Context, r Request, query Q, sort Sort[R]) (*Page[R], error) {
	w, err := sort.window(r)
	if err != nil {
		return nil, err
	}
	rows, err := query.Clone().Where(w.apply).All(ctx)
	if err != nil {
		return nil, err
	}
	p := newPage(w, sort, len(rows), func(ctx context.Context) (int, error) { return query.Clone().Count(ctx) })
	p.Nodes = rows[:min(len(rows), w.Size)]
	return p, nil
}

// Lists caches which ids are on each page. A total is kept as a list of one number.
type Lists = cache.Queries[[]int64]

// List describes a list of cached records.
type List[T any] struct {
	Records *cache.Records[T]
	Sort    Sort[T]
	// Lists, when set, caches the ids under Owner. Filter must then hold all that shaped the query.
	Lists  *Lists
	Owner  int64
	Filter any
}

// Records finds a page's ids with the query, and its nodes in the cache.
func Records[Q Query[Q, P, R], P ~func(*sql.Selector), R, T any](ctx context.Context, r Request, query Q, list List[T]) (*Page[T], error) {
	w, err := list.Sort.window(r)
	if err != nil {
		return nil, err
	}
	ids, err := list.ask(ctx, w, func(ctx context.Context) ([]int64, error) { return query.Clone().Where(w.apply).IDs(ctx) })
	if err != nil {
		return nil, err
	}
	p := newPage(w, list.Sort, len(ids), func(ctx context.Context) (int, error) {
		total, err := list.ask(ctx, "total", func(ctx context.Context) ([]int64, error) {
			count, err := query.Clone().Count(ctx)
			return []int64{int64(count)}, err
		})
		if err != nil {
			return 0, err
		}
		return int(total[0]), nil
	})
	p.Nodes, err = list.Records.GetMany(ctx, ids[:min(len(ids), w.Size)])
	return p, err
}

// Slice pages a list that is all at hand, newest first.
func Slice[T any](r Request, all []T, id func(T) int64) (*Page[T], error) {
	sort := Newest(id)
	w, err := sort.window(r)
	if err != nil {
		return nil, err
	}
	from := min(w.Offset, len(all))
	if w.Resumes {
		var found bool
		if from, found = slices.BinarySearchFunc(all, w.AfterRow, func(node T, after int64) int { return cmp.Compare(after, id(node)) }); found {
			from++
		}
	}
	rest := all[from:]
	p := newPage(w, sort, len(rest), func(context.Context) (int, error) { return len(all), nil })
	p.Nodes = slices.Clip(rest[:min(len(rest), w.Size)])
	return p, nil
}

// Known is Slice for a list of ids, whose nodes are in the cache.
func Known[T any](ctx context.Context, r Request, ids []int64, records *cache.Records[T], id func(T) int64) (*Page[T], error) {
	p, err := Slice(r, ids, func(id int64) int64 { return id })
	if err != nil {
		return nil, err
	}
	nodes, err := records.GetMany(ctx, p.Nodes)
	return Of(nodes, p.hasPrevious, p.hasNext, Newest(id).cursor, p.total), err
}

func (l List[T]) ask(ctx context.Context, part any, load func(context.Context) ([]int64, error)) ([]int64, error) {
	if l.Lists == nil {
		return load(ctx)
	}
	question, err := json.Marshal([]any{l.Filter, part})
	if err != nil {
		return nil, err
	}
	return l.Lists.Get(ctx, l.Owner, string(question), load)
}

func newPage[T any](w window, sort Sort[T], found int, total func(context.Context) (int, error)) *Page[T] {
	return Of(nil, w.Resumes || w.Offset > 0, found > w.Size, sort.cursor, total)
}

package db

import (
	"cmp"
	"context"
	"slices"

	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
)

// ForUpdate is a predicate that locks the rows by ascending id. SQLite has one writer and needs no locks.
func ForUpdate(s *sql.Selector) { lock(s, "FOR UPDATE") }

// ForShare keeps the rows from changing, without making other sharers wait.
func ForShare(s *sql.Selector) { lock(s, "LOCK IN SHARE MODE") }

func lock(s *sql.Selector, clause string) {
	s.OrderBy(s.C("id"))
	if s.Dialect() != dialect.SQLite {
		s.ForUpdate(sql.WithLockClause(clause))
	}
}

// SetEach is a modifier that sets a column to a different number in each row with one statement.
func SetEach[R any](column string, rows []R, value func(R) (id, value int64)) func(*sql.UpdateBuilder) {
	return func(update *sql.UpdateBuilder) {
		update.Set(column, sql.ExprFunc(func(b *sql.Builder) {
			b.WriteString("CASE id")
			for _, row := range rows {
				id, number := value(row)
				b.WriteString(" WHEN ").Arg(id).WriteString(" THEN ").Arg(number)
			}
			b.WriteString(" ELSE ").Ident(column).WriteString(" END")
		}))
	}
}

// PruneChunk is how many old rows one transaction deletes.
const PruneChunk = 500

// Rows per INSERT, which keeps the widest table within SQLite's limit on parameters.
const insertChunk = 500

// Insert writes new rows in bulk: db.Insert(ctx, tx.Job.CreateBulk, rows).
func Insert[C, R any, Bulk interface {
	Save(context.Context) ([]R, error)
}](ctx context.Context, bulk func(...C) Bulk, rows []C) ([]R, error) {
	saved := make([]R, 0, len(rows))
	for chunk := range slices.Chunk(rows, insertChunk) {
		inserted, err := bulk(chunk...).Save(ctx)
		if err != nil {
			return nil, err
		}
		saved = append(saved, inserted...)
	}
	return saved, nil
}

// OrNil turns ent's NotFound into a nil row: db.OrNil(query.Only(ctx)).
func OrNil[R any](row *R, err error) (*R, error) {
	if ent.IsNotFound(err) {
		return nil, nil
	}
	return row, err
}

// Map converts each row.
func Map[R, V any](rows []R, convert func(R) V) []V {
	values := make([]V, len(rows))
	for i, row := range rows {
		values[i] = convert(row)
	}
	return values
}

// Filter returns the rows that match, in a new slice.
func Filter[R any](rows []R, matches func(R) bool) []R {
	return slices.DeleteFunc(slices.Clone(rows), func(row R) bool { return !matches(row) })
}

// Find returns the first row that matches, or nil.
func Find[R any](rows []*R, matches func(*R) bool) *R {
	if at := slices.IndexFunc(rows, matches); at >= 0 {
		return rows[at]
	}
	return nil
}

// Index finds rows by a key that is unique among them.
func Index[R any, K comparable](rows []R, key func(R) K) map[K]R {
	index := make(map[K]R, len(rows))
	for _, row := range rows {
		index[key(row)] = row
	}
	return index
}

// Group collects the rows that share a key, in their order.
func Group[R any, K comparable](rows []R, key func(R) K) map[K][]R {
	groups := map[K][]R{}
	for _, row := range rows {
		groups[key(row)] = append(groups[key(row)], row)
	}
	return groups
}

// If is the predicate for an optional filter, and matches everything when that was left out.
func If[V any, P ~func(*sql.Selector)](value *V, predicate func(V) P) P {
	if value == nil {
		return func(*sql.Selector) {}
	}
	return predicate(*value)
}

// IfSet is If for a filter whose zero value means that it was left out.
func IfSet[V comparable, P ~func(*sql.Selector)](value V, predicate func(V) P) P {
	var zero V
	if value == zero {
		return If(nil, predicate)
	}
	return predicate(value)
}

// Flag matches a boolean column that leads an index. Ent would write the bare column, which databases
// take for a range, and then they sort every match instead of reading the index in order.
func Flag(column string, set bool) func(*sql.Selector) {
	if set {
		return sql.FieldEQ(column, 1)
	}
	return sql.FieldEQ(column, 0)
}

// Among matches rows whose column holds a value that otherColumn has in the matching rows of table.
func Among(column, table, otherColumn string, matches func(*sql.Selector)) func(*sql.Selector) {
	return func(s *sql.Selector) {
		others := sql.Dialect(s.Dialect()).Select().From(sql.Table(table))
		matches(others.Select(others.C(otherColumn)))
		s.Where(sql.In(s.C(column), others))
	}
}

// Scan runs a query that ent cannot build, into a slice of values or of structs whose fields are named as its columns.
func Scan(ctx context.Context, client *ent.Client, into any, query string, args ...any) error {
	rows, err := client.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return cmp.Or(sql.ScanSlice(rows, into), rows.Err())
}

package db

import (
	"context"
	"fmt"
	"slices"

	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"
)

// Rows are values for a table's columns, in the order Key, Set, Add, Once.
type Rows struct {
	Table string
	// Key is a unique index. In a row that exists, Set is replaced, Add is added to and Once is left alone.
	Key, Set, Add, Once []string
	Values              [][]any
}

// Upsert inserts rows, or changes those whose key is taken, in a few statements.
func (tx *Tx) Upsert(ctx context.Context, rows Rows) error {
	resolve := sql.ResolveWith(func(update *sql.UpdateSet) {
		for _, column := range rows.Set {
			update.SetExcluded(column)
		}
		for _, column := range rows.Add {
			sum := "`%[1]s` + VALUES(`%[1]s`)"
			if tx.db.engine.dialect == dialect.SQLite {
				sum = "`%[1]s` + excluded.`%[1]s`"
			}
			update.Set(column, sql.Raw(fmt.Sprintf(sum, column)))
		}
	})
	for chunk := range slices.Chunk(rows.Values, insertChunk/4) {
		insert := sql.Dialect(tx.db.engine.dialect).Insert(rows.Table).Columns(slices.Concat(rows.Key, rows.Set, rows.Add, rows.Once)...)
		for _, values := range chunk {
			insert.Values(values...)
		}
		statement, args := insert.OnConflict(sql.ConflictColumns(rows.Key...), resolve).Query()
		if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/schema"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/counter"
	"github.com/pet-home/pethome/ent/installation"
	"github.com/pet-home/pethome/ent/migrate"
	nodes "github.com/pet-home/pethome/ent/node"
)

const (
	// restoreMark stays in the log of migrations until a restore has finished.
	restoreMark = "restore"
	// Rows per INSERT. SQLite's driver slows down on a long list of parameters.
	loadChunk = 100
)

// ErrHalfRestored keeps a part of a shop from being served.
var ErrHalfRestored = errors.New("a restore into it did not finish; run `pethome restore` again")

// Loader writes a copy's rows into the schema that they were read from.
type Loader struct{ engine *engine }

// Insert commits rows, whose values are in the order of the columns.
func (l Loader) Insert(ctx context.Context, table string, columns []string, rows [][]any) error {
	tx, err := l.engine.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	for chunk := range slices.Chunk(rows, loadChunk) {
		insert := entsql.Dialect(l.engine.dialect).Insert(table).Columns(columns...)
		for _, row := range chunk {
			insert.Values(row...)
		}
		statement, args := insert.Query()
		if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// Copy is another database, to be restored.
type Copy struct {
	// Version is the last migration that it had.
	Version string
	// Load writes its rows, into the schema of that version.
	Load func(context.Context, Loader) error
	// Adapt runs last, on today's schema. It can be seen by nobody until it has returned.
	Adapt func(context.Context, *ent.Client) error
}

// Restore fills an empty database, which is then held and has a name of its own. The leases of node
// numbers come with the copy, so new ids follow its own. After a failure, only another restore can open it.
func Restore(ctx context.Context, options Options, from Copy) error {
	d, err := connect(options)
	if err != nil {
		return err
	}
	return errors.Join(d.Exclusively(ctx, migrateLock, func(ctx context.Context) error { return d.restore(ctx, from) }), d.Close())
}

func (d *DB) restore(ctx context.Context, from Copy) error {
	e := d.engine
	had := slices.IndexFunc(e.migrations, named(from.Version)) + 1
	if had == 0 {
		return fmt.Errorf("the backup is from a newer Pet Home (migration %s); restore it with that version or a later one", from.Version)
	}
	if err := d.clear(ctx); err != nil {
		return err
	}
	if err := e.migrate(ctx, e.migrations[:had], nil); err != nil {
		return err
	}
	if err := from.Load(ctx, Loader{e}); err != nil {
		return err
	}
	if err := e.migrate(ctx, e.migrations[had:], nil); err != nil {
		return err
	}
	if err := d.writer.Installation.UpdateOneID(1).SetName(newName()).SetHeld(true).Exec(ctx); err != nil {
		return err
	}
	if err := from.Adapt(ctx, d.writer); err != nil {
		return err
	}
	_, err := e.writer.ExecContext(ctx, "DELETE FROM migrations WHERE version = ?", restoreMark)
	return err
}

// clear marks the database as being restored, and drops what an idle start or a failed restore made.
func (d *DB) clear(ctx context.Context) error {
	e := d.engine
	list := "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()"
	if e.dialect == dialect.SQLite {
		list = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
	}
	var tables []string
	if err := Scan(ctx, d.writer, &tables, list); err != nil {
		return err
	}
	tables = slices.DeleteFunc(tables, func(table string) bool { return table == "migrations" })
	finished, err := e.migrationLog(ctx)
	if err != nil {
		return err
	}
	if _, again := finished[restoreMark]; !again {
		if err := d.requireUnused(ctx, tables); err != nil {
			return err
		}
		if _, err := e.writer.ExecContext(ctx, "INSERT INTO migrations VALUES (?, false)", restoreMark); err != nil {
			return err
		}
	}
	for _, table := range tables {
		if _, err := e.writer.ExecContext(ctx, "DROP TABLE `"+table+"`"); err != nil {
			return err
		}
	}
	_, err = e.writer.ExecContext(ctx, "DELETE FROM migrations WHERE version <> ?", restoreMark)
	return err
}

// requireUnused allows the rows that a server writes by merely starting, but not a server that is still running.
func (d *DB) requireUnused(ctx context.Context, tables []string) error {
	locks := []string{alone}
	for _, table := range tables {
		switch table {
		case nodes.Table:
			ofNodes, err := nodeLocks(ctx, d.writer.Node)
			if err != nil {
				return err
			}
			locks = append(locks, ofNodes...)
		case installation.Table, counter.Table:
		default:
			if err := d.engine.requireEmpty(ctx, table); err != nil {
				return err
			}
		}
	}
	return d.engine.refuseIfHeld(ctx, locks, errors.New("a server or worker is using this database; stop it first"))
}

func (e *engine) requireEmpty(ctx context.Context, table string) error {
	if slices.ContainsFunc(migrate.Tables, func(ours *schema.Table) bool { return ours.Name == table }) {
		err := e.writer.QueryRowContext(ctx, "SELECT 1 FROM `"+table+"` LIMIT 1").Scan(new(int))
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return fmt.Errorf("this database is not empty: it has %s; set PETHOME_DATA_DIR or PETHOME_DATABASE_URL to a new one", table)
}

// Release lets a restored copy make outside calls, in every process, once tx commits.
func (tx *Tx) Release(ctx context.Context) error {
	return tx.Installation.Update().SetHeld(false).Exec(ctx)
}

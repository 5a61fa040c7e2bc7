package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/pet-home/pethome/migrations"
)

// MySQL's errors for a table, column or index that is already there, or already gone.
var alreadyApplied = []uint16{1050, 1060, 1061, 1091}

// upgrade applies every migration that the database lacks.
func (d *DB) upgrade(ctx context.Context) error {
	e := d.engine
	finished, err := e.migrationLog(ctx)
	if err != nil {
		return err
	}
	if _, restoring := finished[restoreMark]; restoring {
		return ErrHalfRestored
	}
	for version := range finished {
		if !slices.ContainsFunc(e.migrations, named(version)) {
			return fmt.Errorf("it was last used by a newer Pet Home (migration %s); run that version or a later one", version)
		}
	}
	if first, last := e.migrations[0], e.migrations[len(e.migrations)-1]; finished[first.Version] && !finished[last.Version] {
		if err := d.refuseOthers(ctx, errOlderRunning); err != nil {
			return err
		}
	}
	return e.migrate(ctx, e.migrations, finished)
}

// An older version would go on writing without what the migrations add.
var errOlderRunning = errors.New("it needs migrating, but an older Pet Home is using it; stop every server and worker first")

func named(version string) func(migrations.Migration) bool {
	return func(m migrations.Migration) bool { return m.Version == version }
}

// Version names the last migration, which the open database has had.
func (d *DB) Version() string { return d.engine.migrations[len(d.engine.migrations)-1].Version }

func (e *engine) migrate(ctx context.Context, steps []migrations.Migration, finished map[string]bool) error {
	for _, migration := range steps {
		if done, started := finished[migration.Version]; !done {
			if err := e.apply(ctx, migration, started); err != nil {
				return fmt.Errorf("migration %s: %w", migration.Version, err)
			}
		}
	}
	return nil
}

// migrationLog tells, for each migration that was started, whether it finished.
func (e *engine) migrationLog(ctx context.Context) (map[string]bool, error) {
	_, err := e.writer.ExecContext(ctx,
		"CREATE TABLE IF NOT EXISTS migrations (version varchar(100) PRIMARY KEY, finished boolean NOT NULL)")
	if err != nil {
		return nil, err
	}
	rows, err := e.writer.QueryContext(ctx, "SELECT version, finished FROM migrations")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	finished := map[string]bool{}
	for rows.Next() {
		var version string
		var done bool
		if err := rows.Scan(&version, &done); err != nil {
			return nil, err
		}
		finished[version] = done
	}
	return finished, rows.Err()
}

// apply is atomic on SQLite. MySQL commits each schema change by itself, so a migration that was
// interrupted there runs again from the top, passing over what it had done.
func (e *engine) apply(ctx context.Context, migration migrations.Migration, resuming bool) (err error) {
	tx, err := e.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() {
		if rollback := tx.Rollback(); !errors.Is(rollback, sql.ErrTxDone) {
			err = errors.Join(err, rollback)
		}
	}()
	if !resuming {
		if _, err := tx.ExecContext(ctx, "INSERT INTO migrations VALUES (?, false)", migration.Version); err != nil {
			return err
		}
	}
	for _, statement := range migration.Statements {
		if _, err := tx.ExecContext(ctx, statement); err != nil && (!resuming || !isMySQLError(err, alreadyApplied...)) {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, "UPDATE migrations SET finished = true WHERE version = ?", migration.Version); err != nil {
		return err
	}
	return tx.Commit()
}

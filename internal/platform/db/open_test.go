package db_test

import (
	"context"
	"database/sql"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

func emptyDatabase(t *testing.T) db.Options {
	t.Helper()
	settings := apitest.Settings(t)
	return db.Options{URL: settings.DatabaseURL, DataDir: settings.DataDir, Clock: time.Now}
}

func open(t *testing.T, options db.Options) *db.DB {
	t.Helper()
	d, err := db.Open(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, d.Close()) })
	return d
}

// execute goes round the package, as an operator or another version would.
func execute(t *testing.T, options db.Options, statement string) {
	t.Helper()
	driver, source := "sqlite", filepath.Join(options.DataDir, "pethome.db")
	if options.URL != "" {
		config, err := db.MySQLConfig(options.URL)
		require.NoError(t, err)
		driver, source = "mysql", config.FormatDSN()
	}
	conn, err := sql.Open(driver, source)
	require.NoError(t, err)
	defer conn.Close()
	_, err = conn.ExecContext(t.Context(), statement)
	require.NoError(t, err)
}

func TestOpen_FirstStartsShareAnInstallationButNotANodeNumber(t *testing.T) {
	t.Parallel()
	options := emptyDatabase(t)
	opened, errs := make([]*db.DB, 4), make([]error, 4)
	var starts sync.WaitGroup
	for i := range opened {
		starts.Go(func() { opened[i], errs[i] = db.Open(t.Context(), options) })
	}
	starts.Wait()

	installations, nodes := map[string]bool{}, map[int64]bool{}
	for i, d := range opened {
		require.NoError(t, errs[i])
		id, err := db.Get(t.Context(), d, func(_ context.Context, tx *db.Tx) (int64, error) { return tx.NewID(), nil })
		require.NoError(t, err)
		installations[d.Home.Name], nodes[id>>12&1023] = true, true
		require.NoError(t, d.Close())
	}
	assert.Len(t, installations, 1)
	assert.Len(t, nodes, 4)
}

func TestOpen_RefusesANewerDatabase(t *testing.T) {
	t.Parallel()
	options := emptyDatabase(t)
	open(t, options)
	execute(t, options, "INSERT INTO migrations VALUES ('9999_future', true)")

	_, err := db.Open(t.Context(), options)

	assert.ErrorContains(t, err, "newer Pet Home (migration 9999_future)")
}

func TestOpen_MigratesNothingUnderARunningServer(t *testing.T) {
	t.Parallel()
	for _, hasRedis := range []bool{false, true} {
		options := emptyDatabase(t)
		older := open(t, options)
		require.NoError(t, older.Join(t.Context(), hasRedis))
		execute(t, options, "DELETE FROM migrations WHERE version = '"+older.Version()+"'")

		_, err := db.Open(t.Context(), options)

		assert.ErrorContains(t, err, "an older Pet Home is using it")
	}
}

func TestOpen_FinishesAnInterruptedMigration(t *testing.T) {
	t.Parallel()
	options := emptyDatabase(t)
	execute(t, options, "CREATE TABLE wallets (obstacle int)") // stops the first migration near its end
	_, err := db.Open(t.Context(), options)
	require.ErrorContains(t, err, "wallets")
	execute(t, options, "DROP TABLE wallets")

	wallets, err := open(t, options).Wallet.Query().All(t.Context())

	require.NoError(t, err)
	assert.Empty(t, wallets)
}

func TestJoin_AProcessWithoutRedisMustBeAlone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		first, second bool
		want          error
	}{{true, true, nil}, {true, false, db.ErrNeedsRedis}, {false, true, db.ErrNeedsRedis}, {false, false, db.ErrNeedsRedis}} {
		options := emptyDatabase(t)
		require.NoError(t, open(t, options).Join(t.Context(), c.first))
		assert.ErrorIs(t, open(t, options).Join(t.Context(), c.second), c.want, "%+v", c)
	}
}

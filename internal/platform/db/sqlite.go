package db

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"entgo.io/ent/dialect"
	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the pure Go driver
)

// Times are stored as integers, because SQLite would compare them as text.
const sqliteSettings = "_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
	"&_time_integer_format=unix_micro&_inttotime=1"

// The one writer sets the pace. It keeps 32 MB of pages, checkpoints every 16 MB, and has the journal of each bulk
// insert in memory instead of a temporary file.
const writerSettings = "_txlock=immediate&_pragma=cache_size(-32000)&_pragma=wal_autocheckpoint(4000)&_pragma=temp_store(MEMORY)"

// SQLiteFile is where the records are when there is no MySQL.
func SQLiteFile(dataDir string) string { return filepath.Join(dataDir, "pethome.db") }

func openSQLite(dataDir string) (*engine, error) {
	locks := fileLocks(filepath.Join(dataDir, "locks"))
	if err := os.MkdirAll(string(locks), 0o700); err != nil {
		return nil, err
	}
	file := url.URL{Path: filepath.ToSlash(SQLiteFile(dataDir))}
	pool := func(size int, setting string) (*sql.DB, error) {
		pool, err := sql.Open("sqlite", "file:"+file.EscapedPath()+"?"+sqliteSettings+"&"+setting)
		if err == nil {
			pool.SetMaxOpenConns(size)
			pool.SetMaxIdleConns(size)
		}
		return pool, err
	}
	reader, readerErr := pool(8, "_pragma=query_only(1)")
	writer, writerErr := pool(1, writerSettings)
	return &engine{dialect: dialect.SQLite, reader: reader, writer: writer, locks: locks}, errors.Join(readerErr, writerErr)
}

// fileLocks is a folder of files that the operating system locks.
type fileLocks string

func (l fileLocks) file(name string) *flock.Flock { return flock.New(filepath.Join(string(l), name)) }

func (l fileLocks) take(ctx context.Context, name string, wait time.Duration) (func(), error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	file := l.file(name)
	_, err := file.TryLockContext(ctx, 20*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errLockHeld
	}
	return func() { _ = file.Close() }, err
}

func (l fileLocks) held(_ context.Context, name string) (bool, error) {
	file := l.file(name)
	free, err := file.TryRLock()
	return !free, errors.Join(err, file.Close())
}

func (fileLocks) Close() error { return nil }

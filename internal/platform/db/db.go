// Package db opens the database, runs transactions and hands out ids.
package db

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/reads"
	"github.com/pet-home/pethome/migrations"
)

const (
	setUpWait   = 10 * time.Minute
	migrateLock = "migrate"
)

// Options choose the database: MySQL when URL is set, and otherwise SQLite in DataDir.
type Options struct {
	URL     string
	DataDir string
	Clock   clock.Clock
	// OnRead, when set, sees every statement that runs outside a transaction.
	OnRead func(ctx context.Context, statement string)
}

// DB is the database. Its client reads; every write goes through Tx.
type DB struct {
	*ent.Client
	// Home says which installation this is.
	Home *ent.Installation

	engine *engine
	writer *ent.Client
	clock  clock.Clock
	onRead func(context.Context, string)
	node   node
}

// engine is what differs between the databases. Reads and writes have separate pools, so that a
// transaction which consults the cache never waits for a connection that other transactions hold.
type engine struct {
	dialect        string
	reader, writer *sql.DB
	locks          namedLocks
	migrations     []migrations.Migration
	breaker        *breaker // nil for SQLite
}

// Open connects, brings the schema up to date and leases a node number.
func Open(ctx context.Context, options Options) (*DB, error) {
	d, err := connect(options)
	if err != nil {
		return nil, err
	}
	if err := d.Exclusively(ctx, migrateLock, d.prepare); err != nil {
		return nil, errors.Join(fmt.Errorf("open the database: %w", err), d.Close())
	}
	return d, nil
}

func connect(options Options) (*DB, error) {
	open, address := openMySQL, options.URL
	if address == "" {
		open, address = openSQLite, options.DataDir
	}
	engine, err := open(address)
	if err != nil {
		return nil, err
	}
	d := &DB{
		engine: engine,
		writer: ent.NewClient(ent.Driver(entsql.OpenDB(engine.dialect, engine.writer))),
		clock:  options.Clock,
		onRead: options.OnRead,
	}
	d.Client = d.readerOn(engine.reader)
	if engine.migrations, err = migrations.For(engine.dialect); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Exclusively runs set-up work in one process at a time.
func (d *DB) Exclusively(ctx context.Context, name string, work func(context.Context) error) error {
	unlock, err := d.engine.locks.take(ctx, name, setUpWait)
	if err != nil {
		return err
	}
	defer unlock()
	return work(ctx)
}

func (d *DB) prepare(ctx context.Context) (err error) {
	if err := d.upgrade(ctx); err != nil {
		return err
	}
	d.Home, err = d.Installation.Query().Only(ctx)
	if ent.IsNotFound(err) {
		d.Home, err = d.writer.Installation.Create().
			SetID(1).SetName(newName()).SetSecret([]byte(rand.Text())).Save(ctx)
	}
	if err != nil {
		return err
	}
	return d.renewLease(ctx)
}

func newName() string { return strings.ToLower(rand.Text()[:12]) }

// Close releases the process's locks and connections.
func (d *DB) Close() error {
	d.leave()
	err := errors.Join(d.engine.reader.Close(), d.engine.writer.Close(), d.engine.locks.Close())
	if b := d.engine.breaker; b != nil {
		// With MySQL an error here only says that some idle connection was lost in an earlier outage.
		_ = b.probe.Close()
		return nil
	}
	return err
}

// Ping reports whether the database answers.
func (d *DB) Ping(ctx context.Context) error { return d.engine.reader.PingContext(ctx) }

// Parallel reports whether two transactions can write at once.
func (d *DB) Parallel() bool { return d.engine.dialect != dialect.SQLite }

// Snapshot lets read see the records as they were at one moment, while writers go on.
func (d *DB) Snapshot(ctx context.Context, read func(*ent.Client) error) error {
	options := &sql.TxOptions{ReadOnly: true}
	if d.engine.dialect == dialect.MySQL {
		options.Isolation = sql.LevelRepeatableRead
	}
	tx, err := d.engine.reader.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	return errors.Join(read(d.readerOn(tx)), tx.Rollback())
}

func (d *DB) readerOn(conn entsql.ExecQuerier) *ent.Client {
	return ent.NewClient(ent.Driver(notedDriver{entsql.NewDriver(d.engine.dialect, entsql.Conn{ExecQuerier: conn}), d.onRead}))
}

// notedDriver tells the request's log of each read that the cache did not make.
type notedDriver struct {
	*entsql.Driver
	onRead func(context.Context, string)
}

func (d notedDriver) Query(ctx context.Context, statement string, args, rows any) error {
	reads.From(ctx).Live()
	if d.onRead != nil {
		d.onRead(ctx, statement)
	}
	return d.Driver.Query(ctx, statement, args, rows)
}

// Sign proves that this installation wrote the formatted text. Start the text with what it is for.
func (d *DB) Sign(format string, args ...any) []byte {
	mac := hmac.New(sha256.New, d.Home.Secret)
	mac.Write(fmt.Appendf(nil, format, args...))
	return mac.Sum(nil)
}

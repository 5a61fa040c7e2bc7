package db

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/counter"
	"github.com/pet-home/pethome/internal/platform/clock"
)

const (
	txTimeout  = 20 * time.Second
	txAttempts = 4
	// The database may go on with a commit for this long after its connection has broken.
	commitLinger = time.Second
)

// ErrCommit marks a failure after which the transaction may or may not have been committed.
var ErrCommit = errors.New("commit")

// ErrLostRace has a transaction run again, after another has inserted the row that it was about to.
var ErrLostRace = errors.New("another transaction got there first")

// MySQL's errors for a deadlock, a lock wait that timed out and a snapshot conflict.
var conflicts = []uint16{1213, 1205, 1020}

// Tx is one transaction, at READ COMMITTED. Take locks in this order, and by ascending id within
// a table: users, orders, payments, stores, rotas, flash sales, categories, products, pets, wallets, posts,
// conversations, disputes, feedback, reviews, announcements, inboxes, counters.
type Tx struct {
	*ent.Tx
	db    *DB
	clock clock.Clock
	last  []func(context.Context) error
	after []func(context.Context)
	doubt []func(context.Context)
	notes map[any]any
}

// Tx commits what work does, or nothing if it fails. After a deadlock, work runs again.
// A caller that hangs up does not interrupt it, so what follows a commit always runs.
func (d *DB) Tx(ctx context.Context, work func(context.Context, *Tx) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), txTimeout)
	defer cancel()
	if err := d.renewLease(ctx); err != nil {
		return fmt.Errorf("lease a node number: %w", err)
	}
	for attempt := 1; ; attempt++ {
		err := d.attempt(ctx, work)
		if attempt == txAttempts || !isMySQLError(err, conflicts...) && !errors.Is(err, ErrLostRace) {
			return err
		}
		clock.Sleep(ctx, rand.N(time.Duration(attempt)*10*time.Millisecond))
	}
}

// Get is Tx for work with a result.
func Get[T any](ctx context.Context, d *DB, work func(context.Context, *Tx) (T, error)) (T, error) {
	var result, none T
	err := d.Tx(ctx, func(ctx context.Context, tx *Tx) (err error) {
		result, err = work(ctx, tx)
		return err
	})
	if err != nil {
		return none, err
	}
	return result, nil
}

func (d *DB) attempt(ctx context.Context, work func(context.Context, *Tx) error) error {
	inner, err := d.writer.Tx(ctx)
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer func() { _ = inner.Rollback() }() // does nothing after a commit
	tx := &Tx{Tx: inner, db: d, clock: d.clock.For(ctx)}
	if err := work(ctx, tx); err != nil {
		return err
	}
	for i := 0; i < len(tx.last); i++ { // which can grow meanwhile
		if err := tx.last[i](ctx); err != nil {
			return err
		}
	}
	if err := inner.Commit(); err != nil {
		tx.followDoubt(ctx)
		time.AfterFunc(commitLinger, func() { tx.followDoubt(context.WithoutCancel(ctx)) })
		return fmt.Errorf("%w: %w", ErrCommit, err)
	}
	for _, follow := range tx.after {
		follow(ctx)
	}
	return nil
}

func (tx *Tx) followDoubt(ctx context.Context) {
	for _, follow := range tx.doubt {
		follow(ctx)
	}
}

// NewID returns an id that no row of any table has.
func (tx *Tx) NewID() int64 { return tx.db.node.ids.Next(time.Now()) }

// Now is the business time. Ask after taking locks, which can mean a wait.
func (tx *Tx) Now() time.Time { return tx.clock.Now(context.Background()) }

// BeforeCommit puts work off to the end of the transaction, for the locks that come last.
func (tx *Tx) BeforeCommit(finish func(context.Context) error) { tx.last = append(tx.last, finish) }

// AfterCommit runs follow once the transaction has committed, and never otherwise.
func (tx *Tx) AfterCommit(follow func(context.Context)) { tx.after = append(tx.after, follow) }

// IfInDoubt runs follow when the commit gets no answer, and so may have happened without AfterCommit's functions.
// It runs at once, and again a moment later.
func (tx *Tx) IfInDoubt(follow func(context.Context)) { tx.doubt = append(tx.doubt, follow) }

// Gather collects items under owner, and hands them all to flush, once, after the commit.
// These run before AfterCommit's functions, so an event never overtakes the invalidation behind it.
func Gather[T any](tx *Tx, owner any, flush func(context.Context, []T), items ...T) {
	gathered, ok := tx.notes[owner].(*[]T)
	if !ok {
		if tx.notes == nil {
			tx.notes = map[any]any{}
		}
		gathered = new([]T)
		tx.notes[owner] = gathered
		tx.after = append([]func(context.Context){func(ctx context.Context) { flush(ctx, *gathered) }}, tx.after...)
	}
	*gathered = append(*gathered, items...)
}

// LockCounter returns the named counter, which starts at zero, locked until the transaction ends.
func (tx *Tx) LockCounter(ctx context.Context, name string) (*ent.Counter, error) {
	row, err := tx.Counter.Query().Where(counter.Name(name), ForUpdate).Only(ctx)
	if ent.IsNotFound(err) {
		row, err = tx.Counter.Create().SetID(tx.NewID()).SetName(name).Save(ctx)
	}
	if ent.IsConstraintError(err) {
		return nil, ErrLostRace
	}
	return row, err
}

// Next advances the named counter. Its numbers have no gaps and follow commit order.
func (tx *Tx) Next(ctx context.Context, name string) (int64, error) { return tx.Advance(ctx, name, 1) }

// Advance adds to the named counter, and returns where it then stands.
func (tx *Tx) Advance(ctx context.Context, name string, by int64) (int64, error) {
	row, err := tx.LockCounter(ctx, name)
	if err != nil {
		return 0, err
	}
	return row.Value + by, tx.Counter.Update().Where(counter.ID(row.ID)).AddValue(by).Exec(ctx)
}

// SetCounter gives the named counter a value.
func (tx *Tx) SetCounter(ctx context.Context, name string, value int64) error {
	row, err := tx.LockCounter(ctx, name)
	if err != nil {
		return err
	}
	return tx.Counter.Update().Where(counter.ID(row.ID)).SetValue(value).Exec(ctx)
}

// Counted reads where the named counter stands, without locking it.
func Counted(ctx context.Context, counters *ent.CounterClient, name string) (int64, error) {
	row, err := OrNil(counters.Query().Where(counter.Name(name)).Only(ctx))
	if row == nil {
		return 0, err
	}
	return row.Value, nil
}

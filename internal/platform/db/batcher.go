package db

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

const maxBatch = 256

// Outcome is what became of one item of a batch.
type Outcome[T any] struct {
	Value T
	Err   error
}

// Decide gives each item its outcome. A refusal is that item's alone, and a fault is the whole batch's.
func Decide[In, Out any](items []In, decide func(In) (Out, error)) ([]Outcome[Out], error) {
	outcomes := make([]Outcome[Out], len(items))
	for i, item := range items {
		value, err := decide(item)
		if err != nil && apperr.Of(err) == nil {
			return nil, err
		}
		outcomes[i] = Outcome[Out]{value, err}
	}
	return outcomes, nil
}

// Batcher lets requests that arrive together share a transaction. Nobody waits for a batch to
// fill: a lone item runs at once, and those that arrive meanwhile form the next batch.
type Batcher[In, Out any] struct {
	db *DB
	// work returns an outcome for each item. Its own error rolls all of them back.
	work func(context.Context, *Tx, []In) ([]Outcome[Out], error)

	mu      sync.Mutex
	waiting []*ticket[In, Out]
	idle    int
}

type ticket[In, Out any] struct {
	item In
	done chan Outcome[Out]
}

// NewBatcher makes a batcher that runs work in its transactions.
func NewBatcher[In, Out any](d *DB, work func(context.Context, *Tx, []In) ([]Outcome[Out], error)) *Batcher[In, Out] {
	b := &Batcher[In, Out]{db: d, work: work, idle: 1}
	if d.Parallel() {
		b.idle = 2 // one batch is decided while the other waits for the database
	}
	return b
}

// Do returns when the item's batch has committed.
func (b *Batcher[In, Out]) Do(item In) (Out, error) {
	t := &ticket[In, Out]{item, make(chan Outcome[Out], 1)}
	b.mu.Lock()
	b.waiting = append(b.waiting, t)
	if b.idle > 0 {
		b.idle--
		go b.drain()
	}
	b.mu.Unlock()
	outcome := <-t.done
	return outcome.Value, outcome.Err
}

func (b *Batcher[In, Out]) drain() {
	for batch := b.next(); len(batch) > 0; batch = b.next() {
		b.run(batch)
	}
}

func (b *Batcher[In, Out]) next() []*ticket[In, Out] {
	b.mu.Lock()
	defer b.mu.Unlock()
	size := min(len(b.waiting), maxBatch)
	batch := b.waiting[:size:size]
	if b.waiting = b.waiting[size:]; size == 0 {
		b.waiting = nil
		b.idle++
	}
	return batch
}

func (b *Batcher[In, Out]) run(batch []*ticket[In, Out]) {
	began := false
	outcomes, err := Get(context.Background(), b.db, func(ctx context.Context, tx *Tx) (_ []Outcome[Out], err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		began = true
		return b.work(ctx, tx, Map(batch, func(t *ticket[In, Out]) In { return t.item }))
	})
	// A fault that one item may have caused must not fail its neighbours, so each gets a try alone.
	alone := began && len(batch) > 1 && !errors.Is(err, ErrCommit) && !errors.Is(err, context.DeadlineExceeded)
	for i, t := range batch {
		switch {
		case err == nil:
			t.done <- outcomes[i]
		case alone:
			go b.run(batch[i : i+1])
		default:
			t.done <- Outcome[Out]{Err: err}
		}
	}
}

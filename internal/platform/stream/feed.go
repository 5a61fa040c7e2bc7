package stream

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
)

const (
	// After a gap, whatever changed this recently is read again. It covers the time taken to
	// notice the gap, a slow commit, and hosts whose clocks differ a little.
	lookBack   = 10 * time.Second
	retryDelay = 250 * time.Millisecond
	loadChunk  = 500
	// A follower that falls this far behind is cut off.
	followerBuffer = 512
)

// Change describes a record as it is now.
type Change struct {
	ID int64
	// Audience holds the ids, of people or stores, under which readers follow the record.
	Audience []int64
	// Revision differs whenever readers should see the record again.
	Revision string `json:"-"`
}

// Source reads the records of a feed from the database.
type Source[T any] struct {
	Load func(ctx context.Context, ids []int64) ([]T, error)
	// ChangedSince is nil for records that are followed by their own id.
	ChangedSince func(ctx context.Context, since time.Time) ([]int64, error)
	Describe     func(T) Change
}

// Feed pushes the current state of records, and may coalesce quick changes into one event.
// Each is loaded once per process, however many readers follow it, and not at all without any.
type Feed[T any] struct {
	source  Source[T]
	clock   clock.Clock
	log     *slog.Logger
	readers readers[follower[T]]
	publish func([]Change)
	wake    Signal
	listen  func(ids []int64, gapFrom time.Time)

	mu      sync.Mutex
	pending []int64
	gapFrom time.Time

	// What was pushed lately, so that reading again after a gap repeats nothing.
	pushed, pushedBefore map[int64]string
}

// NewFeed makes a feed, which delivers while Run is running.
func NewFeed[T any](events *bus.Bus, name string, now clock.Clock, log *slog.Logger, source Source[T]) *Feed[T] {
	f := &Feed[T]{source: source, clock: now, log: log, wake: NewSignal(), pushed: map[int64]string{}}
	f.publish = bus.Topic(events, name, func(changes []Change) {
		for _, change := range changes {
			if slices.ContainsFunc(change.Audience, f.readers.follow) {
				f.enqueue([]int64{change.ID}, time.Time{})
			}
		}
		if f.listen != nil {
			f.listen(db.Map(changes, func(change Change) int64 { return change.ID }), time.Time{})
		}
	})
	events.OnGap(func(reach time.Duration) {
		from := now().UTC().Add(-lookBack - reach)
		if !f.readers.none() {
			f.enqueue(nil, from)
		}
		if f.listen != nil {
			f.listen(nil, from)
		}
	})
	return f
}

// Listen has one function hear of every change: by its id or, after a gap, by the time from which some may
// have been missed. Call it before the bus runs. The function must not block.
func (f *Feed[T]) Listen(hear func(ids []int64, gapFrom time.Time)) { f.listen = hear }

// Changed wakes the records' readers on every server, once tx commits or may have.
func (f *Feed[T]) Changed(tx *db.Tx, changes ...Change) {
	publish := func(context.Context) { f.publish(changes) }
	tx.AfterCommit(publish)
	tx.IfInDoubt(publish)
}

// Follow delivers the records whose audience holds id, until ctx ends.
func (f *Feed[T]) Follow(ctx context.Context, id int64) <-chan T {
	return f.follow(ctx, id, &follower[T]{})
}

// FollowSome is Follow for only the records that match. The function must not block.
func (f *Feed[T]) FollowSome(ctx context.Context, id int64, matches func(T) bool) <-chan T {
	return f.follow(ctx, id, &follower[T]{matches: matches})
}

// FollowRecord delivers a record whose audience is its own id: as it is now, and then as it changes.
func (f *Feed[T]) FollowRecord(ctx context.Context, id int64) <-chan T {
	defer f.enqueue([]int64{id}, time.Time{})
	return f.follow(ctx, id, &follower[T]{owed: true})
}

func (f *Feed[T]) follow(ctx context.Context, id int64, reader *follower[T]) <-chan T {
	reader.events, reader.cutOff = make(chan T, followerBuffer), func() { Stop(ctx, ErrTooSlow) }
	f.readers.add(ctx, id, reader)
	return reader.events
}

type follower[T any] struct {
	events  chan T
	cutOff  func()
	matches func(T) bool
	owed    bool // the current state, even if that has not changed
}

// send never waits.
func (f *follower[T]) send(event T) {
	if f.matches != nil && !f.matches(event) {
		return
	}
	select {
	case f.events <- event:
	default:
		f.cutOff()
	}
}

func (f *Feed[T]) enqueue(ids []int64, gapFrom time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pending = append(f.pending, ids...)
	if f.gapFrom.IsZero() || !gapFrom.IsZero() && gapFrom.Before(f.gapFrom) {
		f.gapFrom = gapFrom
	}
	f.wake.Raise()
}

// Run delivers changes until ctx ends.
func (f *Feed[T]) Run(ctx context.Context) {
	forget := time.NewTicker(2 * lookBack)
	defer forget.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-forget.C:
			f.pushed, f.pushedBefore = map[int64]string{}, f.pushed
		case <-f.wake:
			f.mu.Lock()
			ids, gapFrom := f.pending, f.gapFrom
			f.pending, f.gapFrom = nil, time.Time{}
			f.mu.Unlock()
			if err := f.deliver(ctx, ids, gapFrom); err != nil && clock.Sleep(ctx, retryDelay) {
				f.log.WarnContext(ctx, "could not load a subscription's events; trying again", "error", err)
				f.enqueue(ids, gapFrom)
			}
		}
	}
}

func (f *Feed[T]) deliver(ctx context.Context, ids []int64, gapFrom time.Time) error {
	if !gapFrom.IsZero() && f.source.ChangedSince == nil {
		ids = append(f.readers.followed(), ids...)
	} else if !gapFrom.IsZero() {
		missed, err := f.source.ChangedSince(ctx, gapFrom)
		if err != nil {
			return err
		}
		ids = slices.Concat(missed, ids)
	}
	for chunk := range slices.Chunk(ids, loadChunk) {
		records, err := f.source.Load(ctx, chunk)
		if err != nil {
			return err
		}
		for _, record := range records {
			change := f.source.Describe(record)
			changed := cmp.Or(f.pushed[change.ID], f.pushedBefore[change.ID]) != change.Revision
			f.pushed[change.ID] = change.Revision
			for _, id := range change.Audience {
				f.readers.each(id, func(reader *follower[T]) {
					if changed || reader.owed {
						reader.owed = false
						reader.send(record)
					}
				})
			}
		}
	}
	return nil
}

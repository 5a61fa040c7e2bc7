package stream

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/reads"
)

const (
	// A reader holds at most this many entries, and a topic keeps as many for those who are up to date.
	tailLength = 64
	// The bus cannot report every loss: a process may commit and die before this one has heard of it.
	recheck = 5 * time.Second
)

// LogSource reads logs from the database. The entries of each topic are numbered from 1 without
// gaps, in the order of their commits.
type LogSource[T any] struct {
	// Read returns up to limit entries that follow a number, in order.
	Read func(ctx context.Context, topic, after int64, limit int) ([]T, error)
	// Heads returns the last number of each topic.
	Heads func(ctx context.Context, topics []int64) (map[int64]int64, error)
}

// Head is the last number of a topic.
type Head struct{ Topic, Seq int64 }

// Log delivers every entry exactly once and in order. Nothing is pushed to a reader: it is woken, and
// takes what follows its own cursor, so a slow one holds nobody up and fills no buffer.
type Log[T any] struct {
	source  LogSource[T]
	log     *slog.Logger
	publish func([]Head)
	gap     Signal

	mu     sync.Mutex
	topics map[int64]*topic[T]
}

// topic exists while it has readers in this process.
type topic[T any] struct {
	id      int64
	head    atomic.Int64
	readers map[Signal]struct{} // guarded by the log

	loading sync.Mutex
	tail    []T   // the latest entries that were read
	tailEnd int64 // the number of the last of them
}

// NewLog makes a log, which recovers from gaps while Run is running.
func NewLog[T any](events *bus.Bus, name string, log *slog.Logger, source LogSource[T]) *Log[T] {
	l := &Log[T]{source: source, log: log, gap: NewSignal(), topics: map[int64]*topic[T]{}}
	l.publish = bus.Topic(events, name, l.advance)
	events.OnGap(func(time.Duration) { l.gap.Raise() })
	return l
}

// Appended wakes the topics' readers on every server, once tx commits.
func (l *Log[T]) Appended(tx *db.Tx, heads ...Head) {
	tx.AfterCommit(func(context.Context) { l.publish(heads) })
}

func (l *Log[T]) advance(heads []Head) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, head := range heads {
		if t := l.topics[head.Topic]; t != nil && head.Seq > t.head.Load() {
			t.head.Store(head.Seq)
			for wake := range t.readers {
				wake.Raise()
			}
		}
	}
}

// Topics lists those that have readers in this process.
func (l *Log[T]) Topics() []int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.topics))
}

// Run reads every topic's head from the database after each gap, and now and then without one, until ctx ends.
func (l *Log[T]) Run(ctx context.Context) {
	trouble := clock.Trouble(l.log, "cannot catch subscriptions up")
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.gap:
		case <-time.After(recheck):
		}
		err := l.CatchUp(ctx)
		if trouble(ctx, err); err != nil && clock.Sleep(ctx, retryDelay) {
			l.gap.Raise()
		}
	}
}

// CatchUp lets every reader take all that has been committed, whether or not the bus has told of it.
func (l *Log[T]) CatchUp(ctx context.Context) error {
	_, err := l.refresh(ctx, l.Topics())
	return err
}

func (l *Log[T]) refresh(ctx context.Context, topics []int64) (map[int64]int64, error) {
	all := map[int64]int64{}
	for chunk := range slices.Chunk(topics, loadChunk) {
		heads, err := l.source.Heads(ctx, chunk)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, heads)
		l.advance(db.Map(chunk, func(id int64) Head { return Head{id, heads[id]} }))
	}
	return all, nil
}

// Cursor is one reader's place in one topic.
type Cursor[T any] struct {
	// After is the number of the last entry that Take has returned.
	After int64
	// Opened is where the topic ended when the reader came. What follows it is live.
	Opened int64

	log   *Log[T]
	topic *topic[T]
}

// Open places a reader at the end of a topic, and raises wake at each new entry until ctx ends.
// It joins the bus before it looks for that end, so nothing can fall in between.
func (l *Log[T]) Open(ctx context.Context, id int64, wake Signal) (*Cursor[T], error) {
	l.mu.Lock()
	t := l.topics[id]
	if t == nil {
		t = &topic[T]{id: id, readers: map[Signal]struct{}{}}
		l.topics[id] = t
	}
	t.readers[wake] = struct{}{}
	l.mu.Unlock()
	context.AfterFunc(ctx, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if delete(t.readers, wake); len(t.readers) == 0 {
			delete(l.topics, id)
		}
	})
	heads, err := l.refresh(ctx, []int64{id})
	return &Cursor[T]{After: heads[id], Opened: heads[id], log: l, topic: t}, err
}

// Rewind has the reader replay what follows a number, and reports false for one that is not in the log.
func (c *Cursor[T]) Rewind(after int64) bool {
	c.After = after
	return 0 <= after && after <= c.Opened
}

// Take returns the next entries, or none when the reader is up to date. They are shared with other
// readers and must not be changed.
func (c *Cursor[T]) Take(ctx context.Context) ([]T, error) {
	if c.After >= c.topic.head.Load() {
		return nil, nil
	}
	entries, behind, err := c.fromTail(ctx)
	if behind {
		entries, err = c.log.source.Read(ctx, c.topic.id, c.After, tailLength)
	}
	c.After += int64(len(entries))
	return entries, err
}

// fromTail loads new entries once for all of the topic's readers.
func (c *Cursor[T]) fromTail(ctx context.Context) (entries []T, behind bool, err error) {
	t := c.topic
	t.loading.Lock()
	defer t.loading.Unlock()
	if c.After < t.tailEnd-int64(len(t.tail)) {
		return nil, true, nil
	}
	if c.After >= t.tailEnd {
		if entries, err = c.log.source.Read(ctx, t.id, c.After, tailLength); err != nil {
			return nil, false, err
		}
		if c.After > t.tailEnd {
			t.tail = nil
		}
		t.tail = slices.Concat(t.tail[max(0, len(t.tail)+len(entries)-tailLength):], entries)
		t.tailEnd = c.After + int64(len(entries))
	}
	return t.tail[len(t.tail)-int(t.tailEnd-c.After):], false, nil
}

// Pump delivers whatever take returns, and waits for wake whenever that is nothing. A refusal from take
// ends the subscription, and so does a fault, after which the client resumes from its cursor.
func Pump[T any](ctx context.Context, wake Signal, take func(context.Context) ([]T, error)) <-chan T {
	events := make(chan T)
	ctx = reads.Unlogged(ctx)
	go func() {
		for {
			batch, err := take(ctx)
			if err != nil {
				Stop(ctx, err)
				return
			}
			for _, event := range batch {
				select {
				case events <- event:
				case <-ctx.Done():
					return
				}
			}
			if len(batch) == 0 {
				select {
				case <-wake:
				case <-ctx.Done():
					return
				}
			}
		}
	}()
	return events
}

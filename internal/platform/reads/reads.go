// Package reads notes what a request consulted, which decides whether and for whom its response
// can be kept. The cache, the clock, the database and authz report here, so business code never does.
package reads

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Version is the state of one cache key when it was read.
type Version struct {
	key, all *atomic.Uint32
	seen     uint32
}

// VersionOf reads the counter of a key, and the one that advances every key in a single step.
func VersionOf(key, all *atomic.Uint32) Version { return Version{key, all, key.Load() + all.Load()} }

// Current reports that the key has not changed since.
func (v Version) Current() bool { return v.key.Load()+v.all.Load() == v.seen }

// Log is the record of one request. A nil Log ignores what it is told.
type Log struct {
	private, volatile atomic.Bool

	mu       sync.Mutex
	versions []Version
	until    time.Time
	deadline Deadline
	scratch  map[any]any
}

type logKey struct{}

// Start begins a new log, which hides any earlier one in ctx.
func Start(ctx context.Context) (context.Context, *Log) {
	log := new(Log)
	return context.WithValue(ctx, logKey{}, log), log
}

// Unlogged hides the request's log from work that its response does not depend on.
func Unlogged(ctx context.Context) context.Context {
	return context.WithValue(ctx, logKey{}, (*Log)(nil))
}

// From returns the request's log.
func From(ctx context.Context) *Log {
	log, _ := ctx.Value(logKey{}).(*Log)
	return log
}

// Key notes a cache key, whose value may be used until the given time.
func (l *Log) Key(version Version, until time.Time) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.versions = append(l.versions, version)
	if l.until.IsZero() || until.Before(l.until) {
		l.until = until
	}
}

// Deadline is a moment of business time at which an answer changes. The zero value never comes.
type Deadline struct {
	At  time.Time
	Now func() time.Time
}

// Passed reports that the moment has come.
func (d Deadline) Passed() bool { return d.Now != nil && !d.Now().Before(d.At) }

// Until notes that the answer holds only before the deadline.
func (l *Log) Until(deadline Deadline) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.deadline.Now == nil || deadline.At.Before(l.deadline.At) {
		l.deadline = deadline
	}
}

// Deadline is the earliest that was noted.
func (l *Log) Deadline() Deadline {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.deadline
}

// Caller notes that the answer depends on who asks.
func (l *Log) Caller() {
	if l != nil {
		l.private.Store(true)
	}
}

// Live notes something that can change without notice: the clock, or the database itself.
func (l *Log) Live() {
	if l != nil {
		l.volatile.Store(true)
	}
}

// Private reports that the response is for this caller alone.
func (l *Log) Private() bool { return l.private.Load() }

// Keepable returns the keys that the response was built from and when the first of them lapses,
// which is zero without keys. It returns false for a response that must not be kept.
func (l *Log) Keepable() ([]Version, time.Time, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.versions, l.until, !l.volatile.Load()
}

// Scratch returns the T that owner keeps for the length of this request.
func Scratch[T any](l *Log, owner any) *T {
	if l == nil {
		return new(T)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	kept, ok := l.scratch[owner].(*T)
	if !ok {
		if l.scratch == nil {
			l.scratch = map[any]any{}
		}
		kept = new(T)
		l.scratch[owner] = kept
	}
	return kept
}

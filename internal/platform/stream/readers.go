// Package stream feeds subscriptions from the database, when the bus says that there is news.
package stream

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
)

// ErrTooSlow stops a reader that cannot keep up, so that it knows to reconnect.
var ErrTooSlow = errors.New("the reader is too slow")

type stopKey struct{}

// WithStop tells the streams under ctx how to end their subscription with an error.
// The function must not block.
func WithStop(ctx context.Context, stop func(error)) context.Context {
	return context.WithValue(ctx, stopKey{}, stop)
}

// Stop ends the subscription that ctx belongs to.
func Stop(ctx context.Context, err error) { ctx.Value(stopKey{}).(func(error))(err) }

// readers are this process's subscribers, by the id of what they follow.
type readers[R any] struct {
	mu        sync.RWMutex
	following map[int64]map[*R]struct{}
}

// add registers a reader until ctx ends.
func (r *readers[R]) add(ctx context.Context, id int64, reader *R) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.following == nil {
		r.following = map[int64]map[*R]struct{}{}
	}
	if r.following[id] == nil {
		r.following[id] = map[*R]struct{}{}
	}
	r.following[id][reader] = struct{}{}
	context.AfterFunc(ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if delete(r.following[id], reader); len(r.following[id]) == 0 {
			delete(r.following, id)
		}
	})
}

func (r *readers[R]) follow(id int64) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.following[id] != nil
}

func (r *readers[R]) followed() []int64 {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Collect(maps.Keys(r.following))
}

func (r *readers[R]) none() bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return len(r.following) == 0
}

func (r *readers[R]) each(id int64, visit func(*R)) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for reader := range r.following[id] {
		visit(reader)
	}
}

// Signal wakes one goroutine, and never blocks whoever raises it.
type Signal chan struct{}

// NewSignal makes a signal that is not raised.
func NewSignal() Signal { return make(Signal, 1) }

// Raise has the waiting goroutine wake at least once more.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

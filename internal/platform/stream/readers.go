// Package stream feeds subscriptions from the database, when the bus says that there is news.
package stream

import (
	"context"
	"sync"
)

// A reader that falls this far behind is cut off.
const readerBuffer = 512

type cutOffKey struct{}

// WithCutOff tells the streams under ctx how to drop a reader that cannot keep up, so that it
// knows to reconnect. The function must not block.
func WithCutOff(ctx context.Context, cutOff func()) context.Context {
	return context.WithValue(ctx, cutOffKey{}, cutOff)
}

// readers are this process's subscribers, by the id of what they follow.
type readers[T any] struct {
	mu        sync.RWMutex
	following map[int64]map[chan T]func()
}

// add registers a reader until ctx ends.
func (r *readers[T]) add(ctx context.Context, id int64) <-chan T {
	events := make(chan T, readerBuffer)
	cutOff := ctx.Value(cutOffKey{}).(func())
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.following == nil {
		r.following = map[int64]map[chan T]func(){}
	}
	if r.following[id] == nil {
		r.following[id] = map[chan T]func(){}
	}
	r.following[id][events] = cutOff
	context.AfterFunc(ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if delete(r.following[id], events); len(r.following[id]) == 0 {
			delete(r.following, id)
		}
	})
	return events
}

func (r *readers[T]) follow(id int64) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.following[id] != nil
}

func (r *readers[T]) none() bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return len(r.following) == 0
}

// send never waits for a reader.
func (r *readers[T]) send(id int64, event T) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for events, cutOff := range r.following[id] {
		select {
		case events <- event:
		default:
			cutOff()
		}
	}
}

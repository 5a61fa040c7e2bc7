package cache

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/pet-home/pethome/internal/platform/reads"
)

const (
	loadTimeout = 10 * time.Second

	lanesPerTable = 2
	// A slow load holds up the next one no longer than this.
	laneWait = 10 * time.Millisecond
	// Nobody joins a flight that has this many keys.
	fullFlight = 200
)

// flight is entries that are loaded together.
type flight struct {
	entries []*entry
	ready   chan struct{}
}

// lanes let readers of one table share round trips. While every lane is taken, their keys gather in one flight.
type lanes struct {
	taken    chan struct{}
	boarding *flight // under the cache's lock
}

func newLanes() *lanes { return &lanes{taken: make(chan struct{}, lanesPerTable)} }

func (l *lanes) enter() (leave func()) {
	select {
	case l.taken <- struct{}{}:
		return func() { <-l.taken }
	case <-time.After(laneWait):
		return func() {}
	}
}

// rebuild loads the keys that nobody here is loading yet, and returns an entry to wait on for each.
func (c *Cache) rebuild(ctx context.Context, from source, keys []key) []*entry {
	entries, own := c.board(from.lanes, keys)
	if own == nil {
		return entries
	}
	if from.lanes != nil {
		defer from.lanes.enter()()
		c.mu.Lock()
		if from.lanes.boarding == own {
			from.lanes.boarding = nil
		}
		c.mu.Unlock()
	}
	// Other readers wait for this load, so it outlives the request that began it.
	ctx, cancel := context.WithTimeout(reads.Unlogged(context.WithoutCancel(ctx)), loadTimeout)
	defer cancel()
	c.finish(own.entries, c.fillSafely(ctx, from, own.entries))
	close(own.ready)
	return entries
}

// board finds each key a flight. It also returns the new one that the caller must load, if any.
func (c *Cache) board(l *lanes, keys []key) (entries []*entry, own *flight) {
	entries = make([]*entry, len(keys))
	c.mu.Lock()
	defer c.mu.Unlock()
	var next *flight
	if l != nil && l.boarding != nil && len(l.boarding.entries) < fullFlight {
		next = l.boarding
	}
	for i, k := range keys {
		if entries[i] = c.loading[k]; entries[i] != nil && entries[i].version.Current() {
			continue
		}
		if next == nil {
			own = &flight{ready: make(chan struct{})}
			next = own
		}
		entries[i] = &entry{key: k, version: reads.VersionOf(c.counter(k.group), &c.epoch), ready: next.ready}
		c.loading[k], next.entries = entries[i], append(next.entries, entries[i])
	}
	if l != nil && own != nil {
		l.boarding = own
	}
	return entries, own
}

// fillSafely reports a panic as an error, since in a background reload it would end the process.
func (c *Cache) fillSafely(ctx context.Context, from source, entries []*entry) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return c.fill(ctx, from, entries)
}

func (c *Cache) finish(entries []*entry, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range entries {
		if e.err = err; err == nil && !c.bypassed() && e.version.Current() {
			c.local.Set(e.key, e)
		}
		if c.loading[e.key] == e {
			delete(c.loading, e.key)
		}
	}
}

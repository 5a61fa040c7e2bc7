package limit

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/metrics"
)

const (
	// patience is the longest that work waits for a place.
	patience = 2 * time.Second
	// An overload is over once nothing has been shed for this long.
	calm = time.Second
)

// ErrBusy turns work away before any of it is done, so trying again is safe.
var ErrBusy = apperr.Later(time.Second, "The server is busy, and has not run this.", "服务器繁忙，请求未被执行，")

// Capacity bounds how much of something is in hand at once, and how much waits for it, first come first served.
type Capacity struct {
	name                string
	places              *semaphore.Weighted
	longLine, shortLine int64
	waiting             atomic.Int64
	overflowed          atomic.Pointer[time.Time]
}

// NewCapacity makes one with this many places.
func NewCapacity(name string, places, maxWaiting int64) *Capacity {
	return &Capacity{name: name, places: semaphore.NewWeighted(places), longLine: maxWaiting, shortLine: maxWaiting}
}

// InOverload lets fewer wait for as long as work is being shed. A long line absorbs a burst, but in a lasting
// overload it only costs time and memory.
func (c *Capacity) InOverload(maxWaiting int64) *Capacity {
	c.shortLine = maxWaiting
	return c
}

func (c *Capacity) maxWaiting() int64 {
	if last := c.overflowed.Load(); last != nil && time.Since(*last) < calm {
		return c.shortLine
	}
	return c.longLine
}

// Enter takes places, which Leave gives back, or sheds the work.
func (c *Capacity) Enter(ctx context.Context, places int64) error {
	if c.places.TryAcquire(places) {
		return nil
	}
	defer c.waiting.Add(-1)
	if c.waiting.Add(1) <= c.maxWaiting() {
		patient, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if c.places.Acquire(patient, places) == nil {
			return nil
		} else if ctx.Err() != nil {
			return c.shed() // a client that leaves is no sign of overload
		}
	}
	return c.overflow()
}

// Screen sheds work that Enter would, before anything is spent on it.
func (c *Capacity) Screen() error {
	if c.waiting.Load() >= c.maxWaiting() {
		return c.overflow()
	}
	return nil
}

func (c *Capacity) overflow() error {
	c.overflowed.Store(new(time.Now()))
	return c.shed()
}

func (c *Capacity) shed() error {
	metrics.Limited.WithLabelValues(c.name).Inc()
	return ErrBusy
}

// Leave gives places back.
func (c *Capacity) Leave(places int64) { c.places.Release(places) }

// Package cache is a typed read-through cache: a bounded local tier, over Redis when there is one.
//
// Each key has a version counter, which a change advances after its commit. An entry remembers the
// version from before it was loaded and is good only while that stands, so a slow reader cannot put
// back an old value. Whole responses are checked against the same counters.
package cache

import (
	"context"
	"hash/maphash"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/redis/go-redis/v9"

	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/metrics"
	"github.com/pet-home/pethome/internal/platform/reads"
)

const (
	maxLifetime  = time.Minute
	missLifetime = 5 * time.Second
	// An entry that is read this close to its end is reloaded in the background.
	reloadAhead = 10 * time.Second

	localBytes    = 384 << 20
	entryOverhead = 512
	// Keys share counters by hash. A collision costs one needless reload.
	counters = 1 << 18
)

// group is the unit of invalidation: one record, or every query of one owner.
type group struct {
	Table string `json:"t"`
	Owner int64  `json:"o"`
}

type key struct {
	group
	variant string
}

type entry struct {
	key     key
	version reads.Version

	// These are set before ready is closed. A nil value means that there is no such record.
	value   any
	size    int
	expires time.Time
	err     error
	ready   chan struct{}

	reloading atomic.Bool
	counted   atomic.Bool // as a miss, towards loading the Bloom filter
}

func (e *entry) fresh(now time.Time) bool { return e.version.Current() && now.Before(e.expires) }

// Cache holds the entries of all tables.
type Cache struct {
	local    Bounded[key, *entry]
	versions [counters]atomic.Uint32
	epoch    atomic.Uint32 // advancing it drops everything
	seed     maphash.Seed

	mu      sync.Mutex
	loading map[key]*entry

	shared   *sharedTier // nil without Redis
	announce func(news)
}

// New makes a cache whose Redis keys start with prefix. The client may be nil.
func New(client redis.UniversalClient, prefix string, events *bus.Bus) *Cache {
	c := &Cache{seed: maphash.MakeSeed(), loading: map[key]*entry{}}
	c.local = otter.Must(&otter.Options[key, *entry]{
		MaximumWeight:    localBytes,
		Weigher:          func(k key, e *entry) uint32 { return uint32(entryOverhead + len(k.variant) + e.size) },
		ExpiryCalculator: otter.ExpiryWriting[key, *entry](maxLifetime),
	})
	c.announce = bus.Topic(events, "cache", c.hear)
	if client != nil {
		c.shared = &sharedTier{redis: client, prefix: prefix + "cache:", connected: events.Connected}
		c.shared.losses.Store(1) // until the first generation starts
		events.OnGap(func(time.Duration) { c.lose() })
	}
	return c
}

func (c *Cache) counter(g group) *atomic.Uint32 {
	return &c.versions[maphash.Comparable(c.seed, g)%counters]
}

// source loads the values of one table. It leaves out the keys that have none.
type source struct {
	load   func(context.Context, []key) (map[key]any, error)
	decode func([]byte) (any, error)
	// lanes is nil when keys cannot be loaded together.
	lanes *lanes
}

// fetch returns an entry for each key, loading all that are missing at once.
func (c *Cache) fetch(ctx context.Context, from source, keys ...key) ([]*entry, error) {
	now := time.Now()
	entries := make([]*entry, len(keys))
	var missing, ageing []key
	for i, k := range keys {
		e, ok := c.local.GetIfPresent(k)
		if !ok || !e.fresh(now) {
			missing = append(missing, k)
			continue
		}
		entries[i] = e
		if e.value != nil && e.expires.Sub(now) < reloadAhead && !e.reloading.Swap(true) {
			ageing = append(ageing, k)
		}
	}
	metrics.CacheLocal.Add(float64(len(keys) - len(missing)))
	if ageing != nil {
		go c.rebuild(context.Background(), from, ageing)
	}
	if missing == nil {
		return entries, nil
	}
	rebuilt := c.rebuild(ctx, from, missing)
	for i := range entries {
		if entries[i] == nil {
			entries[i], rebuilt = rebuilt[0], rebuilt[1:]
			if <-entries[i].ready; entries[i].err != nil {
				return nil, entries[i].err
			}
		}
	}
	return entries, nil
}

// note tells the request's log that its response depends on e.
func (c *Cache) note(log *reads.Log, e *entry) {
	if c.bypassed() {
		log.Live()
	}
	// A kept response lapses early enough for its next reader to set off the reload.
	until := e.expires.Add(-reloadAhead / 2)
	if e.value == nil {
		until = e.expires
	}
	log.Key(e.version, until)
}

// lifetime is jittered, so that entries loaded together do not lapse together.
func lifetime(found bool) time.Duration {
	if !found {
		return missLifetime
	}
	return maxLifetime - rand.N(maxLifetime/4)
}

package cache

import (
	"context"
	"time"

	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
)

const recoveryInterval = 100 * time.Millisecond

// news names the groups that changed, and the sender's generation, which is zero if it could not clear Redis.
type news struct {
	Generation int64
	Groups     []group
}

// table is what Records and Queries have in common.
type table struct {
	cache *Cache
	name  string
}

// Changed drops what is cached under these ids on every server, once tx commits or may have.
func (t table) Changed(tx *db.Tx, ids ...int64) {
	groups := t.groups(ids)
	db.Gather(tx, t.cache, t.cache.invalidate, groups...)
	tx.IfInDoubt(func(ctx context.Context) { t.cache.invalidate(ctx, groups) })
}

// Forget drops what is cached under these ids now, for a change that was committed elsewhere.
func (t table) Forget(ctx context.Context, ids ...int64) { t.cache.invalidate(ctx, t.groups(ids)) }

func (t table) groups(ids []int64) []group {
	return db.Map(ids, func(id int64) group { return group{t.name, id} })
}

// invalidate clears Redis first; otherwise a reader could copy the old value under the new version.
func (c *Cache) invalidate(ctx context.Context, groups []group) {
	c.announce(news{c.dropShared(ctx, groups), groups})
}

// dropShared returns the current generation, or zero if it failed.
func (c *Cache) dropShared(ctx context.Context, groups []group) int64 {
	if c.shared == nil {
		return 0
	}
	if !c.shared.reachable() || c.shared.drop(ctx, groups) != nil {
		c.lose()
		return 0
	}
	return c.shared.generation.Load()
}

func (c *Cache) hear(changes news) {
	if changes.Generation == 0 {
		c.dropShared(context.Background(), changes.Groups)
	} else if c.shared.adopt(changes.Generation) {
		c.epoch.Add(1)
	}
	for _, g := range changes.Groups {
		c.counter(g).Add(1)
	}
}

// lose stops trusting both tiers, because an invalidation may have gone astray.
func (c *Cache) lose() {
	c.shared.losses.Add(1)
	c.epoch.Add(1)
}

func (c *Cache) bypassed() bool { return c.shared != nil && c.shared.losses.Load() > 0 }

// Run starts a new generation whenever Redis is back after a loss.
func (c *Cache) Run(ctx context.Context) {
	defer c.local.StopAllGoroutines()
	clock.Every(ctx, recoveryInterval, c.Recover)
}

// Recover ends a bypass, if Redis can be reached.
func (c *Cache) Recover(ctx context.Context) {
	if !c.bypassed() || !c.shared.connected() {
		return
	}
	losses := c.shared.losses.Load()
	if generation, err := c.shared.nextGeneration(ctx); err == nil {
		c.announce(news{Generation: generation})
		c.shared.losses.CompareAndSwap(losses, 0) // a loss in the meantime needs a generation of its own
	}
}

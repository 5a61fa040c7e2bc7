package cache

import "time"

// AgeScreen makes the Bloom filter's last load this much longer ago.
func (r *Records[V]) AgeScreen(by time.Duration) {
	older := *r.screen.known.Load()
	older.loaded = older.loaded.Add(-by)
	r.screen.known.Store(&older)
}

// DropLocal empties this process's tier and tells nobody.
func (c *Cache) DropLocal() { c.epoch.Add(1) }

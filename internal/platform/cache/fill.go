package cache

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/metrics"
)

const claimPoll = 5 * time.Millisecond

// fill gives each entry its value: from Redis, from another server that is loading it, or else
// from the database. Trouble with Redis is never the reader's trouble.
func (c *Cache) fill(ctx context.Context, from source, entries []*entry) error {
	for len(entries) > 0 && c.shared != nil && !c.bypassed() {
		claim, err := c.shared.claim(ctx, entries, from.decode)
		if err != nil {
			c.lose()
			break
		}
		metrics.CacheShared.Add(float64(len(entries) - len(claim.won) - len(claim.busy)))
		if err := c.loadClaimed(ctx, from, claim); err != nil {
			return err
		}
		if entries = claim.busy; len(entries) > 0 && !clock.Sleep(ctx, claimPoll) {
			return ctx.Err()
		}
	}
	if len(entries) == 0 {
		return nil
	}
	_, err := load(ctx, from, entries)
	return err
}

// loadClaimed gives the claim up even when the load fails or panics, or the next reader would wait it out.
func (c *Cache) loadClaimed(ctx context.Context, from source, held claim) (err error) {
	if len(held.won) == 0 {
		return nil
	}
	var encoded [][]byte
	defer func() {
		if c.shared.store(context.WithoutCancel(ctx), held, encoded) != nil {
			c.lose()
		}
	}()
	encoded, err = load(ctx, from, held.won)
	return err
}

// load reads the database, and returns each value as JSON, which is empty for a missing record.
func load(ctx context.Context, from source, entries []*entry) ([][]byte, error) {
	began := time.Now()
	metrics.CacheMisses.Add(float64(len(entries)))
	values, err := from.load(ctx, db.Map(entries, func(e *entry) key { return e.key }))
	if err != nil {
		return nil, err
	}
	encoded := make([][]byte, len(entries))
	for i, e := range entries {
		if e.value = values[e.key]; e.value != nil {
			if encoded[i], err = json.Marshal(e.value); err != nil {
				return nil, err
			}
		}
		e.size, e.expires = len(encoded[i]), began.Add(lifetime(e.value != nil))
	}
	return encoded, nil
}

func decode[V any](encoded []byte) (any, error) {
	var value V
	err := json.Unmarshal(encoded, &value)
	return value, err
}

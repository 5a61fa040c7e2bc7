package cache_test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/reads"
)

// Collecting a cache touches its channels, which is fatal outside the bubble that made them.
var neverCollected sync.Map

// inBubble runs a test against a cache without Redis, where sleeping takes no real time.
func inBubble(t *testing.T, test func(*testing.T, *cache.Cache)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := cache.New(nil, "", bus.New(nil, "", nil))
		neverCollected.Store(c, nil)
		go c.Run(t.Context())
		test(t, c)
	})
}

func TestLifetime_IsJitteredAndAtMostAMinute(t *testing.T) {
	inBubble(t, func(t *testing.T, c *cache.Cache) {
		var source row
		records, seconds := source.in(c), map[int64]bool{}
		for id := range int64(200) {
			ctx, log := reads.Start(t.Context())
			_, err := records.Get(ctx, id+1)
			require.NoError(t, err)
			_, until, _ := log.Keepable()
			seconds[until.Unix()] = true
		}
		assert.Greater(t, len(seconds), 10)

		source.value.Store(1)
		time.Sleep(time.Minute)
		synctest.Wait()
		assert.EqualValues(t, 200, source.loads.Load(), "nothing reloads what nobody reads")
		for id := range int64(200) {
			assert.EqualValues(t, 1, read(t, records, id+1))
		}
	})
}

func TestLifetime_HotEntryIsReloadedWithoutKeepingAReaderWaiting(t *testing.T) {
	inBubble(t, func(t *testing.T, c *cache.Cache) {
		var source row
		records := source.in(c)
		read(t, records, 1)
		for range 300 {
			source.afterRead.Store(new(func() { time.Sleep(time.Second / 2) }))
			asked := time.Now()
			read(t, records, 1)
			require.Zero(t, time.Since(asked))
			time.Sleep(time.Second)
		}
		assert.InDelta(t, 8, source.loads.Load(), 2)
	})
}

func TestLifetime_MissIsRememberedBriefly(t *testing.T) {
	inBubble(t, func(t *testing.T, c *cache.Cache) {
		var loads atomic.Int64
		records := cache.NewRecords(c, "none", func(context.Context, []int64) (map[int64]int64, error) {
			loads.Add(1)
			return map[int64]int64{}, nil
		})
		for round := range int64(2) {
			for range 5 {
				read(t, records, 1)
				time.Sleep(time.Second)
			}
			assert.Equal(t, round+1, loads.Load())
		}
	})
}

func TestLocalTier_IsBounded(t *testing.T) {
	inBubble(t, func(t *testing.T, c *cache.Cache) {
		answers, megabyte := cache.NewQueries[int](c, "answers"), strings.Repeat("?", 1<<20)
		askAll := func() (loads int) {
			for owner := range int64(450) {
				_, err := answers.Get(t.Context(), owner, megabyte, func(context.Context) (int, error) { loads++; return 0, nil })
				require.NoError(t, err)
			}
			synctest.Wait()
			return loads
		}
		askAll()
		time.Sleep(2 * time.Second)
		assert.GreaterOrEqual(t, askAll(), 450-384)
	})
}

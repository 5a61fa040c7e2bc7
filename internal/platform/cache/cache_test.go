package cache_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/reads"
)

// row stands in for the database: every id has its one value.
type row struct {
	value, loads atomic.Int64
	afterRead    atomic.Pointer[func()] // runs once
}

func (r *row) on(server *apitest.Server) *cache.Records[int64] { return r.in(server.Cache) }

func (r *row) in(c *cache.Cache) *cache.Records[int64] {
	return cache.NewRecords(c, "rows", func(_ context.Context, ids []int64) (map[int64]int64, error) {
		r.loads.Add(1)
		found := map[int64]int64{}
		for _, id := range ids {
			found[id] = r.value.Load()
		}
		if call := r.afterRead.Swap(nil); call != nil {
			(*call)()
		}
		return found, nil
	})
}

func read(t *testing.T, records *cache.Records[int64], id int64) int64 {
	t.Helper()
	value, err := records.Get(t.Context(), id)
	assert.NoError(t, err)
	return value
}

// soon allows several tries, since a busy machine can stall the bus, which rightly empties the cache.
func soon(t *testing.T, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, apitest.Patience, 20*time.Millisecond)
}

// awaitCaching returns once reading record 1 costs no load.
func (r *row) awaitCaching(t *testing.T, records *cache.Records[int64]) {
	t.Helper()
	soon(t, func() bool {
		before := r.loads.Load()
		read(t, records, 1)
		return r.loads.Load() == before
	})
}

func TestCache_ManyReadersOnManyServersShareOneLoad(t *testing.T) {
	t.Parallel()
	shop, id := apitest.New(t), int64(0)
	var source row
	source.value.Store(7)
	tables := []*cache.Records[int64]{source.on(shop.Server), source.on(shop.Other())}

	soon(t, func() bool {
		id++
		source.loads.Store(0)
		var asking, done sync.WaitGroup
		asking.Add(1000)
		source.afterRead.Store(new(asking.Wait))
		for i := range 1000 {
			done.Go(func() {
				asking.Done()
				assert.EqualValues(t, 7, read(t, tables[i%2], id))
			})
		}
		done.Wait()
		return source.loads.Load() == 1
	})
}

func TestCache_SlowReaderCannotPutBackAnOldValue(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	var source row
	reader, writer := source.on(shop.Server), source.on(shop.Other())
	source.afterRead.Store(new(func() {
		source.value.Store(1)
		writer.Forget(t.Context(), 1)
	}))

	assert.EqualValues(t, 0, read(t, reader, 1), "the read began before the change")

	assert.EqualValues(t, 1, read(t, writer, 1))
	soon(t, func() bool { return read(t, reader, 1) == 1 })
}

func TestCache_ChangeShowsEverywhereOnceCommitted(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	var source row
	here, there := source.on(shop.Server), source.on(shop.Other())
	source.awaitCaching(t, there)

	require.NoError(t, shop.DB.Tx(t.Context(), func(_ context.Context, tx *db.Tx) error {
		here.Changed(tx, 1)
		assert.EqualValues(t, 0, read(t, here, 1))
		source.value.Store(1)
		return nil
	}))

	assert.EqualValues(t, 1, read(t, here, 1))
	soon(t, func() bool { return read(t, there, 1) == 1 })
}

func TestCache_ExpectedRecordsComeInOneLoad(t *testing.T) {
	t.Parallel()
	var source row
	records := source.on(apitest.New(t).Server)
	ctx, _ := reads.Start(t.Context())

	soon(t, func() bool {
		before := source.loads.Load()
		first := before*3 + 1
		records.Expect(ctx, first, first+1, first+2)
		for id := range int64(3) {
			_, err := records.Get(ctx, first+id)
			assert.NoError(t, err)
		}
		return source.loads.Load() == before+1
	})
}

func TestCache_FailedLoadIsNotKept(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	answers, owner := cache.NewQueries[int](shop.Cache, "answers"), int64(0)
	for failure, load := range map[string]func(context.Context) (int, error){
		"away":   func(context.Context) (int, error) { return 0, errors.New("away") },
		"broken": func(context.Context) (int, error) { panic("broken") },
	} {
		soon(t, func() bool {
			owner++
			_, err := answers.Get(t.Context(), owner, failure, load)
			return assert.ErrorContains(t, err, failure) && len(standingClaims(t, shop, owner)) == 0
		})

		answer, err := answers.Get(t.Context(), owner, failure, func(context.Context) (int, error) { return 42, nil })
		require.NoError(t, err)
		assert.Equal(t, 42, answer)
	}
}

func dialRedis(t *testing.T, url string) *redis.Client {
	t.Helper()
	options, err := redis.ParseURL(url)
	require.NoError(t, err)
	client := redis.NewClient(options)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// standingClaims lists an owner's answers that Redis says some server is loading.
func standingClaims(t *testing.T, shop *apitest.Shop, owner int64) []string {
	t.Helper()
	if shop.Options.RedisURL == "" {
		return nil
	}
	fields := dialRedis(t, shop.Options.RedisURL).HVals(t.Context(), fmt.Sprint("pethome:", shop.DB.Home.Name, ":cache:answers:", owner)).Val()
	return db.Filter(fields, func(field string) bool { return strings.Contains(field, "!") })
}

func TestCache_ReadersOfOneTableShareLoadsWhileItIsBusy(t *testing.T) {
	inBubble(t, func(t *testing.T, c *cache.Cache) {
		var loads atomic.Int64
		held := make(chan struct{})
		records := cache.NewRecords(c, "rows", func(_ context.Context, ids []int64) (map[int64]int64, error) {
			loads.Add(1)
			if ids[0] <= 2 {
				<-held
			}
			return db.Index(ids, func(id int64) int64 { return id }), nil
		})
		var quick sync.WaitGroup
		for id := int64(1); id <= 50; id++ {
			if check := func() { assert.Equal(t, id, read(t, records, id)) }; id <= 2 {
				go check()
			} else {
				quick.Go(check)
			}
			synctest.Wait()
		}

		quick.Wait() // though the first two loads hang
		assert.EqualValues(t, 3, loads.Load())
		close(held)
		synctest.Wait()
	})
}

package limit_test

import (
	"context"
	"crypto/rand"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/limit"
)

func connect(t *testing.T) *redis.Client {
	t.Helper()
	options, err := redis.ParseURL(os.Getenv("PETHOME_REDIS_URL"))
	if err != nil {
		t.Skip("PETHOME_REDIS_URL is not set")
	}
	shared := redis.NewClient(options)
	t.Cleanup(func() { _ = shared.Close() })
	return shared
}

func TestSettle_NeverTakesBackWhatTimeHasRefilled(t *testing.T) {
	settleAfter(t, 8*time.Second) // which refills half a bucket
	settleAfter(t, time.Minute)
}

func settleAfter(t *testing.T, pause time.Duration) {
	t.Helper()
	for _, waits := range []string{"before", "during", "before a small request"} {
		now, client := time.Now(), limit.Client{UserID: 1}
		wait := func(when string) {
			if when == waits {
				now = now.Add(pause)
			}
		}
		limits := limit.New(1, func() time.Time { return now }, connect(t), rand.Text(), func() bool { wait("during"); return true })
		require.NoError(t, limits.Spend(t.Context(), client, 300_000))

		wait("before")
		if wait("before a small request"); waits == "before a small request" {
			require.NoError(t, limits.Spend(t.Context(), client, 1))
		}
		limits.Settle(t.Context())

		assert.NoError(t, limits.Spend(t.Context(), client, 150_000), "%s %s", pause, waits)
	}
}

func TestSettle_TellsWhatWasSpentWhileRedisWasAway(t *testing.T) {
	shared, now, prefix, connected, client := connect(t), time.Now(), rand.Text(), false, limit.Client{UserID: 1}
	start := func() *limit.Limiter {
		return limit.New(1, func() time.Time { return now }, shared, prefix, func() bool { return connected })
	}
	first, second := start(), start()
	require.NoError(t, first.Spend(t.Context(), client, 290_000))
	require.NoError(t, second.Spend(t.Context(), client, 10_000))
	first.Settle(t.Context())

	connected = true
	first.Settle(t.Context())
	second.Settle(t.Context())

	assert.Error(t, second.Spend(t.Context(), client, 10_000))
}

func TestSettle_SteadyClientGetsOneRateBetweenServers(t *testing.T) {
	shared := connect(t)
	now, prefix := time.Now(), rand.Text()
	start := func() *limit.Limiter {
		return limit.New(1, func() time.Time { return now }, shared, prefix, func() bool { return true })
	}
	servers, spent := []*limit.Limiter{start(), start()}, 0

	for range 240 { // a minute at the whole rate on each, in amounts too small to settle one by one
		for _, server := range servers {
			if server.Spend(t.Context(), limit.Client{UserID: 1}, 5000) == nil {
				spent += 5000
			}
		}
		now = now.Add(250 * time.Millisecond)
		for _, server := range servers {
			server.Settle(t.Context())
		}
	}

	assert.InEpsilon(t, 300_000+60*20_000, spent, 0.05)
}

func TestSpend_OneSubscribersIPv6AddressesShareABudget(t *testing.T) {
	now := time.Now()
	limits := limit.New(1, func() time.Time { return now }, nil, "", nil)
	spend := func(address string) error {
		return limits.Spend(t.Context(), limit.Client{Address: netip.MustParseAddr(address)}, 1_500_000)
	}

	require.NoError(t, spend("2001:db8::1"))
	assert.Error(t, spend("2001:db8::2"))
	assert.NoError(t, spend("2001:db8:0:1::1"))
}

func TestRoom_NoClientFillsItAndRefusalsLeakNothing(t *testing.T) {
	room := limit.NewRoom(limit.NewCapacity("test", 4, 0), 2, 1)
	enter := func(userID int64) error { return room.Enter(t.Context(), limit.Client{UserID: userID}, 1) }

	for range 2 {
		require.NoError(t, enter(1))
		require.NoError(t, enter(1))
		require.ErrorIs(t, enter(1), limit.ErrBusy, "past a person's share")
		require.NoError(t, enter(0))
		require.ErrorIs(t, enter(0), limit.ErrBusy, "past the guests' share")
		require.NoError(t, enter(2))
		require.ErrorIs(t, enter(2), limit.ErrBusy, "past the capacity")
		for _, userID := range []int64{1, 1, 0, 2} {
			room.Leave(limit.Client{UserID: userID}, 1)
		}
	}
}

func TestCapacity_WaiterThatGivesUpLeavesItsPlaceInLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		places := limit.NewCapacity("test", 1, 1)
		require.NoError(t, places.Enter(t.Context(), 1))
		gone, cancel := context.WithCancel(t.Context())
		cancel()
		require.ErrorIs(t, places.Enter(gone, 1), limit.ErrBusy)

		go places.Leave(1)

		assert.NoError(t, places.Enter(t.Context(), 1))
	})
}

func TestDoubts_AnAddressOnlyWhileItSendsBadTokens(t *testing.T) {
	now, address := time.Now(), netip.MustParseAddr("192.0.2.1")
	limits := limit.New(1, func() time.Time { return now }, nil, "", nil)
	for range 600 {
		require.False(t, limits.Doubts(address))
		limits.NoteBadToken(t.Context(), address)
	}

	assert.True(t, limits.Doubts(address))
	assert.False(t, limits.Doubts(address.Next()))
	now = now.Add(time.Second)
	assert.False(t, limits.Doubts(address))
}

func TestCapacity_AbsorbsABurstAndKeepsAShortLineThroughAnOverload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		places := limit.NewCapacity("test", 1, 10).InOverload(2)
		served := func(crowd int) int64 {
			var count atomic.Int64
			var all sync.WaitGroup
			require.NoError(t, places.Enter(t.Context(), 1))
			for range crowd {
				all.Go(func() {
					if places.Screen() == nil && places.Enter(t.Context(), 1) == nil {
						count.Add(1)
						places.Leave(1)
					}
				})
				synctest.Wait()
			}
			places.Leave(1)
			all.Wait()
			return count.Load()
		}

		assert.Equal(t, []int64{10, 10, 2, 2}, []int64{served(10), served(11), served(10), served(2)})
		time.Sleep(time.Second)
		assert.EqualValues(t, 10, served(10))
	})
}

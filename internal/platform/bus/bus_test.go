package bus_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/bus"
)

func absentRedis() *redis.Client {
	return redis.NewClient(&redis.Options{
		Addr:   "192.0.2.1:6379", // never dialled, but the client would look a name up
		Dialer: func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("away") },
	})
}

func TestBackstop_ReachesBackToALossThatIsAdmittedLate(t *testing.T) {
	shop, away := apitest.New(t), absentRedis()
	defer away.Close()
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	var heard atomic.Bool
	sender, hearer := bus.New(away, "", slog.New(slog.DiscardHandler)), bus.New(away, "", slog.New(slog.DiscardHandler))
	hearer.OnGap(func(reach time.Duration) { heard.CompareAndSwap(false, reach >= time.Hour) })
	for _, events := range []*bus.Bus{sender, hearer} {
		running.Go(func() { events.Backstop(shop.DB)(t.Context()) })
	}

	assert.Eventually(t, func() bool {
		sender.LoseEvent(time.Hour) // again, since one from before the hearer's first look is none of its concern
		return heard.Load()
	}, apitest.Patience, 20*time.Millisecond)
}

func TestGap_ReachesBackOverAPauseAndNoFurther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		away := absentRedis()
		events := bus.New(away, "", slog.New(slog.DiscardHandler))
		ctx, stop := context.WithCancel(t.Context())
		var minutes []int
		events.OnGap(func(reach time.Duration) {
			if minutes = append(minutes, int(reach.Minutes())); len(minutes) == 1 {
				time.Sleep(5 * time.Minute)
			} else if len(minutes) == 3 {
				stop()
			}
		})

		events.Run(ctx)

		assert.Equal(t, []int{0, 5, 0}, minutes)
		assert.NoError(t, away.Close())
		time.Sleep(time.Minute) // for the client's own dialling to end
	})
}

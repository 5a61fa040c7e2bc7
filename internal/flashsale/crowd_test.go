package flashsale_test

import (
	"context"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/db"
)

// rush has each person try on both servers at once, and counts the orders.
func (s scene) rush(saleID string, crowd []*apitest.Client) int {
	s.t.Helper()
	servers := []*apitest.Server{s.Server, s.Other()}
	replies := apitest.Race(2*len(crowd), func(i int) apitest.Reply { return crowd[i/2].On(servers[i%2]).Grab(saleID) })
	for i := range crowd {
		assert.Contains(s.t, []map[string]int{{"": 1, "ALREADY_BOUGHT": 1}, {"OUT_OF_STOCK": 2}, {"ALREADY_BOUGHT": 2}}, apitest.Tally(replies[2*i:2*i+2]))
	}
	return apitest.Tally(replies)[""]
}

func TestCrowd_BuysExactlyTheQuantityOneEach(t *testing.T) {
	s := newScene(t)
	sale := s.store.StartSale(s.food, 10)
	assert.Equal(t, 10, s.rush(sale, s.customers(30)))
	s.soon(func() bool { return read(s.Guest(), sale, "remaining").Int() == 0 })
	s.holds(sale, 0, 10)
}

func TestCrowd_LosesNoUnitToOrdinaryOrdersCancellingOrTheEnd(t *testing.T) {
	s := newScene(t)
	sale, crowd, servers := s.store.StartSale(s.food, 10), s.customers(8), []*apitest.Server{s.Server, s.Other()}
	replies := apitest.Race(2*len(crowd)+1, func(i int) apitest.Reply {
		if i == 2*len(crowd) {
			return s.store.Manager.Change(end, sale)
		}
		buyer := crowd[i/2].On(servers[i/2%2])
		if i%2 == 0 {
			return buyer.Hold(s.food.Line(1))
		}
		grabbed := buyer.Grab(sale)
		if grabbed.Code() != "" {
			return grabbed
		}
		return buyer.Change(`orderCancel(id: $id)`, grabbed.OrderID())
	})
	tally := apitest.Tally(replies)
	assert.Equal(t, len(replies), tally[""]+tally["SALE_NOT_OPEN"], tally)
	s.soon(func() bool { return s.Guest().Stock(s.food) == 12 })
}

// A buyer who gets past the gate waits for the batch, and so for the sale's lock. These must not.
func TestGate_TurnsAwayRepeatsAndLatecomersWithoutTheDatabase(t *testing.T) {
	s := newScene(t)
	open, gone := s.store.StartSale(s.food, 5), s.store.StartSale(s.food, 1)
	winner, late := s.Customer(), s.Customer()
	winner.On(s.Other()).Grab(open).OK()
	winner.On(s.Other()).Grab(gone).OK()
	s.soon(func() bool { return read(late, gone, "remaining").Int() == 0 })
	winner.Grab(open).Refused("ALREADY_BOUGHT") // in case the other server's word was lost

	require.NoError(t, s.DB.Tx(t.Context(), func(ctx context.Context, tx *db.Tx) error {
		tx.FlashSale.Query().Where(db.ForUpdate).AllX(ctx)
		s.soon(func() bool {
			return s.Statements(func() {
				assert.Equal(t, []string{"ALREADY_BOUGHT", "ALREADY_BOUGHT", "OUT_OF_STOCK"},
					[]string{winner.Grab(open).Code(), winner.Grab(gone).Code(), late.Grab(gone).Code()})
			}) == 0
		})
		return nil
	}))
}

// wipeRedis deletes this installation's keys, and nobody else's.
func (s scene) wipeRedis() {
	if s.Options.RedisURL == "" {
		return
	}
	options, err := redis.ParseURL(s.Options.RedisURL)
	require.NoError(s.t, err)
	client, ctx := redis.NewClient(options), s.t.Context()
	defer client.Close()
	keys, err := client.Keys(ctx, "pethome:"+s.DB.Home.Name+":*").Result()
	require.NoError(s.t, err)
	require.NotEmpty(s.t, keys)
	require.NoError(s.t, client.Del(ctx, keys...).Err())
}

func TestCrowd_WipingRedisAndRestartingNeitherOversellsNorStrands(t *testing.T) {
	s := newScene(t)
	sale, crowd := s.store.StartSale(s.food, 6), s.customers(12)
	assert.Equal(t, 2, s.rush(sale, crowd[:2]))
	s.wipeRedis()
	assert.Equal(t, 2, s.rush(sale, crowd[:4]))
	s.Restart(func() {})
	assert.Equal(t, 2, s.rush(sale, crowd))

	s.Restart(func() {})
	crowd[0].Grab(sale).Refused("ALREADY_BOUGHT")
	s.Advance(15 * time.Minute)
	s.soon(func() bool { return read(s.Other().Guest(), sale, "remaining").Int() == 6 })
	assert.Equal(t, 6, s.rush(sale, crowd), "the six who lost get the units that expired")
}

func TestCrowd_BuysExactlyTheQuantityWhenAServerHasLostRedis(t *testing.T) {
	proxy, s := apitest.NewRedisProxy(t), newScene(t)
	sale, crowd, servers := s.store.StartSale(s.food, 4), s.customers(10), []*apitest.Server{s.Server, s.StartServer(proxy.AsRedis)}
	crowd[0].On(servers[1]).Grab(sale).OK()
	proxy.Cut()
	replies := apitest.Race(len(crowd), func(i int) apitest.Reply { return crowd[i].On(servers[i%2]).Grab(sale) })
	assert.Equal(t, map[string]int{"": 3, "ALREADY_BOUGHT": 1, "OUT_OF_STOCK": 6}, apitest.Tally(replies))
}

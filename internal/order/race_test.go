package order_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/apitest"
)

// spread returns buyers who take turns between the shop's servers.
func spread(shop *apitest.Shop, count int, balance string) []*apitest.Client {
	buyers := make([]*apitest.Client, count)
	for i := range buyers {
		if buyers[i] = shop.Buyer(balance); i%2 == 1 {
			buyers[i] = buyers[i].On(shop.Other())
		}
	}
	return buyers
}

func TestRace_LastKittenSellsOnce(t *testing.T) {
	t.Parallel()
	shop := apitest.New(t)
	kitten := shop.NewStore().AddPet("Tangyuan", "2800.00")
	buyers := spread(shop, 20, "3000.00")

	replies := apitest.Race(20, func(i int) apitest.Reply { return buyers[i].Buy(apitest.V{"petId": kitten}) })

	assert.Equal(t, map[string]int{"": 1, "OUT_OF_STOCK": 19}, apitest.Tally(replies))
}

func TestRace_StockIsNeverOversold(t *testing.T) {
	s := newScene(t)
	buyers := spread(s.Shop, 8, "100.00")

	replies := s.race(24, func(i int) apitest.Reply {
		switch i % 3 {
		case 0:
			return buyers[i%8].Hold(s.food.Line(1))
		case 1:
			return buyers[i%8].Buy(s.food.Line(1))
		}
		return s.either(s.store.Manager, i).Change(`stockWriteOff(input: {variantId: $id, quantity: 1, reason: "Torn"})`, s.food.VariantID)
	})

	assert.Equal(t, map[string]int{"": 10, "OUT_OF_STOCK": 14}, apitest.Tally(replies))
	assert.Zero(t, s.stock(s.food))
}

func TestRace_AWalletIsNeverOverspent(t *testing.T) {
	s := newScene(t)
	// Separate products, so that only the wallet stands between the racers.
	var spend []func(turn int) apitest.Reply
	for range 5 {
		toy, key := s.store.AddProduct("Toy", "30.00", 1), s.Name("key")
		held := s.buyer.Hold(s.store.AddProduct("Bed", "30.00", 1).Line(1)).OrderID()
		spend = append(spend,
			func(i int) apitest.Reply { return s.either(s.buyer, i).Buy(toy.Line(1)) },
			func(i int) apitest.Reply { return pay(s.either(s.buyer, i), held) },
			func(i int) apitest.Reply { return s.either(s.Admin(), i).Adjust(s.buyer, "-30.00", key) })
	}

	replies := s.race(len(spend), func(i int) apitest.Reply { return spend[i](i) })

	assert.Equal(t, map[string]int{"": 3, "INSUFFICIENT_BALANCE": 12}, apitest.Tally(replies))
	assert.Equal(t, "10.00", s.buyer.Balance())
}

func TestRace_PayCancelAndExpiryLoseNoStockOrMoney(t *testing.T) {
	s := newScene(t)
	toy, paid := s.store.AddProduct("Toy", "1.00", 9), 0
	for range 9 {
		id := s.buyer.Hold(toy.Line(1)).OrderID()
		job, err := s.DB.Job.Query().All(t.Context())
		require.NoError(t, err)

		// The job runs early, as on a worker whose clock is ahead, so that all three can win.
		replies := s.race(6, func(i int) apitest.Reply {
			switch i / 2 {
			case 0:
				return pay(s.either(s.buyer, i), id)
			case 1:
				return cancel(s.either(s.store.Manager, i), id)
			}
			assert.NoError(t, s.Jobs.Run(t.Context(), job))
			return apitest.Reply{}
		})[:4]

		tally := apitest.Tally(replies)
		assert.Equal(t, 4, tally[""]+tally["INVALID_STATE"])
		pays, cancels := apitest.Tally(replies[:2])[""], apitest.Tally(replies[2:])[""]
		assert.LessOrEqual(t, pays, 1)
		assert.LessOrEqual(t, cancels, 1)
		if pays > cancels { // a cancellation can follow the payment, and then refunds it
			paid++
		}
	}

	assert.Equal(t, 9-paid, s.stock(toy))
	assert.EqualValues(t, 100-paid, s.buyer.Do(`{ viewer { balance } }`).OK().Get("balance").Float())
}

func TestRace_OppositeLineOrdersAllSucceed(t *testing.T) {
	s := newScene(t)
	buyers := spread(s.Shop, 8, "100.00")
	toy, bed := s.store.AddProduct("Toy", "1.00", 24), s.store.AddProduct("Bed", "1.00", 24)

	replies := s.race(24, func(i int) apitest.Reply {
		buyer, lines := buyers[i%8], []V{toy.Line(1), bed.Line(1)}
		if i%2 == 1 {
			slices.Reverse(lines)
		}
		if i < 8 {
			return buyer.Buy(lines...)
		}
		id := buyer.Hold(lines...).Get("data.orderPlace.order.id").String()
		if i < 16 {
			return pay(buyer, id)
		}
		return cancel(buyer, id)
	})

	assert.Equal(t, map[string]int{"": 24}, apitest.Tally(replies))
	assert.Equal(t, []int{8, 8}, []int{s.stock(toy), s.stock(bed)})
}

func TestRace_TheUnpaidCapHolds(t *testing.T) {
	s := newScene(t)
	toys := make([]apitest.Product, 12)
	for i := range toys {
		toys[i] = s.store.AddProduct("Toy", "1.00", 1)
	}

	replies := s.race(12, func(i int) apitest.Reply { return s.either(s.buyer, i).Hold(toys[i].Line(1)) })

	assert.Equal(t, map[string]int{"": 5, "TOO_MANY_UNPAID": 7}, apitest.Tally(replies))
}

func TestRace_ARefusalLeavesItsNeighboursStanding(t *testing.T) {
	s := newScene(t)
	toy, broke := s.store.AddProduct("Toy", "1.00", 12), s.Customer()
	codes := []string{"", "INSUFFICIENT_BALANCE", "OUT_OF_STOCK", "NOT_FOUND"}

	replies := s.race(44, func(i int) apitest.Reply {
		switch codes[i%4] {
		case "INSUFFICIENT_BALANCE":
			return broke.Buy(toy.Line(1))
		case "OUT_OF_STOCK":
			return s.buyer.Buy(toy.Line(1), s.food.Line(11))
		case "NOT_FOUND":
			return s.buyer.Buy(toy.Line(1), V{"petId": toy.ID})
		}
		return s.buyer.Buy(toy.Line(1))
	})

	for i, reply := range replies {
		assert.Equal(t, codes[i%4], reply.Code())
	}
	assert.Equal(t, 1, s.stock(toy))
	assert.Equal(t, "89.00", s.buyer.Balance())
}

func TestRace_AStoreNeverClosesOverAnOrder(t *testing.T) {
	s := newScene(t)
	for range 5 {
		store := s.NewStore()
		toy := store.AddProduct("Toy", "1.00", 1)

		replies := s.race(2, func(i int) apitest.Reply {
			if i == 0 {
				return s.Admin().Change(`storeClose(id: $id)`, store.ID)
			}
			return s.either(s.buyer, i).Hold(toy.Line(1))
		})

		assert.Contains(t, [][2]string{{"", "NOT_FOUND"}, {"INVALID_STATE", ""}}, [2]string{replies[0].Code(), replies[1].Code()})
	}
}

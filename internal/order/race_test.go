package order_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
	shop := apitest.New(t)
	kitten := shop.NewStore().AddPet("Tangyuan", "2800.00")
	buyers := spread(shop, 20, "3000.00")

	replies := apitest.Race(20, func(i int) apitest.Reply { return buyers[i].Buy(apitest.V{"petId": kitten}) })

	assert.Equal(t, map[string]int{"": 1, "OUT_OF_STOCK": 19}, apitest.Tally(replies))
}

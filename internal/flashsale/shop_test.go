package flashsale_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

var fromWallet = V{"payWith": "WALLET"}

// scene is a store with twenty bags of food at ¥10.
type scene struct {
	*apitest.Shop
	t     *testing.T
	store apitest.Store
	food  apitest.Product
}

func newScene(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions, apitest.WithSandbox)
	store := shop.NewStore()
	return scene{shop, t, store, store.AddProduct("Cat food", "10.00", 20)}
}

// window makes a sale of two units between these times from now.
func (s scene) window(from, to time.Duration) string {
	s.t.Helper()
	shanghai := s.Now().In(s.Zone)
	return s.store.Manager.TrySale(s.food, V{"quantity": 2, "startsAt": shanghai.Add(from), "endsAt": shanghai.Add(to)}).OK().Get("flashSale.id").String()
}

func read(c *apitest.Client, saleID, field string) gjson.Result {
	return c.Do(`query($id: ID!) { flashSale(id: $id) { `+field+` } }`, V{"id": saleID}).OK().Get(field)
}

// holds checks where the units are.
func (s scene) holds(saleID string, remaining, stock int) {
	s.t.Helper()
	assert.Equal(s.t, []int{remaining, stock}, []int{int(read(s.Guest(), saleID, "remaining").Int()), s.Guest().Stock(s.food)}, "on sale, in stock")
}

func (s scene) customers(count int) []*apitest.Client {
	all := make([]*apitest.Client, count)
	for i := range all {
		all[i] = s.Customer()
	}
	return all
}

// soon allows several tries, since news takes a moment to reach another server and a stalled bus empties the cache.
func (s scene) soon(holds func() bool) {
	s.t.Helper()
	require.Eventually(s.t, holds, apitest.Patience, 10*time.Millisecond)
}

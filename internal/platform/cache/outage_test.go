package cache_test

import (
	"crypto/rand"
	"log/slog"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/cache"
)

// severable is a shop, and a second server that can be cut off from Redis.
type severable struct {
	*apitest.Shop
	far   *apitest.Server
	proxy *apitest.Proxy
}

func newSeverable(t *testing.T) severable {
	t.Helper()
	proxy, shop := apitest.NewRedisProxy(t), apitest.New(t)
	return severable{shop, shop.StartServer(proxy.AsRedis), proxy}
}

func (s severable) cut(t *testing.T) {
	t.Helper()
	s.proxy.Cut()
	soon(t, func() bool { return !s.far.Bus.Connected() })
}

func TestOutage_ServerWithoutRedisServesNothingStaleAndRecovers(t *testing.T) {
	t.Parallel()
	shop := newSeverable(t)
	var source row
	near, far := source.on(shop.Server), source.on(shop.far)
	source.awaitCaching(t, far)

	shop.cut(t)
	source.value.Store(-1)
	soon(t, func() bool { return read(t, far, 1) == -1 })
	for value := range int64(3) {
		source.value.Store(value + 1)
		near.Forget(t.Context(), 1)
		assert.Equal(t, value+1, read(t, far, 1))
	}

	// Redis and the near server now hold a value whose change neither of them hears of.
	source.awaitCaching(t, near)
	source.value.Store(9)
	far.Forget(t.Context(), 1)
	shop.proxy.Restore()

	source.awaitCaching(t, far)
	assert.EqualValues(t, 9, read(t, far, 1))
	soon(t, func() bool { return read(t, near, 1) == 9 })
}

func TestOutage_AChangeClearsAGenerationThatItsWriterHasNotHeardOf(t *testing.T) {
	t.Parallel()
	apitest.NeedsServices(t)
	client, prefix := dialRedis(t, apitest.Settings(t).RedisURL), "pethome:"+rand.Text()+":"
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	deaf := func() *cache.Cache { // to the other, since each has a bus of its own
		events := bus.New(client, prefix+rand.Text(), slog.New(slog.DiscardHandler))
		c := cache.New(client, prefix, events)
		running.Go(func() { events.Run(t.Context()) })
		running.Go(func() { c.Run(t.Context()) })
		return c
	}
	var source row
	writing, reading := deaf(), deaf()
	writer, reader := source.in(writing), source.in(reading)
	source.awaitCaching(t, writer)
	source.awaitCaching(t, reader)

	soon(t, func() bool { // a try fails only while the writer has lost Redis
		source.value.Add(1)
		writer.Forget(t.Context(), 1)
		reading.DropLocal()
		return read(t, reader, 1) == source.value.Load()
	})
}

func TestOutage_ChangesOnTheServerWithoutRedisStillReachTheOthers(t *testing.T) {
	t.Parallel()
	shop := newSeverable(t)
	store, buyer := shop.NewStore(), shop.Buyer("50.00")
	food := store.AddProduct("Cat food", "10.00", 5)
	socket := buyer.Subscribe(`subscription { orderUpdated { id } }`)
	shop.cut(t)

	for left := 4; left > 1; left-- { // the far server's falling silent explains only one of these
		shop.Guest().Stock(food)
		placed := buyer.On(shop.far).Buy(food.Line(1)).OrderID()

		assert.Equal(t, placed, socket.Next().OK().Get("id").String())
		soon(t, func() bool { return shop.Guest().Stock(food) == left })
	}
}

func TestOutage_SignOutHoldsOnTheOtherServer(t *testing.T) {
	t.Parallel()
	shop := newSeverable(t)
	first, second := shop.Customer(), shop.Customer()
	shop.cut(t)

	for _, c := range []struct{ leaving, staying *apitest.Client }{{first, first.On(shop.far)}, {second.On(shop.far), second}} {
		socket := c.staying.Connect()
		c.staying.Balance()

		c.leaving.Do(`mutation { signOut {` + apitest.Errors + `} }`).OK()

		assert.Equal(t, 4403, socket.CloseCode())
		c.staying.Do(`{ viewer { balance } }`).Refused("UNAUTHENTICATED")
	}
}

func TestOutage_SubscriberCatchesUp(t *testing.T) {
	t.Parallel()
	shop := newSeverable(t)
	food := shop.NewStore().AddProduct("Cat food", "10.00", 9)
	first, second := shop.Customer(), shop.Customer()

	for _, c := range []struct{ buying, watching *apitest.Client }{{first, first.On(shop.far)}, {second.On(shop.far), second}} {
		socket := c.watching.Subscribe(`subscription { orderUpdated { id } }`)
		shop.cut(t)
		missed := c.buying.Hold(food.Line(1)).OrderID()
		shop.proxy.Restore()

		assert.Equal(t, missed, socket.Next().OK().Get("id").String())
		soon(t, shop.far.Bus.Connected)
		live := c.buying.Hold(food.Line(1)).OrderID()
		assert.Equal(t, live, socket.Next().OK().Get("id").String(), "nothing is repeated")
	}
}

package cluster_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/platform/db"
)

// placing is in the SQL of every transaction that places an order.
const placing = "INSERT INTO `orders`"

func runsJobs(o *app.Options) { o.ManualJobs = false }

func await(t *testing.T, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, patience, 20*time.Millisecond)
}

func awaitReadiness(t *testing.T, server string, ready bool) {
	t.Helper()
	want := map[bool]int{true: http.StatusOK, false: http.StatusServiceUnavailable}[ready]
	await(t, func() bool {
		reply, err := call(t.Context(), http.MethodGet, server+"/readyz", "", nil)
		return err == nil && reply.Status == want
	})
}

func awaitBreaker(t *testing.T, shop *apitest.Shop) {
	t.Helper()
	await(t, func() bool { return errors.Is(shop.DB.Ping(t.Context()), db.ErrDown) })
}

// shopBehind starts a shop that reaches one service through a proxy.
func shopBehind(t *testing.T, service func(*app.Options) *string, configure ...func(*app.Options)) (shop *apitest.Shop, p *apitest.Proxy) {
	t.Helper()
	apitest.NeedsServices(t)
	shop = apitest.New(t, append(configure, func(o *app.Options) {
		p = apitest.NewProxy(t, *service(o))
		*service(o) = p.URL
	})...)
	t.Cleanup(p.Restore)
	return shop, p
}

func database(o *app.Options) *string { return &o.DatabaseURL }

func TestWithoutMySQL_CallersGetAnErrorAndARetryIsSafe(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*apitest.Proxy){
		"refused": (*apitest.Proxy).Cut, "silent": (*apitest.Proxy).Silence, "lost at the commit": func(p *apitest.Proxy) { p.CutAtCommit(placing) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop, mysql := shopBehind(t, database)
			shop.ExpectFaults()
			food, buyer := shop.NewStore().AddProduct("Cat food", "10.00", 5), shop.Buyer("50.00")
			input := V{"lines": []V{food.Line(1)}, "payWith": "WALLET", "idempotencyKey": "once"}
			assert.Equal(t, 5, buyer.Stock(food))
			assert.Equal(t, "50.00", buyer.Balance())

			lose(mysql)
			buyer.Place(input).Refused("INTERNAL")
			awaitReadiness(t, shop.Address(), false)
			// From here on nothing waits for the database, since nothing is sent to it.
			awaitBreaker(t, shop)
			buyer.Place(input).Refused("INTERNAL")
			assert.Equal(t, http.StatusOK, shop.Guest().Send(http.MethodGet, "/healthz", "", nil).Status)

			mysql.Restore()
			awaitReadiness(t, shop.Address(), true)
			assert.Equal(t, buyer.Place(input).OrderID(), buyer.Place(input).OrderID())
			assert.Equal(t, 1, shop.DB.Order.Query().CountX(t.Context()))
			assert.Equal(t, "40.00", buyer.Balance())
			assert.Equal(t, 4, buyer.Stock(food))
			assert.Empty(t, shop.Findings())
		})
	}
}

func TestWithoutMySQL_AnOrderWhoseCommitGotNoAnswerIsStillPushed(t *testing.T) {
	t.Parallel()
	shop, mysql := shopBehind(t, database, apitest.WithoutRedis) // whose gaps would hide the loss
	shop.ExpectFaults()
	food, buyer := shop.NewStore().AddProduct("Cat food", "10.00", 5), shop.Buyer("50.00")
	socket := buyer.Subscribe(`subscription { orderUpdated { status } }`)

	mysql.CutAtCommit(placing)
	buyer.Buy(food.Line(1)).Refused("INTERNAL")
	mysql.Restore()

	assert.Equal(t, "PAID", socket.Next().OK().Get("status").String())
}

func TestWithoutMySQL_ALoneServerTakesItsLockAgain(t *testing.T) {
	t.Parallel()
	shop, mysql := shopBehind(t, database, apitest.WithoutRedis)
	mysql.Cut()
	awaitBreaker(t, shop)
	mysql.Restore()
	awaitReadiness(t, shop.Address(), true)

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		rival, err := db.Open(t.Context(), db.Options{URL: mysql.URL, Clock: time.Now})
		require.NoError(c, err)
		defer rival.Close()
		assert.ErrorIs(c, rival.Join(t.Context(), true), db.ErrNeedsRedis)
	}, 20*time.Second, 300*time.Millisecond)
}

func TestWithoutMySQL_ClosingAfterAnOutageIsNoFailure(t *testing.T) {
	t.Parallel()
	apitest.NeedsServices(t)
	mysql := apitest.NewProxy(t, apitest.Settings(t).DatabaseURL)
	d, err := db.Open(t.Context(), db.Options{URL: mysql.URL, Clock: time.Now})
	require.NoError(t, err)

	// The breaker cuts the idle connections, and nothing uses them afterwards.
	mysql.Cut()
	watching, stop := context.WithTimeout(t.Context(), time.Second)
	defer stop()
	d.Watch(slog.New(slog.DiscardHandler))(watching)
	mysql.Restore()

	assert.NoError(t, d.Close())
}

func TestWithoutRabbitMQ_OrdersExpireAndOutsideJobsCatchUp(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*apitest.Proxy){"refused": (*apitest.Proxy).Cut, "silent": (*apitest.Proxy).Silence} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			relay := apitest.NewRelay(t)
			shop, broker := shopBehind(t, func(o *app.Options) *string { return &o.AMQPURL }, runsJobs, relay.Route,
				func(o *app.Options) { o.Clock, o.OrderTTL = time.Now, time.Second })
			shop.StartWorker()
			food, buyer := shop.NewStore().AddProduct("Cat food", "10.00", 5), shop.Customer()

			lose(broker)
			buyer.AskPhoneCode("13800000000").OK()
			buyer.Hold(food.Line(2)).OK()
			// An order reads as expired from its deadline on, so only its row shows that the job ran.
			await(t, func() bool {
				expired, _ := shop.DB.Order.Query().Where(order.StatusEQ(order.StatusExpired)).Exist(t.Context())
				return expired && buyer.Stock(food) == 5
			})
			assert.Empty(t, relay.Take())

			broker.Restore()
			await(t, func() bool {
				return slices.ContainsFunc(relay.Take(), func(sent apitest.Webhook) bool { return sent.Get("data.kind").String() == "CODE" })
			})
		})
	}
}

func TestWithoutRedis_ReadsAndOrdersGoOnAndNothingIsStale(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*apitest.Proxy){"refused": (*apitest.Proxy).Cut, "silent": (*apitest.Proxy).Silence} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop, redis := shopBehind(t, func(o *app.Options) *string { return &o.RedisURL })
			food, buyer, reader := shop.NewStore().AddProduct("Cat food", "10.00", 5), shop.Buyer("50.00"), shop.Other().Guest()
			connected := func(want bool) {
				await(t, func() bool { return shop.Bus.Connected() == want && shop.Other().Bus.Connected() == want })
			}
			assert.Equal(t, 5, reader.Stock(food))

			lose(redis)
			connected(false)
			for left := 4; left > 2; left-- {
				buyer.Buy(food.Line(1)).OK()
				assert.Equal(t, left, reader.Stock(food))
			}
			awaitReadiness(t, shop.Address(), true)

			redis.Restore() // with the first count still in it
			connected(true)
			assert.Equal(t, 3, reader.Stock(food))
		})
	}
}

package payment_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/ent/order"
	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/app"
	"github.com/pet-home/pethome/internal/payment/gateway"
)

// hanging holds calls above the client's time-out and breaker, so that neither can end one early.
type hanging struct {
	gateway.Gateway
	creates, queries atomic.Int64
	release          chan struct{}
}

func (g *hanging) Create(context.Context, gateway.Trade) (string, error) {
	g.creates.Add(1)
	<-g.release
	return "", context.DeadlineExceeded
}

func (g *hanging) Query(context.Context, string) (gateway.TradeState, error) {
	g.queries.Add(1)
	<-g.release
	return gateway.TradeState{}, context.DeadlineExceeded
}

func TestHangingGateway_HoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	const payers, each = 4, 20
	m := newMarket(t, func(options *app.Options) { options.ManualJobs, options.AMQPURL = false, "" })
	hung := &hanging{Gateway: m.Payments.Gateways[alipay], release: make(chan struct{})}
	m.Payments.Gateways[alipay] = hung
	var calls sync.WaitGroup
	defer calls.Wait()
	defer close(hung.release)
	for range payers {
		payer := m.Customer()
		for range each {
			calls.Go(func() { assert.Equal(t, "GATEWAY_UNAVAILABLE", payer.TopUp("1.00", alipay).Code()) })
		}
	}
	await := func(what string, done func() bool) {
		require.Eventually(t, done, apitest.Patience, 10*time.Millisecond, what)
	}
	await("every call hangs", func() bool { return hung.creates.Load() == payers*each })
	m.MoveClock(time.Minute)
	await("polls fill their pool", func() bool { return hung.queries.Load() >= 8 })

	assert.Equal(t, "PAID", m.status(m.paidOrder(wechat)))
	m.Buyer("10.00").Buy(m.food.Line(1)).OK()
	m.buyer.Hold(m.food.Line(1)).OK()
	m.MoveClock(15 * time.Minute)
	await("the order expires", func() bool { return m.DB.Order.Query().Where(order.StatusEQ(order.StatusExpired)).ExistX(t.Context()) })
	assert.Equal(t, []string{"Cat food"}, apitest.Strings(m.Guest().Do(`{ products { nodes { name } } }`).OK().Get("nodes.#.name")))
}

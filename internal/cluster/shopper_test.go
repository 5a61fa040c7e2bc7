package cluster_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
	"github.com/pet-home/pethome/internal/platform/money"
)

const (
	funds, price, flashPrice, refund = 100_000 * money.Yuan, 10 * money.Yuan, money.Yuan, 3 * money.Yuan
	flashUnits                       = 2
	// This many shop at once. They are replaced every few rounds, before unpaid orders earn them a pause.
	crowd, shift    = 4, 10
	orderAndPayment = `{ order { id } payment { id cashierUrl } ` + apitest.Errors + `}`
)

// market is what the shoppers buy. Each round has a flash sale and a groomer's hour, for which they race.
type market struct {
	*storm
	manager   *apitest.Client
	food      apitest.Product
	bath      string
	firstSlot time.Time
	sales     []string
	turn      atomic.Int64
	errands   atomic.Int64
	shoppers  []*shopper
}

func newMarket(s *storm, shop *apitest.Shop, rounds int) *market {
	store := shop.NewStore()
	store.HireGroomer()
	m := &market{
		storm: s, manager: store.Manager, food: store.AddProduct("Cat food", price.String(), 100_000),
		bath: store.AddService(price.String()), firstSlot: time.Now().Truncate(time.Hour).Add(24 * time.Hour),
	}
	for range rounds {
		sale := V{"price": flashPrice.String(), "quantity": flashUnits, "startsAt": time.Now(), "endsAt": time.Now().Add(24 * time.Hour)}
		m.sales = append(m.sales, store.Manager.TrySale(m.food, sale).OK().Get("flashSale.id").String())
	}
	for i := range uint64(crowd * (1 + (rounds-1)/shift)) {
		m.shoppers = append(m.shoppers, &shopper{
			market: m, caller: shop.Buyer(funds.String()), random: rand.New(rand.NewPCG(*seed+2, i)),
			balance: funds, orders: map[string]*purchase{}, scanned: map[string]*purchase{},
		})
	}
	return m
}

// shopper is a careful client, which works out from the answers alone what the shop must hold.
type shopper struct {
	*market
	caller *apitest.Client
	random *rand.Rand

	balance money.Fen
	// orders are by their note, or their flash sale. scanned has what was paid at a cashier, by payment.
	orders, scanned map[string]*purchase
}

// purchase is an order or a top-up. Its id is empty when the answer that had it was lost.
type purchase struct {
	id       string
	paid     bool
	refunded money.Fen
	// unsure is an order whose money left too late for the shopper to see it paid.
	unsure bool
}

// shop runs the errands of whoever has this place in the crowd.
func (m *market) shop(ctx context.Context, place int) {
	errands := []func(*shopper, context.Context, string){(*shopper).buy, (*shopper).payLater, (*shopper).payAtGateway, (*shopper).topUp, (*shopper).abandon}
	raced := -1
	for n := place; !m.calm.Load() && ctx.Err() == nil; n++ {
		round := int(m.turn.Load())
		b := m.shoppers[round/shift*crowd+place]
		if round > raced {
			raced = round
			b.grab(ctx, m.sales[round])
			b.book(ctx, m.firstSlot.Add(time.Duration(round)*time.Hour))
		}
		errands[n%len(errands)](b, ctx, fmt.Sprint("errand ", n))
		m.errands.Add(1)
	}
}

// ask returns the first root field, and reports a success. Any refusal but those given fails the test.
func (b *shopper) ask(ctx context.Context, caller *apitest.Client, query string, variables V, refusals ...string) (gjson.Result, bool) {
	reply := b.insist(ctx, b.random, caller, V{"query": query, "variables": variables})
	code := reply.Code()
	assert.True(b.t, code == "" || slices.Contains(refusals, code) || ctx.Err() != nil, "%s\n%v\n%s", query, variables, reply.Body)
	return reply.Get("data.@values.0"), code == ""
}

// place returns nil when the shopper has left too many orders unpaid.
func (b *shopper) place(ctx context.Context, key string, payWith any) *purchase {
	placed, ok := b.ask(ctx, b.caller, `mutation($input: OrderPlaceInput!) { orderPlace(input: $input)`+orderAndPayment+`}`,
		V{"input": V{"lines": []V{b.food.Line(1)}, "note": key, "idempotencyKey": key, "payWith": payWith}}, "TOO_MANY_UNPAID")
	if ok {
		b.orders[key] = &purchase{id: placed.Get("order.id").String()}
	}
	return b.orders[key]
}

// pay is refused when the order has expired meanwhile.
func (b *shopper) pay(ctx context.Context, p *purchase, method, key string) (gjson.Result, bool) {
	return b.ask(ctx, b.caller, `mutation($id: ID!, $method: PaymentMethod!, $key: String) {
		orderPay(id: $id, method: $method, idempotencyKey: $key)`+orderAndPayment+`}`, V{"id": p.id, "method": method, "key": key}, "INVALID_STATE")
}

func (b *shopper) refund(ctx context.Context, p *purchase) {
	b.ask(ctx, b.manager, `mutation($id: ID!, $amount: Money!, $key: String!) {
		orderRefund(id: $id, amount: $amount, reason: "Torn", idempotencyKey: $key) {`+apitest.Errors+`} }`, V{"id": p.id, "amount": refund.String(), "key": p.id})
	p.refunded += refund
}

func (b *shopper) abandon(ctx context.Context, key string) {
	if b.random.IntN(3) == 0 { // a habit of it is refused
		b.place(ctx, key, nil)
	}
}

func (b *shopper) buy(ctx context.Context, key string) {
	if p := b.place(ctx, key, "WALLET"); p != nil {
		b.refund(ctx, p)
		p.paid, b.balance = true, b.balance-price+refund
	}
}

func (b *shopper) payLater(ctx context.Context, key string) {
	if p := b.place(ctx, key, nil); p != nil {
		if _, p.paid = b.pay(ctx, p, "WALLET", key); p.paid {
			b.balance -= price
		}
	}
}

func (b *shopper) gateway() string { return []string{"ALIPAY", "WECHAT"}[b.random.IntN(2)] }

func (b *shopper) payAtGateway(ctx context.Context, key string) {
	p := b.place(ctx, key, nil)
	if p == nil {
		return
	}
	if started, ok := b.pay(ctx, p, b.gateway(), key); !ok || !b.scan(ctx, started.Get("payment"), p) {
		return
	}
	status := "UNPAID"
	for status == "UNPAID" {
		order, _ := b.ask(ctx, b.caller, `query($id: ID!) { order(id: $id) { status } }`, V{"id": p.id})
		status = order.Get("status").String()
	}
	if p.paid, p.unsure = status == "PAID", status != "PAID"; p.paid {
		b.refund(ctx, p)
	}
}

func (b *shopper) topUp(ctx context.Context, key string) {
	started, ok := b.ask(ctx, b.caller, `mutation($amount: Money!, $method: PaymentMethod!, $key: String) {
		walletTopUp(amount: $amount, method: $method, idempotencyKey: $key) { payment { id cashierUrl } `+apitest.Errors+`} }`,
		V{"amount": price.String(), "method": b.gateway(), "key": key})
	if ok && b.scan(ctx, started.Get("payment"), &purchase{paid: true}) {
		b.balance += price
	}
}

// scan reports whether the cashier took the money. A payment that has been closed has no link.
func (b *shopper) scan(ctx context.Context, payment gjson.Result, p *purchase) bool {
	link, err := url.Parse(payment.Get("cashierUrl").String())
	if !assert.NoError(b.t, err) || link.Path == "" {
		return false
	}
	for server := b.pick(ctx, b.random); server != ""; server = b.pick(ctx, b.random) {
		reply, err := call(ctx, http.MethodPost, server+link.RequestURI(), "", nil)
		if err != nil || reply.Status >= http.StatusInternalServerError {
			continue
		}
		if reply.Status == http.StatusOK {
			b.scanned[payment.Get("id").String()] = p
			return true
		}
		assert.Equal(b.t, http.StatusConflict, reply.Status, "%s", reply.Body)
		break
	}
	return false
}

func (b *shopper) grab(ctx context.Context, sale string) {
	got, ok := b.ask(ctx, b.caller, `mutation($id: ID!) { flashSaleBuy(id: $id, payWith: WALLET)`+orderAndPayment+`}`,
		V{"id": sale}, "OUT_OF_STOCK", "ALREADY_BOUGHT")
	if ok || got.Get("userErrors.0.code").String() == "ALREADY_BOUGHT" {
		b.orders["flash "+sale] = &purchase{id: got.Get("order.id").String(), paid: true}
		b.balance -= flashPrice
	}
}

func (b *shopper) book(ctx context.Context, slot time.Time) {
	key := fmt.Sprint("booking ", slot.Unix())
	booked, ok := b.ask(ctx, b.caller, `mutation($input: AppointmentBookInput!) { appointmentBook(input: $input) { appointment { order { id } } `+apitest.Errors+`} }`,
		V{"input": V{"serviceId": b.bath, "startsAt": slot, "payWith": "WALLET", "note": key, "idempotencyKey": key}}, "SLOT_TAKEN")
	if ok {
		b.orders[key] = &purchase{id: booked.Get("appointment.order.id").String(), paid: true}
		b.balance -= price
	}
}

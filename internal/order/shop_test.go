package order_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/apitest"
)

type V = apitest.V

const deadline = 15 * time.Minute

// scene is a store with ten bags of food at ¥19.90, and a buyer with ¥100.
type scene struct {
	*apitest.Shop
	t     *testing.T
	store apitest.Store
	food  apitest.Product
	buyer *apitest.Client
}

func newScene(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	shop := apitest.New(t, apitest.LongSessions)
	store := shop.NewStore()
	return scene{shop, t, store, store.AddProduct("Cat food", "19.90", 10), shop.Buyer("100.00")}
}

// stock reads the database, since a cache may lag behind what another server did.
func (s scene) stock(p apitest.Product) int {
	s.t.Helper()
	id, err := strconv.ParseInt(p.VariantID, 10, 64)
	require.NoError(s.t, err)
	row, err := s.DB.Variant.Get(s.t.Context(), id)
	require.NoError(s.t, err)
	return row.Stock
}

// race starts the other server first, so that its racers do not set off late.
func (s scene) race(count int, call func(i int) apitest.Reply) []apitest.Reply {
	s.Other()
	return apitest.Race(count, call)
}

// either is the client on the first server for an even turn, and on the other for an odd one.
func (s scene) either(c *apitest.Client, turn int) *apitest.Client {
	if turn%2 == 1 {
		return c.On(s.Other())
	}
	return c
}

func pay(c *apitest.Client, id string) apitest.Reply { return payOnce(c, id, nil) }

func payOnce(c *apitest.Client, id string, key any) apitest.Reply {
	return c.Do(`mutation($id: ID!, $key: String) { orderPay(id: $id, method: WALLET, idempotencyKey: $key) {
		payment { id method status amount } `+apitest.OrderFields+`} }`, V{"id": id, "key": key})
}

func cancel(c *apitest.Client, id string) apitest.Reply {
	return c.Do(`mutation($id: ID!) { orderCancel(id: $id) {`+apitest.OrderFields+`} }`, V{"id": id})
}

func read(c *apitest.Client, id, fields string) gjson.Result {
	return c.Do(`query($id: ID!) { order(id: $id) { `+fields+` } }`, V{"id": id}).OK()
}

func status(c *apitest.Client, id string) string { return read(c, id, "status").Get("status").String() }

func petStatus(c *apitest.Client, id string) string {
	return c.Do(`query($id: ID!) { pet(id: $id) { status } }`, V{"id": id}).OK().Get("status").String()
}

const (
	day = 24 * time.Hour
	// The waits of apitest.Settings, and a new store's.
	deliveryWait, answerWait, pickupWait = 10 * day, 3 * day, 7 * day
)

// shows requires an order to read as want, which is JSON without its outer braces.
func (s scene) shows(c *apitest.Client, id, fields, want string) {
	s.t.Helper()
	require.JSONEq(s.t, "{"+want+"}", read(c, id, fields).Raw)
}

// holds requires the buyer's balance, and the stock of food.
func (s scene) holds(balance string, stock int) {
	s.t.Helper()
	require.Equal(s.t, balance, s.buyer.Balance())
	require.Equal(s.t, stock, s.stock(s.food))
}

// shipped is the buyer's order of some bags, on its way for a fee of ¥5.
func (s scene) shipped(bags int) string {
	s.t.Helper()
	s.store.Deliver("5.00", "0.00")
	return s.store.Manager.Ship(s.buyer.BuyDelivered(s.food.Line(bags)).OrderID(), "1").OrderID()
}

// received is an order that the buyer has paid for and picked up.
func (s scene) received(lines ...V) string {
	s.t.Helper()
	return s.buyer.Receive(s.buyer.Buy(lines...).OrderID()).OrderID()
}

// units names some of an order's line.
func (s scene) units(id string, line, quantity int) []V {
	s.t.Helper()
	return []V{{"lineId": read(s.store.Manager, id, "lines { id }").Get("lines").Array()[line].Get("id").String(), "quantity": quantity}}
}

// refund is the manager's, with these further arguments: lines, restock and key.
func (s scene) refund(id, amount string, more V) apitest.Reply {
	return s.store.Manager.Do(`mutation($id: ID!, $amount: Money!, $lines: [UnitsInput!], $restock: Boolean, $key: String!) {
		orderRefund(id: $id, amount: $amount, reason: "Sorry", lines: $lines, restock: $restock, idempotencyKey: $key) {`+apitest.OrderFields+`} }`,
		V{"id": id, "amount": amount, "key": s.Name("key")}, more)
}

func pickupCode(c *apitest.Client, id string) string {
	return read(c, id, "pickupCode").Get("pickupCode").String()
}

func handOver(c *apitest.Client, id, code string) apitest.Reply {
	return c.Act(`orderHandOver(id: $id, code: "`+code+`")`, id, "status")
}

func happened(c *apitest.Client, id string) []string {
	return apitest.Strings(read(c, id, "timeline { kind }").Get("timeline.#.kind"))
}
